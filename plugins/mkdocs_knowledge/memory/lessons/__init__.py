"""Lessons and patterns: notes that are known by their place and their shape."""
