"""Builds the sharded search index, and ranks notes by keywords and by embeddings."""
