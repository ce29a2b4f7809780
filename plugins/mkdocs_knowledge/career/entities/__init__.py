"""The career graph's YAML files, and how they become notes of the wiki."""
