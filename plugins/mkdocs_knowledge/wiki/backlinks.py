"""What one note says about another that it leads to."""

from collections.abc import Iterable
from dataclasses import dataclass

from mkdocs_knowledge.markup.document import Mention
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.relations import Related


@dataclass(frozen=True, slots=True)
class Backlink:
    source: Article
    relations: tuple[str, ...]
    mentions: tuple[Mention, ...]
    """Those that stand in a sentence, each sentence once. A link on its own says nothing more."""


def backlink(source: Article, numbers: Iterable[int], related: Iterable[Related]) -> Backlink:
    sentences: dict[str, Mention] = {}
    places = source.mention_places
    for place in sorted(places[number] for number in numbers if number in places):
        mention = source.document.mentions[place]
        if (mention.before or mention.after).strip():
            sentences.setdefault(mention.before + mention.label + mention.after, mention)
    names = dict.fromkeys(relation.name for relation in related if relation.name)
    return Backlink(source, tuple(names), tuple(sentences.values()))
