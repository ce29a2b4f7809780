"""Lessons, patterns, traced entries, and the log of what happened to them."""
