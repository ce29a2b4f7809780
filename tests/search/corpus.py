"""Entries for the search's tests: written out one by one, or made up by the hundred."""

import random

from mkdocs_knowledge.search.documents import DocumentSection, SearchDocument
from mkdocs_knowledge.search.index import build_index
from mkdocs_knowledge.search.searcher import Searcher

_SYLLABLES = ["ba", "con", "de", "fü", "gra", "li", "mo", "né", "pla", "sto", "ти", "tu", "ver"]
_ENDINGS = ["", "", "", "s", "ing", "ed", "Case", "_id"]
_CHARACTERS = "同步笔记文件搜索图书のノート검색"


def entry(path, text="", *, title="", sections=(), description="", **labels):
    """`labels` are the aliases, tags and categories."""
    name = path.removesuffix(".md")
    aliases, tags, categories = (
        tuple(labels.get(k, ())) for k in ("aliases", "tags", "categories")
    )
    body = (
        DocumentSection("", "", text),
        *(DocumentSection(h.lower(), h, under) for h, under in sections),
    )
    title = title or name.rpartition("/")[2]
    return SearchDocument(path, f"{name}/", title, aliases, tags, categories, description, body)


def searcher(*entries, language="en"):
    return Searcher(build_index(entries, language).__getitem__)


def made_up_entries(count):
    """Enough text for many shards, with a few common words, many rare ones and some long notes."""
    chance = random.Random(1)
    vocabulary = [_made_up_word(chance) for _ in range(3000)]
    odds = [1 / rank for rank in range(1, len(vocabulary) + 1)]

    def words(length):
        return " ".join(chance.choices(vocabulary, odds, k=length))

    return [
        entry(
            f"{chance.choice(['one', 'one/inner', 'two'])}/note-{number}.md",
            words(20),
            title=words(chance.randint(1, 3)),
            aliases=[words(2)],
            tags=[chance.choice(["red", "red/dark", "blue"])],
            sections=[(words(2), words(chance.choice([5, 30, 30, 400]))) for _ in range(2)],
        )
        for number in range(count)
    ]


def _made_up_word(chance):
    if chance.random() < 0.1:
        return "".join(chance.choices(_CHARACTERS, k=chance.randint(1, 5)))
    return "".join(chance.choices(_SYLLABLES, k=chance.randint(1, 4))) + chance.choice(_ENDINGS)
