"""Lessons, patterns and entries from agents, with a log of the changes to them."""
