"""`knowledge mv` from start to end: recovery, the plan, and its execution."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from mkdocs_knowledge.commands.move import journal
from mkdocs_knowledge.commands.move.paths import Move, read_move
from mkdocs_knowledge.commands.move.plan import MovePlan, plan_move
from mkdocs_knowledge.paths import ROOT, VaultPath
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.project.scope import Scope
from mkdocs_knowledge.storage.atomic import remove_unfinished
from mkdocs_knowledge.storage.locking import exclusive
from mkdocs_knowledge.workspace import Workspace


@dataclass(frozen=True)
class MoveResult:
    """What a move has changed, or would change."""

    old: VaultPath
    new: VaultPath
    changed: list[str]
    """Every file whose content is changed. Here and below, paths are as they are afterwards."""
    links: dict[VaultPath, int] = field(default_factory=dict)
    markers: dict[VaultPath, bool] = field(default_factory=dict)
    redirects: dict[VaultPath, str] = field(default_factory=dict)
    warnings: list[str] = field(default_factory=list)
    skipped: list[VaultPath] = field(default_factory=list)
    """The files that someone else changed during the move, and that are left as they are."""

    def details(self, path: str) -> str:
        key, parts = VaultPath(path), []
        if count := self.links.get(key):
            parts.append(f"{count:,} link{'s' * (count != 1)}")
        if key in self.markers:
            parts.append(f"shareable: {str(self.markers[key]).lower()}")
        if key in self.redirects:
            parts.append(f"redirect from /{self.redirects[key]}")
        return ", ".join(parts)


def move_in_vault(
    project: Project,
    contexts: Sequence[str],
    old: str,
    new: str,
    *,
    dry_run: bool,
    planner: Callable[[Workspace, Move], MovePlan] = plan_move,
) -> MoveResult:
    """Recover from any interrupted move, then plan this one and execute it."""
    with exclusive(project.docs, "move"):
        earlier = _recover(project, (old, new), dry_run=dry_run)
        if isinstance(earlier, MoveResult):
            return earlier
        move = read_move(project.docs, project.within, old, new)
        whole = replace(project, within=ROOT)
        if project.within:
            _check_inbox(project.scope(contexts), whole.scope(contexts), move)
        plan = planner(Workspace(whole, contexts=contexts), move)
        record = journal.MoveJournal((old, new), move, plan.writes)
        skipped = [] if dry_run else journal.execute(project, record)
    details = (plan.links, plan.markers, plan.redirects, earlier + plan.warnings, skipped)
    return MoveResult(move.old, move.new, _changed(project, record), *details)


def _check_inbox(part: Scope, whole: Scope, move: Move) -> None:
    """Refuse to move from the inbox of a subfolder, which the whole vault does not know as one."""
    old = f"{move.old}/"
    if part.in_inbox(VaultPath(old)) and not whole.in_inbox(VaultPath(old)):
        raise UsageError(
            f"{move.old} is private only while {part.within} is built alone. "
            "Give it a marker, and move it from the root of the vault."
        )


def _recover(project: Project, typed: tuple[str, str], *, dry_run: bool) -> MoveResult | list[str]:
    """Complete or undo an interrupted move. Return its result if it is this one, else warnings."""
    if not (record := journal.pending(project)):
        if not dry_run:
            remove_unfinished(project.docs)  # A journal whose writing was interrupted.
        return []
    move = record.move
    if dry_run:
        raise UsageError(f"The move of {move.old} was interrupted. Run it again first.")
    renamed = journal.has_renamed(project, move)
    skipped = journal.recover(project, record, renamed=renamed)
    what = f"The interrupted move of {move.old} to {move.new}"
    warnings = [f"{what} is now {'complete' if renamed else 'undone'}."]
    if renamed and typed in (record.typed, (move.old, move.new)):
        done = MoveResult(move.old, move.new, _changed(project, record), skipped=skipped)
        return replace(done, warnings=warnings)
    return warnings + [f"{path} was edited since, and is left as it is." for path in skipped]


def _changed(project: Project, record: journal.MoveJournal) -> list[str]:
    settings = project.settings.name if project.settings else ""
    return [record.move.of(write.path) or settings for write in record.writes]
