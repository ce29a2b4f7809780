"""Finds where a note names another one that it never links to, in one pass over each text."""

import re
from collections.abc import Iterator
from functools import cache

from mkdocs_knowledge.commands.views import VaultViews, resolved_links
from mkdocs_knowledge.markup.spans import LineIndex, find_links, prose_only
from mkdocs_knowledge.paths import fold, stem
from mkdocs_knowledge.problems import Problem, ProblemKind
from mkdocs_knowledge.text.edits import Edit, apply_edits
from mkdocs_knowledge.text.phrases import PhraseTrie
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.wiki import Wiki

_MOST_WORDS = 12
_FEWEST_BYTES = 4
_UNSPACED = "\u3040-\u30ff\u3400-\u9fff"  # Chinese and Japanese, where each character is a word.
# Addresses, tags and HTML are single words, and so is a break between sentences: none is a name.
_WORD = re.compile(
    rf"(?:https?://|www\.)\S++|(?<!\S)#[\w/-]++|<[^<>\n]*+>|[{_UNSPACED}]|[^\W{_UNSPACED}]++"
    r"|[.!?](?=\s)|[。|]|\n(?=[\n#*-])"
)


def unlinked_mentions(views: VaultViews) -> Iterator[Problem]:
    """Yield each unlinked mention. A published note is searched for published names only."""
    names = cache(_names_in)
    for source in views.owner.articles.values():
        wiki = views.view_of(source)
        known = {source, *(target for _, target in resolved_links(wiki, source))}
        body, lines = source.note.body, None
        for start, end, article in _mentions(_without_links(body), names(wiki)):
            if article not in known:
                known.add(article)
                lines = lines or LineIndex(body)
                line, column = lines.locate(start)
                cause = f"`{' '.join(body[start:end].split())}` may mean {article.path}"
                line += source.note.first_line - 1
                yield Problem(
                    source.path, line, cause, "Link to it", ProblemKind.MENTION, column=column
                )


def _names_in(wiki: Wiki) -> PhraseTrie[Article]:
    names = PhraseTrie[Article]()
    for article in wiki.articles.values():
        file_name = "" if article.is_index else stem(article.path)
        for name in (article.title, file_name, *article.note.properties.aliases):
            words = [fold(word) for word in _WORD.findall(name)]
            if len(words) <= _MOST_WORDS and _is_distinctive("".join(words)):
                names.add(words, article)
    return names


def _is_distinctive(name: str) -> bool:
    """Whether a name is worth looking for. `2024` and `Go` turn up everywhere."""
    return len(name.encode()) >= _FEWEST_BYTES and not name.isdigit()


def _mentions(text: str, names: PhraseTrie[Article]) -> Iterator[tuple[int, int, Article]]:
    """Yield the start and the end of each name in a text, with its note."""
    words = list(_WORD.finditer(text))
    for first, end, article in names.find([fold(word[0]) for word in words]):
        yield words[first].start(), words[end - 1].end(), article


def _without_links(body: str) -> str:
    """Return the prose with filler in place of its links. Offsets stay the same."""
    spans = ((source.start, source.markup[-1][1]) for source in find_links(body))
    return apply_edits(prose_only(body), (Edit(a, b, "_" * (b - a)) for a, b in spans))
