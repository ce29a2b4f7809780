"""Dataview and Bases, run at build time over the published notes."""
