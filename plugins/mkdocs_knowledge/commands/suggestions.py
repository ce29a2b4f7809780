"""Finds the name that a misspelt one may have meant, in a time that no vault's size changes."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from difflib import SequenceMatcher

from mkdocs_knowledge.paths import fold, is_note, name_of, stem
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.wiki import Wiki

_LONGEST = 100
_POSTINGS = 1_500
"""How many entries of the index one look-up reads, from the rarest letters on."""
_COMPARED = 8
_ALIKE, _ALIKE_IF_SHORT = 0.82, 0.75
_SHORT = 5


class NameSuggester:
    def __init__(self, names: Iterable[str]) -> None:
        self._names = {fold(name)[:_LONGEST]: name for name in sorted(names, reverse=True)}
        self._holding: dict[str, list[str]] = defaultdict(list)
        for key in self._names:
            for piece in _pieces(key):
                self._holding[piece].append(key)
        self._answers: dict[str, str | None] = {}

    def closest(self, typed: str) -> str | None:
        key = fold(typed)[:_LONGEST]
        if key not in self._answers:
            scores = ((_likeness(key, other), other) for other in self._candidates(key))
            score, best = max(scores, default=(0, ""))
            self._answers[key] = self._names[best] if score else None
        return self._answers[key]

    def _candidates(self, key: str) -> list[str]:
        shared: Counter[str] = Counter()
        left = _POSTINGS
        for names in sorted((self._holding.get(piece, []) for piece in _pieces(key)), key=len):
            shared.update(names[:left])
            if (left := left - len(names)) <= 0:
                break
        leading = shared.most_common(4 * _COMPARED)
        # Of two names that share as much, the one of the same length is the closer.
        leading.sort(key=lambda pair: abs(len(pair[0]) - len(key)) / 2 - pair[1])
        return [name for name, _ in leading[:_COMPARED]]


def names_in(wiki: Wiki) -> NameSuggester:
    """All that a link can call a note or a file of this view."""
    articles = wiki.articles.values()
    names = [stem(path) for path in (*wiki.articles, *wiki.attachments)]
    names += (name for a in articles for name in (a.title, *a.note.properties.aliases))
    return NameSuggester(names)


def parts_of(article: Article) -> NameSuggester:
    """All that a link can call a heading or a block of this note."""
    document = article.document
    blocks = (anchor for anchor in document.anchors.values() if anchor.startswith("^"))
    return NameSuggester([*(heading.text for heading in document.headings), *blocks])


def last_name(target: str) -> str:
    name = name_of(target.rstrip("/"))
    return stem(name) if is_note(name) else name


def _pieces(key: str) -> list[str]:
    """Runs of three letters. A short name can lose all of those to one slip, so it adds pairs."""
    padded = f"^{key}$"
    pieces = [padded[at : at + 3] for at in range(len(key))]
    if len(key) <= _SHORT:
        pieces += (padded[at : at + 2] for at in range(len(key) + 1))
    return list(dict.fromkeys(pieces))


def _likeness(typed: str, name: str) -> float:
    """Zero if they are too far apart. One slip changes more of a short name."""
    needed = _ALIKE_IF_SHORT if len(typed) == len(name) <= _SHORT else _ALIKE
    matcher = SequenceMatcher(None, typed, name, autojunk=False)
    return ratio if matcher.quick_ratio() >= needed and (ratio := matcher.ratio()) >= needed else 0
