"""The built-in model: a small base model, our adapter, and a short notation for calls."""
