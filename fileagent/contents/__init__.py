"""What is inside a file: its text, tags, date, copies and meaning."""
