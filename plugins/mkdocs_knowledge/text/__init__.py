"""Foundations for text: encodings, edits, dates, escaping, similarity and translations."""
