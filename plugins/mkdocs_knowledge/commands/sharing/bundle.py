"""The shareable sources of a wiki, as an Open Knowledge Format bundle."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from mkdocs_knowledge.commands.sharing.bodies import shared_body
from mkdocs_knowledge.commands.sharing.index import Entry
from mkdocs_knowledge.commands.sharing.rawhtml import without_unsafe_html
from mkdocs_knowledge.extensions import (
    reader_of,
)
from mkdocs_knowledge.markup.engines import ObsidianEngine
from mkdocs_knowledge.markup.plaintext import as_plain
from mkdocs_knowledge.paths import VaultPath, folder_of, holds, is_index, join, name_of
from mkdocs_knowledge.project.options import Flavor
from mkdocs_knowledge.storage.workers import forked_map
from mkdocs_knowledge.vault.frontmatter.blocks import head_blocks
from mkdocs_knowledge.vault.notes import UNTYPED, Properties
from mkdocs_knowledge.vault.photos import without_location
from mkdocs_knowledge.vault.reader import UNMARKED
from mkdocs_knowledge.wiki.articles import Article, title_of
from mkdocs_knowledge.wiki.converted import exported_path
from mkdocs_knowledge.wiki.properties import shown_properties, written_date
from mkdocs_knowledge.workspace import Workspace
from mkdocs_knowledge.yamlio.dumping import as_yaml

_BARE_METADATA = re.compile(r" {0,3}[\w-]+:")  # To MkDocs, at the top of a note.
_RESERVED = ("index.md", "log.md")  # The format wants no frontmatter in these.


@dataclass(frozen=True)
class Bundle:
    notes: Mapping[VaultPath, bytes]
    attachments: Mapping[VaultPath, bytes | Path]
    settings: Mapping[VaultPath, bytes]
    """What makes a build read the notes as their own site does."""
    entries: Mapping[VaultPath, Entry]
    """What the index says about each note."""

    def files(self) -> dict[VaultPath, bytes | Path]:
        return {**self.notes, **self.attachments, **self.settings}


def make_bundle(workspace: Workspace) -> Bundle:
    articles, contents = workspace.wiki.articles, attachment_contents(workspace)
    used = {file.path for file in workspace.wiki.used_attachments()} & contents.keys()
    flavor = _usual_flavor(workspace)
    named = {exported_path(article, workspace.wiki): article for article in articles.values()}
    notes = forked_map(lambda each: _note(each, workspace, flavor).encode(), list(named.values()))
    return Bundle(
        notes=dict(zip(named, notes, strict=True)),
        attachments={path: without_location(contents[path]) for path in used},
        settings=dict(_settings(workspace, flavor)) | _folder_markers({*named, *used}, workspace),
        entries={
            p: _entry(article, workspace) for p, article in named.items() if _is_listed(article)
        },
    )


def shared_note(article: Article, workspace: Workspace) -> str:
    """Its Markdown, as a bundle has it."""
    return _note(article, workspace, _usual_flavor(workspace))


def attachment_contents(workspace: Workspace) -> dict[VaultPath, bytes | Path]:
    """Those of the published attachments, as a plugin has made them or else as they lie on disk."""
    on_disk = {path: Path(workspace.root, path) for path in workspace.vault.attachments}
    contents: dict[VaultPath, bytes | Path] = {**on_disk, **workspace.publication.generated}
    return {path: contents[path] for path in workspace.publication.attachments if path in contents}


def _usual_flavor(workspace: Workspace) -> Flavor:
    """That of a note which does not name one."""
    plain = (replace(a.note, properties=Properties()) for a in workspace.wiki.articles.values())
    return next(map(workspace.publication.loader.engines.flavor, plain), Flavor.OBSIDIAN)


def _settings(workspace: Workspace, flavor: Flavor) -> Iterator[tuple[VaultPath, bytes]]:
    yield VaultPath(".meta.yml"), as_yaml({"flavor": flavor.value}).encode()
    engines = (
        workspace.publication.loader.engines.engine(article.note)
        for article in workspace.wiki.articles.values()
    )
    if any(isinstance(engine, ObsidianEngine) and engine.line_breaks for engine in engines):
        yield VaultPath(".obsidian/app.json"), b'{"strictLineBreaks": false}\n'


def _note(article: Article, workspace: Workspace, flavor: Flavor) -> str:
    fields = shown_properties(article, workspace.publication)
    if name_of(article.path) not in _RESERVED:
        dates = {"created": article.created, "updated": article.updated}  # Git's too.
        fields = {"type": UNTYPED} | fields | {k: written_date(d) for k, d in dates.items() if d}
    if _is_titled_by_the_site(article):
        fields["title"] = article.title
    if (own := workspace.publication.loader.engines.flavor(article.note)) is not flavor:
        fields["flavor"] = own.value
    if _needs_marker(article, workspace):
        fields["shareable"] = True
    body = shared_body(article, workspace)
    engine = workspace.publication.loader.engines.engine(article.note)
    if isinstance(engine, ObsidianEngine) and not engine.trust_html:
        body = without_unsafe_html(body)
    starts_like_metadata = any(head_blocks(body)) or _BARE_METADATA.match(body)
    return f"---\n{as_yaml(fields)}---\n{body}" if fields or starts_like_metadata else body


def _needs_marker(article: Article, workspace: Workspace) -> bool:
    """Whether a note has a marker of its own, or a build of the export could withhold it."""
    note, path = article.note, article.path
    if note.properties.lines.keys() & {"shareable", "publish"} or reader_of(path):
        return True
    is_in_doubt = holds("inbox", path) or workspace.reader.copies.may_be_copy(path)
    return is_in_doubt and note.reason != UNMARKED


def _folder_markers(paths: set[VaultPath], workspace: Workspace) -> dict[VaultPath, bytes]:
    """Return a marker for each folder whose name alone would withhold its exported files."""
    unmarked = workspace.reader.supposing([], {})
    markings = {
        folder: unmarked.folder_defaults(folder).marking for folder in map(folder_of, paths)
    }
    folders = (folder for folder, marking in markings.items() if folder and marking)
    return {join(folder, ".meta.yml"): b"shareable: true\n" for folder in folders}


def _is_listed(article: Article) -> bool:
    return not article.note.properties.unlisted


def _is_titled_by_the_site(article: Article) -> bool:
    """By `nav`, which is not exported. The home page is named after whichever site it is in."""
    is_home = is_index(article.path) and not folder_of(article.path)
    return not is_home and article.title != title_of(article.note, article.document)


def _entry(article: Article, workspace: Workspace) -> Entry:
    return {
        "id": _id(article.path),
        "title": article.title,
        "type": shown_properties(article, workspace.publication).get("type", UNTYPED),
        "tags": list(article.tags),
        "summary": as_plain(article.description),
        "links": sorted(
            _id(note.path) for note in workspace.wiki.linked_notes(article) if _is_listed(note)
        ),
    }


def _id(path: VaultPath) -> str:
    return posixpath.splitext(path)[0]
