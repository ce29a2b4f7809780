"""The shareable sources of a wiki, as an Open Knowledge Format bundle."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from mkdocs_knowledge.markup.engines import ObsidianEngine
from mkdocs_knowledge.markup.prose import as_plain
from mkdocs_knowledge.sharing.bodies import shared_body
from mkdocs_knowledge.sharing.entities import exported_path
from mkdocs_knowledge.sharing.frontmatter import shown_properties, written_date
from mkdocs_knowledge.sharing.index import Entry, write_index
from mkdocs_knowledge.site.survey import Survey
from mkdocs_knowledge.vault.checksums import checksum
from mkdocs_knowledge.vault.dumping import as_yaml
from mkdocs_knowledge.vault.head import head_blocks
from mkdocs_knowledge.vault.paths import VaultPath, entity_type, folder_of, is_index, name_of
from mkdocs_knowledge.vault.properties import UNTYPED, Flavor, Properties
from mkdocs_knowledge.wiki.articles import Article, title_of
from mkdocs_knowledge.workers import forked_map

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

    def index(self, paths: set[VaultPath]) -> bytes:
        """The index of these files."""
        files = {path: checksum(content) for path, content in self.files().items() if path in paths}
        return write_index(files, self.entries)


def make_bundle(survey: Survey) -> Bundle:
    articles, contents = survey.wiki.articles, attachment_contents(survey)
    used = {file.path for file in survey.wiki.used_attachments()} & contents.keys()
    flavor = _usual_flavor(survey)
    named = {exported_path(article, survey.wiki): article for article in articles.values()}
    notes = forked_map(lambda each: _note(each, survey, flavor).encode(), list(named.values()))
    return Bundle(
        notes=dict(zip(named, notes, strict=True)),
        attachments={path: contents[path] for path in used},
        settings=dict(_settings(survey, flavor)),
        entries={path: _entry(article, survey) for path, article in named.items()},
    )


def shared_note(article: Article, survey: Survey) -> str:
    """Its Markdown, as a bundle has it."""
    return _note(article, survey, _usual_flavor(survey))


def attachment_contents(survey: Survey) -> dict[VaultPath, bytes | Path]:
    """Those of the published attachments, as a plugin has made them or else as they lie on disk."""
    on_disk = {path: Path(survey.config.docs_dir, path) for path in survey.vault.attachments}
    contents: dict[VaultPath, bytes | Path] = {**on_disk, **survey.generated}
    return {path: contents[path] for path in survey.attachments if path in contents}


def _usual_flavor(survey: Survey) -> Flavor:
    """That of a note which does not name one."""
    plain = (replace(a.note, properties=Properties()) for a in survey.wiki.articles.values())
    return next(map(survey.engines.flavor, plain), Flavor.OBSIDIAN)


def _settings(survey: Survey, flavor: Flavor) -> Iterator[tuple[VaultPath, bytes]]:
    yield VaultPath(".meta.yml"), as_yaml({"flavor": flavor.value}).encode()
    engines = (survey.engines.engine(article.note) for article in survey.wiki.articles.values())
    if any(isinstance(engine, ObsidianEngine) and engine.line_breaks for engine in engines):
        yield VaultPath(".obsidian/app.json"), b'{"strictLineBreaks": false}\n'


def _note(article: Article, survey: Survey, flavor: Flavor) -> str:
    fields = shown_properties(article, survey)
    if name_of(article.path) not in _RESERVED:
        dates = {"created": article.created, "updated": article.updated}  # Git's too.
        fields = {"type": UNTYPED} | fields | {k: written_date(d) for k, d in dates.items() if d}
    if _is_titled_by_the_site(article):
        fields["title"] = article.title
    if (own := survey.engines.flavor(article.note)) is not flavor:
        fields["flavor"] = own.value
    if article.note.properties.lines.keys() & {"shareable", "publish"} or entity_type(article.path):
        fields["shareable"] = True
    body = shared_body(article, survey)
    starts_like_metadata = any(head_blocks(body)) or _BARE_METADATA.match(body)
    return f"---\n{as_yaml(fields)}---\n{body}" if fields or starts_like_metadata else body


def _is_titled_by_the_site(article: Article) -> bool:
    """By `nav`, which is not exported. The home page is named after whichever site it is in."""
    is_home = is_index(article.path) and not folder_of(article.path)
    return not is_home and article.title != title_of(article.note, article.document)


def _entry(article: Article, survey: Survey) -> Entry:
    return {
        "id": _id(article.path),
        "title": article.title,
        "type": shown_properties(article, survey).get("type", UNTYPED),
        "tags": list(article.tags),
        "summary": as_plain(article.description),
        "links": sorted(_id(note.path) for note in survey.wiki.linked_notes(article)),
    }


def _id(path: VaultPath) -> str:
    return posixpath.splitext(path)[0]
