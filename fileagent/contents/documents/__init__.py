"""What a document says of itself, read from the page as it is laid out. Empty beats wrong."""
