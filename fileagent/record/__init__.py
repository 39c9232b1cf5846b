"""Runs, their events and staged plans, with the forms in which they are stored."""
