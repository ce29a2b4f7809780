"""Files to notes: discovery, frontmatter and visibility."""
