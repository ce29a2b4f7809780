"""The Python API. Every other module may change from one version to the next."""

from mkdocs_knowledge.site.scripts import SharedNote, shareable_notes

__all__ = ["SharedNote", "shareable_notes"]
