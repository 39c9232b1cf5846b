"""Scoring a model on task cases."""
