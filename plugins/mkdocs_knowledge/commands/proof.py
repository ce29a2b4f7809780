"""Compares every link before and after a move as a build reads it, whatever the source showed."""

from collections.abc import Iterator

from mkdocs_knowledge.commands.meaning import is_same
from mkdocs_knowledge.commands.places import Places
from mkdocs_knowledge.commands.state import State
from mkdocs_knowledge.markup.document import Reference
from mkdocs_knowledge.problems import Problem, ProblemKind, UsageError
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.listings import Listing
from mkdocs_knowledge.wiki.relations import read_relation
from mkdocs_knowledge.wiki.resolver import Target
from mkdocs_knowledge.wiki.wiki import Wiki
from mkdocs_knowledge.workspace import Workspace

_Link = tuple[Reference, Target | None]


def prove_links(workspace: Workspace, before: State, after: State) -> Iterator[str]:
    """Refuse a move that loses a link, and warn of one that only loses a heading or a listing."""
    views = {before.views.owner: after.views.owner, before.views.public: after.views.public}
    warnings = (_compare(workspace, old, new, after) for old, new in views.items())
    yield from dict.fromkeys(warning for each in warnings for warning in each)


def _compare(workspace: Workspace, old: Wiki, new: Wiki, after: State) -> Iterator[str]:
    for path, article in old.articles.items():
        moved = new.articles.get(after.move.of(path))
        # What a plugin writes into a note is not ours to rewrite, or to foresee.
        if (
            not moved
            or path in workspace.publication.rewritten
            or not (workspace.root / path).is_file()
        ):
            continue
        for (was, target), (now, found) in _pairs(old, article, new, moved):
            if target and not is_same(target, found, after):
                problem = _at(workspace, article, was, "would no longer lead where it does")
                if not isinstance(target, Listing):
                    raise UsageError(problem)
                yield problem
            elif _loses_anchor((old, new), (was, now), (target, found)):
                yield _at(workspace, article, was, "will lead to the top of its page")


def _pairs(old: Wiki, article: Article, new: Wiki, moved: Article) -> Iterator[tuple[_Link, _Link]]:
    """A note's own links. Those of its folders' defaults come and go with the folder."""
    before, after = _own_links(old, article), _own_links(new, moved)
    if len(before) != len(after):
        cause = "the new name would be read as Markdown here. Choose a plainer one"
        raise UsageError(f"{article.path}: {cause}.")
    return zip(before, after, strict=True)


def _own_links(wiki: Wiki, article: Article) -> list[_Link]:
    references, own = article.document.references, article.note.properties.lines.keys()
    links = [(references[number], target) for number, target in wiki.targets[article].items()]
    return links + [
        (read_relation(related.relation)[1], related.target)
        for related in wiki.related[article]
        if related.relation.key in own
    ]


def _loses_anchor(
    wikis: tuple[Wiki, Wiki],
    references: tuple[Reference, Reference],
    targets: tuple[Target | None, Target | None],
) -> bool:
    had, has = (
        isinstance(target, Article) and wiki.anchor(target, reference.fragment) is not None
        for wiki, reference, target in zip(wikis, references, targets, strict=True)
    )
    return had and not has


def _at(workspace: Workspace, article: Article, reference: Reference, fate: str) -> str:
    cause = f"the link to `{reference.target}` {fate}"
    problem = Problem(
        article.path, article.note.first_line, cause, "Change it by hand", ProblemKind.LINK
    )
    return str(next(Places(workspace.reader).of(problem, reference)))
