"""Demonstrations in, an exercise out."""
