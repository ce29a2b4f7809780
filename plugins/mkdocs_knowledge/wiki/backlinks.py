"""Which notes lead to a note."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from mkdocs_knowledge.markup.document import Mention
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.relations import Related
from mkdocs_knowledge.wiki.resolver import Target


@dataclass(frozen=True, slots=True)
class Backlink:
    source: Article
    relations: list[str] = field(default_factory=list)
    mentions: list[Mention] = field(default_factory=list)
    """Those that stand in a sentence. A link on its own says nothing more."""


def invert(
    articles: Iterable[Article],
    targets: Mapping[Article, Mapping[int, Target | None]],
    related: Mapping[Article, Sequence[Related]],
) -> dict[Article, list[Backlink]]:
    backlinks: dict[Article, list[Backlink]] = defaultdict(list)
    for source in sorted(articles, key=lambda article: (article.order, article.path)):
        for target, backlink in _leaving(source, targets[source], related[source]).items():
            if isinstance(target, Article) and target is not source:
                backlinks[target].append(backlink)
    return dict(backlinks)


def _leaving(
    source: Article, targets: Mapping[int, Target | None], related: Sequence[Related]
) -> dict[Target | None, Backlink]:
    leaving: dict[Target | None, Backlink] = defaultdict(lambda: Backlink(source))
    for relation in related:
        names = leaving[relation.target].relations
        if relation.name and relation.name not in names:
            names.append(relation.name)
    sentences = set()
    for mention in source.document.mentions:
        target = targets.get(mention.reference)
        backlink = leaving[target]
        sentence = (target, mention.before + mention.label + mention.after)
        if (mention.before or mention.after).strip() and sentence not in sentences:
            sentences.add(sentence)
            backlink.mentions.append(mention)
    return leaving
