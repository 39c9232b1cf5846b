"""The only code that changes a user's folder: apply, journal, undo, lock and rename."""
