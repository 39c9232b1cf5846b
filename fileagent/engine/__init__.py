"""Local models: their files, and llama.cpp to run them. Nothing here knows of LangChain."""
