"""Reads and writes YAML, with the position of each value."""
