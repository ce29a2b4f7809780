site_name: mkdocs-knowledge
site_description: Turn a folder of Markdown notes into a searchable MkDocs Material wiki.

plugins:
  - knowledge
  - gen-files:
      scripts: [scripts/glossary.py]

validation:
  links:
    anchors: warn

hooks:
  - hooks/reference.py

nav:
  - Home: index.md
  - installing.md
  - getting-started.md
  - moving.md
  - mkdocs.md
  - Writing:
      - frontmatter.md
      - markdown.md
      - links.md
      - queries.md
      - canvas.md
      - writing.md
  - Getting knowledge in:
      - ingestion.md
      - sources.md
      - enrichment.md
  - The site:
      - reading.md
      - navigation.md
      - search.md
      - serve.md
      - gen-files.md
  - Memory and agents:
      - meaning.md
      - lessons.md
      - memory.md
      - agents.md
  - Career:
      - career.md
      - cvs.md
  - Sharing:
      - privacy.md
      - contexts.md
      - publishing.md
      - export.md
  - Reference:
      - reference/options.md
      - reference/commands.md
      - command-line.md
      - extensions.md
      - problems.md
      - glossary.md
      - figures.md
  - The project:
      - architecture.md
      - development.md
