"""Poses, and the clinical measures taken from them."""
