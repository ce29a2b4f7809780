"""A vault with its settings: `mkdocs.yml`, our options, and those of other tools."""
