"""Which files, and what they are to be called: filters, fields and new names."""
