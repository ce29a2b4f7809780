"""`knowledge status`: how many notes a vault has of each kind, and what needs attention."""

import shlex
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from mkdocs_knowledge.commands.check.report import DEFAULT_KINDS, CheckReport, check_vault
from mkdocs_knowledge.commands.move.journal import pending
from mkdocs_knowledge.paths import VaultPath, fold, is_note
from mkdocs_knowledge.problems import ProblemKind
from mkdocs_knowledge.workspace import Workspace

_FINDINGS = {
    ProblemKind.WITHHELD: "Files withheld out of doubt",
    ProblemKind.INPUT: "Faults in frontmatter or text",
    ProblemKind.LINK: "Broken links",
    ProblemKind.ANCHOR: "Links to missing headings or blocks",
    ProblemKind.AMBIGUOUS: "Ambiguous links",
    ProblemKind.PRIVATE: "Links from published notes to private ones",
    ProblemKind.STALE: "Stale notes",
}


@dataclass(frozen=True)
class FileCount:
    """How many files are published, and how many private."""

    published: int
    private: int


@dataclass(frozen=True)
class Attention:
    """Something that needs attention, and the command that deals with it."""

    kind: str
    count: int
    what: str
    command: str


@dataclass(frozen=True)
class VaultStatus:
    """A vault's counts, and what needs attention."""

    notes: FileCount
    attachments: FileCount
    contexts: dict[str, FileCount]
    categories: dict[str, FileCount]
    attention: list[Attention]

    def lines(self) -> Iterator[str]:
        totals = {"Notes": self.notes, "Attachments": self.attachments}
        tables = {"": totals, "Context": self.contexts, "Category": self.categories}
        width = max(len(name) for rows in tables.values() for name in rows)
        for heading, rows in tables.items():
            if rows:
                yield f"{heading:{width}}  published  private"
                yield from (
                    f"{n:{width}}  {c.published:9,}  {c.private:7,}" for n, c in rows.items()
                )
                yield ""
        yield "Needs attention" if self.attention else "Nothing needs attention."
        yield from (f"{item.count:7,}  {item.what}: {item.command}" for item in self.attention)


def vault_status(workspace: Workspace, *, discreet: bool) -> VaultStatus:
    """Count a vault's files and findings.

    If `discreet`, private notes are counted, but not read: their categories are unknown.
    """
    report = check_vault(workspace, DEFAULT_KINDS | {ProblemKind.STALE}, discreet=discreet)
    scope, articles = workspace.scope, report.views.owner.articles
    files = [
        p
        for p, f in workspace.vault.withheld.items()
        if not f.outside and not workspace.reader.why_excluded(p)
    ]
    notes = sorted({*articles, *filter(is_note, files)})
    attachments = len(workspace.vault.attachments) + sum(not is_note(path) for path in files)
    published = workspace.wiki.articles.keys()
    in_contexts = ((scope.context_of(path), path in published) for path in notes)
    in_categories = ((name, p in published) for p, a in articles.items() for name in a.categories)
    attention = _attention(workspace, report, notes, discreet=discreet)
    return VaultStatus(
        notes=FileCount(len(published), len(notes) - len(published)),
        attachments=FileCount(
            len(workspace.publication.attachments),
            attachments - len(workspace.publication.attachments),
        ),
        contexts=_counts((name, is_public) for name, is_public in in_contexts if name),
        categories=_counts(in_categories),
        attention=[item for item in attention if item.count],
    )


def _counts(notes: Iterable[tuple[str, bool]]) -> dict[str, FileCount]:
    """Count notes by name, whatever its case."""
    spellings: dict[str, str] = {}
    counts: dict[str, Counter[bool]] = defaultdict(Counter)
    for name, is_published in notes:
        counts[spellings.setdefault(fold(name), name)][is_published] += 1
    return {
        name: FileCount(counts[name][True], counts[name][False])
        for name in sorted(counts, key=fold)
    }


def _attention(
    workspace: Workspace, report: CheckReport, notes: list[VaultPath], *, discreet: bool
) -> Iterator[Attention]:
    if journal := pending(workspace.project):
        paths = "OLD NEW" if discreet else shlex.join((journal.move.old, journal.move.new))
        yield Attention("move", 1, "Interrupted move", f"knowledge mv {paths}")
    counts = Counter(problem.kind for problem in report.problems)
    for kind, what in _FINDINGS.items():
        command = "knowledge check --stale" if kind is ProblemKind.STALE else "knowledge check"
        yield Attention(kind.name.lower(), counts[kind], what, command)
    waiting = sum(map(workspace.scope.in_inbox, notes))
    yield Attention("inbox", waiting, "Notes in the inbox", "knowledge mv")
