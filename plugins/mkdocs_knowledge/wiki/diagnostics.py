"""Finds the wiki's broken references, and the line of each."""

from collections.abc import Iterable, Iterator

from mkdocs_knowledge.markup.document import Reference, ReferenceKey, Role
from mkdocs_knowledge.markup.spans import LineIndex, find_links
from mkdocs_knowledge.paths import VaultPath, is_note, suffix
from mkdocs_knowledge.problems import Problem, ProblemKind
from mkdocs_knowledge.vault.notes import Note, Withheld
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.wiki import Wiki
from mkdocs_knowledge.wiki.withheld import WithheldNames


def find_problems(
    wiki: Wiki, withheld: WithheldNames, articles: Iterable[Article] | None = None
) -> Iterator[Problem]:
    """Yield the problems with links and redirects. A link to a private note is none."""
    for article in wiki.articles.values() if articles is None else articles:
        yield from wiki.redirects.problems.get(article, ())
        for reference, line, target in broken_references(wiki, article):
            file = None if target else withheld.find(reference, article.note.path)
            if not (file and is_note(file.path)):
                yield describe(article.note.path, line, reference, target or file)


def describe(
    path: VaultPath, line: int, reference: Reference, meant: Article | Withheld | None
) -> Problem:
    """Return the problem of a broken reference. `meant` is the file that it names, if any."""
    if isinstance(meant, Article):
        cause = f"{meant.path} has no heading or block `{reference.fragment}`"
        return Problem(path, line, cause, "Correct the link", ProblemKind.ANCHOR)
    if not meant:
        cause = f"there is no note or file named `{reference.target}`"
        # MkDocs warns only of a Markdown link to a file.
        is_checked = suffix(reference.target) and not (
            reference.is_raw or reference.target[0] == "/"
        )
        kind = ProblemKind.ADDRESS if reference.address and not is_checked else ProblemKind.LINK
        return Problem(path, line, cause, "Add it, or correct the link", kind)
    secret = meant.reason if meant.outside else f"{meant.path}: {meant.reason}"
    if is_note(meant.path):
        cause = "this links to a note that is not published"
        remedy = "Check that the link's words may be public, or remove it"
        return Problem(path, line, cause, remedy, ProblemKind.PRIVATE, secret)
    cause = "this uses a file that is never published"
    remedy = "Move the file to a shareable folder, or remove the link"
    return Problem(path, line, cause, remedy, ProblemKind.LINK, secret)


def broken_references(
    wiki: Wiki, article: Article
) -> Iterator[tuple[Reference, int, Article | None]]:
    """Yield each broken reference once, with its line, and its target if the fragment is wrong."""
    for related in wiki.related[article]:
        if related.reference and related.is_missing:
            yield related.reference, related.relation.line, None
    broken: dict[ReferenceKey, tuple[Reference, Article | None]] = {}
    for number, target in wiki.targets[article].items():
        reference = article.document.references[number]
        found = target if isinstance(target, Article) else None
        if reference.role is Role.TAG:
            continue  # That of an unlisted note may have no listing.
        if not target or (found and wiki.anchor(found, reference.fragment) is None):
            broken.setdefault(reference.key, (reference, found))
    lines = _first_lines(article.note) if broken else {}
    for key, (reference, found) in broken.items():
        # What another plugin has added stands on no line, and is reported on the first.
        yield reference, lines.get(key, article.note.first_line), found


def _first_lines(note: Note) -> dict[ReferenceKey, int]:
    """Return the line on which a note's body first has each reference."""
    index = LineIndex(note.body)
    return {
        link.reference.key: note.first_line - 1 + index.locate(link.start)[0]
        for link in reversed(find_links(note.body))
        if link.reference
    }
