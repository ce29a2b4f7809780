"""Traced entries: what agents produce, kept as private notes with their origin and versions."""
