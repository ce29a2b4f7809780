"""Parses job postings, and matches them against profiles."""
