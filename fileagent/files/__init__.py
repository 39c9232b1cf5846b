"""Everything about files. Nothing here imports LangChain or prints."""
