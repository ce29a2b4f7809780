"""`knowledge new`: starts a note from a template, private by default and never over another."""

import json
import re
import secrets
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from mkdocs_knowledge.commands.move.paths import as_spelt
from mkdocs_knowledge.paths import DEVICE, VaultPath, fold, is_index, is_note, join, stem
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project.discovery import is_hidden
from mkdocs_knowledge.project.scope import Scope, why_stray
from mkdocs_knowledge.storage.atomic import create_file
from mkdocs_knowledge.text.edits import Edit, apply_edits
from mkdocs_knowledge.text.encoding import UneditableError, decode
from mkdocs_knowledge.text.escaping import as_markdown
from mkdocs_knowledge.vault.frontmatter.editing import head_scalars, mark, set_key
from mkdocs_knowledge.vault.notes import CATEGORY_FOLDERS, INBOX
from mkdocs_knowledge.vault.privacy.copies import is_stamped_by_tool
from mkdocs_knowledge.yamlio.editing import Scalar

_LONGEST_STEM = 120  # In bytes, which leaves room within Windows' limit for a whole path.
# What Windows, a wiki-link or our own syntax cannot hold.
_UNSAFE = re.compile(r"""[\s<>:"/\\|?*#^\[\]%`$~]+""")

_BUILT_IN = Path(__file__).with_name("templates")
_PLACEHOLDER = re.compile(r"\{\{ *(title|date|time) *(?::([^{}\n]*))?\}\}", re.IGNORECASE)
# Moment.js' names for the parts of a date, each before those that it starts with.
_PARTS = {
    "YYYY": "{0:%Y}", "YY": "{0:%y}", "MMMM": "{0:%B}", "MMM": "{0:%b}", "MM": "{0:%m}",
    "M": "{0.month}", "DD": "{0:%d}", "Do": "{0.day}{2}", "D": "{0.day}", "dddd": "{0:%A}",
    "ddd": "{0:%a}", "HH": "{0:%H}", "H": "{0.hour}", "hh": "{0:%I}", "h": "{1}", "mm": "{0:%M}",
    "ss": "{0:%S}", "A": "{0:%p}", "a": "{3}", "GGGG": "{0:%G}", "WW": "{0:%V}", "ZZ": "{0:%z}",
}  # fmt: skip
_PART = re.compile(rf"\[([^\[\]]*)\]|{'|'.join(_PARTS)}")


@dataclass(frozen=True)
class NewNote:
    """What was asked of a new note."""

    title: str
    category: str = ""
    folder: str | None = None
    template: str | None = None
    shareable: bool = False
    text: str = ""
    """Takes the place of a template."""


def create_note(root: Path, scope: Scope, note: NewNote, now: datetime) -> VaultPath:
    """Write a new note, and return its path."""
    path, content = draft_note(root, scope, note, now)
    if not create_file(root / path, content):
        raise UsageError(f"{path} exists already. Choose another title or folder.")
    return path


def draft_note(root: Path, scope: Scope, note: NewNote, now: datetime) -> tuple[VaultPath, bytes]:
    """Return the path and the content of a new note."""
    title, home = _without_controls(note.title), scope.home_folder()
    if not title:
        raise UsageError("A note needs a title.")
    path = _path(root, scope, home, note, _readable_stem(title))
    templates = NoteTemplates(list(dict.fromkeys((root / home, root / scope.within, root))))
    template = _template(templates, note)
    try:
        text = note.text or templates.filled(template, title, now)
        content = set_key(text.encode(errors="replace"), "title", title)
        if note.category:
            content = set_key(content, "category", _without_controls(note.category))
        content = mark(content, shareable=note.shareable)
    except UneditableError as error:
        source = "The text" if note.text else f"The template {template}"
        raise UsageError(f"{source} cannot be used: {error}.") from None
    return path, content


def _readable_stem(title: str) -> str:
    """Return a file name for a title that any file system takes and a wiki-link reaches."""
    name = _UNSAFE.sub(" ", title).encode()[:_LONGEST_STEM].decode(errors="ignore").strip(". ")
    name = DEVICE.sub(r"\g<0> note", name, count=1) if DEVICE.match(name) else name or "Untitled"
    if why_stray(f"{name}.md") or is_stamped_by_tool(name):  # It would pass for a leftover.
        name = " ".join(re.sub(r"[._()]", " ", name).split())
    return f"{name} note" if is_index(f"{name}.md") else name


def _without_controls(text: str) -> str:
    visible = (" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
    return unicodedata.normalize("NFC", " ".join("".join(visible).split()))


def _path(root: Path, scope: Scope, home: VaultPath, note: NewNote, stem: str) -> VaultPath:
    usual = CATEGORY_FOLDERS.get(fold(note.category), INBOX)
    folder = usual if note.folder is None else note.folder
    names = [name for name in folder.replace("\\", "/").split("/") if name not in ("", ".")]
    path = as_spelt(root, join(home, "/".join([*names, f"{stem}.md"])))
    leaves = Path(folder).is_absolute() or not (root / path).resolve().is_relative_to(root)
    if leaves or any(map(is_hidden, names)):
        raise UsageError(f"`{folder}` is no folder of notes. Give one from the vault's root.")
    if reason := scope.why_outside(path) or scope.why_excluded(path):
        raise UsageError(f"{path} would be {reason}. Choose another folder.")
    return path


def _template(templates: "NoteTemplates", note: NewNote) -> Path:
    names = [note.template] if note.template else [note.category, "note"]
    if not (found := next(filter(None, map(templates.find, filter(None, names))), None)):
        raise UsageError(f"There is no template `{note.template}`. Add it to the folder templates.")
    return found


class NoteTemplates:
    """Finds templates, and fills in Obsidian's `{{title}}`, `{{date}}` and `{{time}}`."""

    def __init__(self, roots: Sequence[Path]) -> None:
        """`roots` may hold templates and Obsidian's settings. The nearest comes first."""
        self._roots = roots
        self._settings = next(filter(None, map(_obsidian_settings, roots)), {})

    def find(self, name: str) -> Path | None:
        files = (file for folder in self._folders() for file in sorted(folder.iterdir()))
        notes = (file for file in files if is_note(file.name) and file.is_file())
        return next((file for file in notes if fold(stem(file.name)) == fold(stem(name))), None)

    def filled(self, template: Path, title: str, now: datetime) -> str:
        """Return a template with its placeholders filled in.

        A title is text: it cannot open a comment in the body, or add a key to the head.
        """
        token, values = f"x{secrets.token_hex(8)}x", []

        def mask(placeholder: re.Match[str]) -> str:
            values.append(self._value(placeholder, title, now))
            return f"{token}{len(values) - 1}x"

        text = _PLACEHOLDER.sub(mask, decode(template.read_bytes()))
        slot = re.compile(rf"{token}(\d+)x")
        scalars, body_start = head_scalars(text)
        edits = [_filled(s, slot, values.__getitem__) for s in scalars if slot.search(s.value)]
        edits += (
            Edit(*found.span(), _in_body(values[int(found[1])], title, text, found.start()))
            for found in slot.finditer(text, body_start)
        )
        # What is left stands in a key, a YAML comment or a line that does not parse.
        return slot.sub(lambda found: _letters(values[int(found[1])]), apply_edits(text, edits))

    def _value(self, placeholder: re.Match[str], title: str, now: datetime) -> str:
        name = placeholder[1].lower()
        if name == "title":
            return title
        usual = self._settings.get(f"{name}Format") or {"date": "YYYY-MM-DD", "time": "HH:mm"}[name]
        return _format_date(now, (placeholder[2] or "").strip() or usual)

    def _folders(self) -> Iterator[Path]:
        for root in self._roots:
            if configured := _obsidian_settings(root).get("folder", "").strip("/"):
                folder = (root / configured).resolve()
                if folder.is_relative_to(root) and folder.is_dir():
                    yield folder
            yield from (f for f in sorted(root.glob("[Tt]emplates")) if f.is_dir())
        yield _BUILT_IN


def _obsidian_settings(root: Path) -> dict[str, str]:
    try:
        settings = json.loads((root / ".obsidian/templates.json").read_bytes())
    except (OSError, ValueError):
        return {}
    pairs = settings.items() if isinstance(settings, dict) else ()
    return {key: value for key, value in pairs if isinstance(value, str)}


def _filled(scalar: Scalar, slot: re.Pattern[str], value: Callable[[int], str]) -> Edit:
    slots = slot.finditer(scalar.value)
    return scalar.rewritten([Edit(*found.span(), value(int(found[1]))) for found in slots])


def _in_body(value: str, title: str, text: str, position: int) -> str:
    return as_markdown(value) if value is title and not text.endswith("[[", 0, position) else value


def _letters(value: str) -> str:
    return re.sub(r"[^\w -]", "", value)


def _format_date(moment: datetime, pattern: str) -> str:
    is_teen = moment.day in (11, 12, 13)
    ordinal = "th" if is_teen else {1: "st", 2: "nd", 3: "rd"}.get(moment.day % 10, "th")
    more = (moment.hour % 12 or 12, ordinal, f"{moment:%p}".lower())
    return _PART.sub(
        lambda part: _PARTS[part[0]].format(moment, *more) if part[1] is None else part[1], pattern
    )
