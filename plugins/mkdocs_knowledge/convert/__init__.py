"""Converts documents to Markdown, and fetches them over HTTP."""
