"""`knowledge list`: whether each file of a vault is published, and why."""

from collections.abc import Iterator
from dataclasses import dataclass

from mkdocs_knowledge.markup.engines import ObsidianEngine
from mkdocs_knowledge.markup.parser import parse
from mkdocs_knowledge.paths import VaultPath, name_of
from mkdocs_knowledge.vault.notes import Withheld
from mkdocs_knowledge.wiki.articles import title_of
from mkdocs_knowledge.wiki.urls import encode
from mkdocs_knowledge.workspace import Workspace


@dataclass(frozen=True, slots=True)
class FileStatus:
    """Whether a file is published, and why."""

    path: VaultPath
    url: str | None
    """From the site's root, if the file is published."""
    title: str
    shareable: bool
    reason: str


def list_vault(workspace: Workspace) -> list[FileStatus]:
    """Return the status of each file, but for those outside the scope, as in another context."""
    notes = (
        FileStatus(article.path, encode(article.url), article.title, True, article.note.reason)
        for article in workspace.wiki.articles.values()
    )
    withheld = (_withheld(f, workspace) for f in workspace.vault.withheld.values() if not f.outside)
    return sorted([*notes, *_attachments(workspace), *withheld], key=lambda item: item.path)


def _attachments(workspace: Workspace) -> Iterator[FileStatus]:
    for path in workspace.vault.attachments:
        if (url := workspace.publication.attachments.get(path)) is None:
            yield FileStatus(path, None, name_of(path), False, "no published note uses it")
        elif path in workspace.publication.wanted:
            yield FileStatus(path, encode(url), name_of(path), True, "the site asks for it")
        else:
            yield FileStatus(path, encode(url), name_of(path), True, "a published note uses it")


def _withheld(file: Withheld, workspace: Workspace) -> FileStatus:
    title = name_of(file.path)
    if note := workspace.reader.read_private(file.path):
        title = title_of(note, parse(note.body, ObsidianEngine(), note.properties.title))
    reason = f"{file.reason}, in {file.source}" if file.source else file.reason
    return FileStatus(file.path, None, title, False, reason)
