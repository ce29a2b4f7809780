"""Starts a note from a template: private unless asked otherwise, and never over another."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from mkdocs_knowledge.commands.move.paths import as_spelt
from mkdocs_knowledge.commands.templating import Templates
from mkdocs_knowledge.paths import DEVICE, VaultPath, fold, is_index, join
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project.discovery import is_hidden
from mkdocs_knowledge.project.scope import Scope, why_stray
from mkdocs_knowledge.storage.atomic import create_file
from mkdocs_knowledge.text.encoding import UneditableError
from mkdocs_knowledge.vault.frontmatter.editing import mark, set_key
from mkdocs_knowledge.vault.notes import CATEGORY_FOLDERS, INBOX
from mkdocs_knowledge.vault.privacy.copies import is_stamped_by_tool

_LONGEST_STEM = 120  # In bytes, which leaves room within Windows' limit for a whole path.
# What Windows, a wiki-link or our own syntax cannot hold.
_UNSAFE = re.compile(r"""[\s<>:"/\\|?*#^\[\]%`$~]+""")


@dataclass(frozen=True)
class Wish:
    title: str
    category: str = ""
    folder: str | None = None
    template: str | None = None
    shareable: bool = False


def create_note(root: Path, scope: Scope, wish: Wish, now: datetime) -> VaultPath:
    title, home = _without_controls(wish.title), scope.home_folder()
    if not title:
        raise UsageError("A note needs a title.")
    path = _path(root, scope, home, wish, _readable_stem(title))
    templates = Templates(list(dict.fromkeys((root / home, root / scope.within, root))))
    template = _template(templates, wish)
    try:
        content = set_key(templates.filled(template, title, now).encode(), "title", title)
        if wish.category:
            content = set_key(content, "category", _without_controls(wish.category))
        content = mark(content, shareable=wish.shareable)
    except UneditableError as error:
        raise UsageError(f"The template {template} cannot be used: {error}.") from None
    if not create_file(root / path, content):
        raise UsageError(f"{path} exists already. Choose another title or folder.")
    return path


def _readable_stem(title: str) -> str:
    """A name that every file system takes, that a wiki-link reaches, and that means no more."""
    name = _UNSAFE.sub(" ", title).encode()[:_LONGEST_STEM].decode(errors="ignore").strip(". ")
    name = DEVICE.sub(r"\g<0> note", name, count=1) if DEVICE.match(name) else name or "Untitled"
    if why_stray(f"{name}.md") or is_stamped_by_tool(name):  # It would pass for a leftover.
        name = " ".join(re.sub(r"[._()]", " ", name).split())
    return f"{name} note" if is_index(f"{name}.md") else name


def _without_controls(text: str) -> str:
    visible = (" " if unicodedata.category(c) in ("Cc", "Cs") else c for c in text)
    return unicodedata.normalize("NFC", " ".join("".join(visible).split()))


def _path(root: Path, scope: Scope, home: VaultPath, wish: Wish, stem: str) -> VaultPath:
    usual = CATEGORY_FOLDERS.get(fold(wish.category), INBOX)
    folder = usual if wish.folder is None else wish.folder
    names = [name for name in folder.replace("\\", "/").split("/") if name not in ("", ".")]
    path = as_spelt(root, join(home, "/".join([*names, f"{stem}.md"])))
    leaves = Path(folder).is_absolute() or not (root / path).resolve().is_relative_to(root)
    if leaves or any(map(is_hidden, names)):
        raise UsageError(f"`{folder}` is no folder of notes. Give one from the vault's root.")
    if reason := scope.why_outside(path) or scope.why_excluded(path):
        raise UsageError(f"{path} would be {reason}. Choose another folder.")
    return path


def _template(templates: Templates, wish: Wish) -> Path:
    names = [wish.template] if wish.template else [wish.category, "note"]
    if not (found := next(filter(None, map(templates.find, filter(None, names))), None)):
        raise UsageError(f"There is no template `{wish.template}`. Add it to the folder templates.")
    return found
