"""Generates CVs and speakers' introductions."""
