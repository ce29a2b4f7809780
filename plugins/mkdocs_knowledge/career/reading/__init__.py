"""Reads a posting or a CV, in any format, into lines of text."""
