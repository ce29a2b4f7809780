"""Splits, reads and edits the frontmatter of a note."""
