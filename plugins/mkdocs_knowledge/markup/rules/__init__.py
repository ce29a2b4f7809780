"""After the engine: the rules that rewrite its HTML, the same for both flavours."""
