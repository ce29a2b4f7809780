"""The career graph's YAML files, as far as both the wiki and `career` must know them."""
