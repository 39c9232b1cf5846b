"""Models, loops and the runner. No other package imports LangChain: import-linter checks."""
