"""Lessons and patterns: notes that are recognized by their folder and their fields."""
