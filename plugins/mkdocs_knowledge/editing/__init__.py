"""The writers' commands: checking a vault, moving its files, and starting notes."""
