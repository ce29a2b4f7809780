"""Brings knowledge in: capture, sources, enrichment, tasks and git."""
