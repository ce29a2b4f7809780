"""`python -m mkdocs_knowledge` is the `knowledge` command."""

from mkdocs_knowledge.cli import main

if __name__ == "__main__":
    main(prog_name="knowledge")
