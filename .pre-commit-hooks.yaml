- id: knowledge-check
  name: knowledge check
  description: Find broken links, bad frontmatter and links to private notes in a vault.
  entry: knowledge check
  language: python
  # A change to one file, or its removal, can break a link in any other.
  pass_filenames: false
  always_run: true
