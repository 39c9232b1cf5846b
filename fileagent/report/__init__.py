"""Showing plans and finished runs: as lines for a terminal, or as a page."""
