"""What every package may use: errors, settings, places, text and stored files."""
