"""The MCP tools that create, edit, move and delete notes. Agents read their docstrings."""

import secrets
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated

from pydantic import Field

from mkdocs_knowledge import limits
from mkdocs_knowledge.commands.move.journal import SETTINGS
from mkdocs_knowledge.commands.move.paths import Move
from mkdocs_knowledge.commands.move.plan import MovePlan, plan_move
from mkdocs_knowledge.commands.move.run import move_in_vault
from mkdocs_knowledge.commands.new import NewNote, draft_note
from mkdocs_knowledge.contexts import IGNORE_ALL, IgnoredPaths
from mkdocs_knowledge.mcp.guard import NEEDS_FLAG, Change
from mkdocs_knowledge.mcp.tools import Line, Name, problems_of
from mkdocs_knowledge.mcp.view import AgentView, version_of
from mkdocs_knowledge.memory.state import locked
from mkdocs_knowledge.paths import VaultPath, holds, is_note, join
from mkdocs_knowledge.problems import UsageError, log
from mkdocs_knowledge.project.discovery import GITIGNORE, may_hold_defaults
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.storage.atomic import create_file, rename, replace_file
from mkdocs_knowledge.text.edits import Edit
from mkdocs_knowledge.text.encoding import UneditableError, decode, edit_bytes
from mkdocs_knowledge.vault.notes import INBOX
from mkdocs_knowledge.workspace import Workspace

_OWN_FOLDER = f"{INBOX}/agent"
"""Takes the notes of an agent without `--private`. Elsewhere, a taken name would tell of a note."""
_TRASH = ".trash"

Text = Annotated[str, Field(max_length=2_000_000, description="Markdown, with [[links]].")]
Version = Annotated[str, Field(description="The `version` that you last read or wrote.")]


@dataclass(frozen=True)
class WrittenNote:
    """A note as it is after a write."""

    path: str
    version: str
    problems: list[str]
    """What `check` finds in it, such as broken links."""


@dataclass(frozen=True)
class MovedNote:
    """A note's new path, and the notes whose links were rewritten."""

    path: str
    changed: list[str]


@dataclass(frozen=True)
class DeletedNote:
    """Where the owner finds a deleted note."""

    trash: str


class _RefusedMoveError(UsageError):
    """Its message names only what the agent may see."""


class EditTools:
    """The tools of `--write` for ordinary notes."""

    def __init__(self, view: AgentView) -> None:
        self._view = view
        self.adding = (self.create_note, self.append)
        self.changing = (self.edit, self.move, self.delete)

    def create_note(
        self,
        title: Line,
        text: Text = "",
        folder: Annotated[Line | None, Field(description="Default: by the category.")] = None,
        category: Annotated[Line, Field(description="Such as meeting, decision or project.")] = "",
    ) -> WrittenNote:
        """Create a private note, never over another. The text may start with frontmatter.
        Without a text, it starts from the category's template."""
        view, context = self._view, self._view.context()
        home = context.scope.home_folder()
        if folder is not None:
            folder = self._destination(folder).removeprefix(home).lstrip("/")
        if not view.private:  # It must not read the vault's templates back either.
            folder, text = folder or _OWN_FOLDER, text or "\n"
        note = NewNote(title, category, folder, text=text)
        with locked(context):
            path, content = draft_note(
                context.root, context.scope, note, datetime.now().astimezone()
            )
            self._approve(path, content, exists=False)
            if not create_file(context.root / context.checked(path), content):
                raise _taken(path)
        return self._written(path, content)

    def append(self, path: Name, text: Text, version: Version | None = None) -> WrittenNote:
        """Add lines to the end of a note. Start with an empty line for a new paragraph."""

        def at_end(note: str) -> Edit:
            start = "\n" if note and not note.endswith("\n") else ""
            return Edit(len(note), len(note), start + _lines(text).removesuffix("\n") + "\n")

        return self._edit(path, version, at_end)

    def edit(
        self,
        path: Name,
        version: Version,
        new: Text,
        old: Annotated[
            str | None, Field(min_length=1, description="Text that the note has exactly once.")
        ] = None,
    ) -> WrittenNote:
        """Replace `old` with `new`, or without `old` the whole note, frontmatter included.
        It fails if someone has changed the note since that version. Keep its privacy marker."""

        def replacement(note: str) -> Edit:
            if old is None:
                return Edit(0, len(note), _lines(new))
            start = note.find(wanted := _lines(old))
            if start < 0 or start != note.rfind(wanted):
                fault = "not in the note. Read it" if start < 0 else "in the note twice. Give more"
                raise UsageError(f"`old` is {fault}, and try again.")
            return Edit(start, start + len(wanted), _lines(new))

        return self._edit(path, version, replacement)

    def move(
        self,
        path: Name,
        to: Annotated[Line, Field(description="Its new path, or a folder that ends with `/`.")],
    ) -> MovedNote:
        """Move or rename a note, and rewrite the links to it. It stays as private as it was."""
        view, context, own = self._view, self._view.context(), self._view.own_notes()
        old, plans = view.writable(path), []
        new = f"{context.root / self._destination(to)}{'/' * to.endswith('/')}"

        def planner(workspace: Workspace, move: Move) -> MovePlan:
            plans.append(
                plan_move(workspace, move) if view.private else _plan_among(own, workspace, move)
            )
            try:
                self._approve_move(plans[0])
            except UsageError as error:
                raise _RefusedMoveError(error) from None
            return plans[0]

        with locked(context):
            try:
                project, chosen, source = context.project, context.scope.chosen, context.root / old
                done = move_in_vault(
                    project, chosen, str(source), new, dry_run=False, planner=planner
                )
            except UsageError as error:
                if isinstance(error, _RefusedMoveError) or (view.private and not project.within):
                    raise
                log.warning("%s", error)  # It may name any note.
                raise UsageError(f"{old} cannot be moved there. Choose another place.") from None
        written = {write.path: write.after for plan in plans for write in plan.writes}
        for before, content in own.items():
            view.record(plans[0].move.of(before) if plans else before, written.get(before, content))
        return MovedNote(done.new, list(filter(view.shows, done.changed)))

    def delete(self, path: Name, version: Version) -> DeletedNote:
        """Move a note to the vault's trash, from which its owner can restore it."""
        context = self._view.context()
        with locked(context):
            note = self._view.writable(path)
            content = self._read(note, version)
            self._view.approve(Change({note: None}))
            self._read(note, version_of(content))
            folder = context.place(f"{_TRASH}/{datetime.now():%Y-%m-%d}-{secrets.token_hex(4)}")
            create_file(context.root / folder / GITIGNORE, IGNORE_ALL)
            rename(context.root / note, context.root / folder / note)
        return DeletedNote(join(folder, note))

    def _edit(self, name: str, version: str | None, edit: Callable[[str], Edit]) -> WrittenNote:
        context = self._view.context()
        with locked(context):
            path = self._view.writable(name)
            before = self._read(path, version)
            try:
                content = edit_bytes(before, [edit(decode(before))])
            except UneditableError as error:
                raise UsageError(f"{path} cannot be edited: {error}.") from None
            self._approve(path, content, exists=True)
            self._read(path, version_of(before))  # An editor takes no lock, and judging takes time.
            replace_file(context.root / path, content)
        return self._written(path, content)

    def _read(self, path: VaultPath, version: str | None) -> bytes:
        content = (self._view.context().root / path).read_bytes()
        is_readable = self._view.private or self._view.own_notes().get(path) == content
        if version not in (None, version_of(content)) or not is_readable:
            raise UsageError(f"{path} has changed since that version. Read it again.")
        return content

    def _approve(self, path: VaultPath, content: bytes, *, exists: bool) -> None:
        if not exists and (self._view.context().root / path).exists():
            raise _taken(path)
        if len(content) > limits.NOTE_BYTES or "\0" in decode(content):
            raise UsageError(f"A note holds no NUL, and at most {limits.NOTE_BYTES:,} bytes.")
        self._view.approve(Change({path: content}))

    def _approve_move(self, plan: MovePlan) -> None:
        view, context, move = self._view, self._view.context(), plan.move
        ignored = IgnoredPaths(context)
        if ignored.path(move.old) and not ignored.path(move.new):
            raise UsageError(f"Git ignores {move.old}, and would commit it there.")
        contents: dict[VaultPath, bytes | None] = {move.new: (context.root / move.old).read_bytes()}
        for write in plan.writes:
            if write.path != SETTINGS and not holds(context.scope.within, write.path):
                raise UsageError(f"{move.old} cannot be moved. Only its owner can do that.")
            if not (is_note(write.path) or view.guard.allows_published):
                raise UsageError(f"This would {NEEDS_FLAG}.")
            if is_note(write.path):
                contents[move.of(write.path)] = write.after
        view.approve(Change(contents | {move.old: None}, move))

    def _destination(self, typed: str) -> VaultPath:
        """Return a typed path as one within the folder that this agent writes to."""
        names = [name for name in typed.replace("\\", "/").split("/") if name not in ("", ".")]
        is_odd = (n[0] == "." or may_hold_defaults(n) or not n.isprintable() for n in names)
        if typed.startswith("/") or any(is_odd):
            raise UsageError(
                f"{typed!r} is no place for a note. Give a path from the vault's root."
            )
        home, path = self._view.context().scope.home_folder(), "/".join(names)
        path = path.removeprefix(f"{home}/") if path != home else ""
        if not self._view.private and not f"{path}/".startswith(f"{_OWN_FOLDER}/"):
            path = f"{_OWN_FOLDER}/{path}"
        return join(home, path)

    def _written(self, path: VaultPath, content: bytes) -> WrittenNote:
        self._view.record(path, content)
        problems = problems_of(self._view.workspace(), [path]) if self._view.private else []
        return WrittenNote(path, version_of(content), problems)


def _plan_among(notes: Mapping[VaultPath, bytes], real: Workspace, move: Move) -> MovePlan:
    """Plan a move as if there were only these notes. Else a link could be given a private path."""
    with TemporaryDirectory() as folder:
        for path, content in notes.items():
            create_file(Path(folder, path), content)
        return plan_move(Workspace(Project(Path(folder).resolve()), copy_of=real.root), move)


def _lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def _taken(path: VaultPath) -> UsageError:
    return UsageError(f"{path} exists already. Choose another title or folder.")
