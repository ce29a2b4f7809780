"""The analyser, the sharded lunr index and ranking."""
