"""Finds where a note names another one that it never links to, in one pass over each text."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

from mkdocs_knowledge.commands.views import VaultViews, resolved_links
from mkdocs_knowledge.markup.spans import LineIndex, find_links, prose_only
from mkdocs_knowledge.paths import fold, stem
from mkdocs_knowledge.problems import Problem, ProblemKind
from mkdocs_knowledge.text.edits import Edit, apply_edits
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


@dataclass(slots=True)
class _Names:
    """A tree of words, in which each name is a path."""

    following: dict[str, "_Names"] = field(default_factory=dict)
    article: Article | None = None


def unlinked_mentions(views: VaultViews) -> Iterator[Problem]:
    """A published note is searched for published names only."""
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


def _names_in(wiki: Wiki) -> _Names:
    root = _Names()
    for article in wiki.articles.values():
        file_name = "" if article.is_index else stem(article.path)
        for name in (article.title, file_name, *article.note.properties.aliases):
            words = [fold(word) for word in _WORD.findall(name)]
            if len(words) <= _MOST_WORDS and _is_telling("".join(words)):
                node = root
                for word in words:
                    node = node.following.setdefault(word, _Names())
                node.article = node.article or article
    return root


def _is_telling(name: str) -> bool:
    """`2024` and `Go` turn up everywhere."""
    return len(name.encode()) >= _FEWEST_BYTES and not name.isdigit()


def _mentions(text: str, names: _Names) -> Iterator[tuple[int, int, Article]]:
    """The longest name that starts at each word, and none within another."""
    found = list(_WORD.finditer(text))
    words, free = [fold(word[0]) for word in found], 0
    for first in (at for at, word in enumerate(words) if word in names.following):
        if first >= free and (longest := _longest(words[first : first + _MOST_WORDS], names)):
            free = first + longest[0]
            yield found[first].start(), found[free - 1].end(), longest[1]


def _longest(words: list[str], node: _Names) -> tuple[int, Article] | None:
    longest = None
    for count, word in enumerate(words, 1):
        if word not in node.following:
            break
        node = node.following[word]
        longest = (count, node.article) if node.article else longest
    return longest


def _without_links(body: str) -> str:
    """The prose alone, with every offset as it was."""
    spans = ((source.start, source.markup[-1][1]) for source in find_links(body))
    return apply_edits(prose_only(body), (Edit(a, b, "_" * (b - a)) for a, b in spans))
