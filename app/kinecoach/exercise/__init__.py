"""The exercise and programme formats, and the built-in library."""
