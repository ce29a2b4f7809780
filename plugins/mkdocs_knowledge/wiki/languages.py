"""The language of a note, and of a whole vault."""

from itertools import islice

from mkdocs_knowledge.text.languages import detect_language, language_tag
from mkdocs_knowledge.vault.notes import PrivateNote
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.config import SiteConfig
from mkdocs_knowledge.wiki.wiki import Wiki

_SAMPLED_NOTES = 50
_SAMPLED_SECTIONS = 3
_SAMPLED_CHARACTERS = 300


def note_language(article: Article) -> str:
    """Return the tag in a note's `lang`, or "" if it has none."""
    return language_tag(article.note.properties.data.get("lang"))


def vault_language(wiki: Wiki, config: SiteConfig) -> str:
    """Return the theme's language or, without settings, that of the published notes."""
    if config.file:
        return config.language
    notes = [a for a in wiki.listed if not (isinstance(a.note, PrivateNote) or note_language(a))]
    notes.sort(key=lambda article: article.path)
    return detect_language(
        section.text[:_SAMPLED_CHARACTERS]
        for article in notes[:: len(notes) // _SAMPLED_NOTES + 1]
        for section in islice(article.document.passages, _SAMPLED_SECTIONS)
    )
