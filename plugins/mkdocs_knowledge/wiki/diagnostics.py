"""What is wrong with the wiki's references, and where in the source each one stands."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from mkdocs_knowledge.markup.document import Reference, Role
from mkdocs_knowledge.markup.spans import typed_references
from mkdocs_knowledge.paths import VaultPath, is_note
from mkdocs_knowledge.problems import Problem, ProblemKind
from mkdocs_knowledge.vault.notes import Note, Withheld
from mkdocs_knowledge.wiki.articles import Article
from mkdocs_knowledge.wiki.wiki import Wiki
from mkdocs_knowledge.wiki.withheld import WithheldNames


def find_problems(
    wiki: Wiki, withheld: WithheldNames, articles: Iterable[Article] | None = None
) -> Iterator[Problem]:
    """Withheld files count here alone: a link to a private note is no mistake to report."""
    for article in wiki.articles.values() if articles is None else articles:
        yield from wiki.redirects.problems.get(article, ())
        for reference, line, target in broken_references(wiki, article):
            file = None if target else withheld.find(reference, article.path)
            if not (file and is_note(file.path)):
                yield describe(article.path, line, reference, target or file)


def describe(
    path: VaultPath, line: int, reference: Reference, meant: Article | Withheld | None
) -> Problem:
    """A broken reference as a problem. `meant` is the note or the withheld file that it names."""
    if isinstance(meant, Article):
        cause = f"{meant.path} has no heading or block `{reference.fragment}`"
        return Problem(path, line, cause, "Correct the link", ProblemKind.ANCHOR)
    if not meant:
        cause = f"there is no note or file named `{reference.target}`"
        return Problem(path, line, cause, "Add it, or correct the link", ProblemKind.LINK)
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
    """Each broken reference once, with its line and, if only its fragment is wrong, its target."""
    for related in wiki.related[article]:
        if related.reference and related.is_missing:
            yield related.reference, related.relation.line, None
    lines, seen = _Lines(article.note), set()
    for number, target in wiki.targets[article].items():
        reference = article.document.references[number]
        found = target if isinstance(target, Article) else None
        if reference.role is Role.TAG:
            continue  # That of an unlisted note may have no listing.
        is_broken = not target or (found and wiki.anchor(found, reference.fragment) is None)
        if is_broken and (reference.target, reference.fragment) not in seen:
            seen.add((reference.target, reference.fragment))
            yield reference, lines.of(reference), found


class _Lines:
    """Finds where a note's source names each target, in one pass over it."""

    def __init__(self, note: Note) -> None:
        self._note = note

    def of(self, reference: Reference) -> int:
        """What another plugin has added stands on no line, and is reported on the first."""
        return self._lines.get((reference.target, reference.fragment), self._note.first_line)

    @cached_property
    def _lines(self) -> dict[tuple[str, str], int]:
        lines: dict[tuple[str, str], int] = {}
        line, position = self._note.first_line, 0
        for start, reference in typed_references(self._note.body):
            line += self._note.body.count("\n", position, start)
            position = start
            lines.setdefault((reference.target, reference.fragment), line)
        return lines
