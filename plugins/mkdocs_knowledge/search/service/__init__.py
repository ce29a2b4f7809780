"""Searches a vault from the terminal and from Python, with an index that keeps itself fresh."""
