"""Foundations on disk: the cache, atomic writes, locks, git and worker processes."""
