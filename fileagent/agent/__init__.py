"""Models, loops and the runner: the only package that imports LangChain."""
