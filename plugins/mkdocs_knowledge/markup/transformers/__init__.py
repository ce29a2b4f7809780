"""The transformers that rewrite an engine's HTML, the same for both flavours."""
