"""An entry's note: finding it, telling what a person has done to it, and writing it."""

from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from msgspec import structs

from mkdocs_knowledge.contexts import Context
from mkdocs_knowledge.ingest import artifacts
from mkdocs_knowledge.memory.entries.archive import Record, Revision, moment
from mkdocs_knowledge.memory.entries.facts import LASTING, Facts
from mkdocs_knowledge.memory.entries.rules import MOST_TAGS
from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.text.encoding import decode
from mkdocs_knowledge.vault.frontmatter.editing import mark
from mkdocs_knowledge.vault.frontmatter.normalise import normalise, plain_key
from mkdocs_knowledge.vault.frontmatter.parsing import head_blocks, read_frontmatter
from mkdocs_knowledge.vault.privacy.markers import read_marking

AGENT_TAGS = "agent_tags"
"""All that agents have added. One that is not among the tags was taken out by a person."""

_REVISION = "revision"


@dataclass(frozen=True)
class NoteFile:
    path: VaultPath
    data: bytes
    values: dict[str, Any]
    """As they were typed."""
    tags: tuple[str, ...]
    body: str
    is_marked_private: bool

    @classmethod
    def read(cls, home: Context, path: VaultPath) -> "NoteFile":
        text = decode(data := (home.root / path).read_bytes())
        head = list(head_blocks(text))
        frontmatter, marking = read_frontmatter(head, path), read_marking(head)
        values = {plain_key(field.key): field.written for field in frontmatter.fields}
        tags = normalise(frontmatter.fields, path)[0].tags
        body = text[frontmatter.body_start :]
        return cls(path, data, values, tags, body, bool(marking and not marking.shareable))

    def text(self, key: str) -> str:
        return ", ".join(artifacts.listed(self.values.get(key)))

    @property
    def is_edited(self) -> bool:
        return artifacts.text_hash(self.body) != self.text(artifacts.TEXT_HASH)

    @property
    def agent_tags(self) -> list[str]:
        return artifacts.listed(self.values.get(AGENT_TAGS))

    @property
    def facts(self) -> Facts:
        inputs = tuple(artifacts.listed(self.values.get("inputs")))
        texts: dict[str, Any] = {name: self.text(name) for name in Facts.__struct_fields__}
        return structs.replace(Facts(**texts), tags=self.tags, inputs=inputs)

    def annotations(self, record: Record) -> Facts:
        """What a person has said, in the review or by editing the frontmatter."""
        if self.text(_REVISION) != str(record.shown):
            return record.annotations  # A crash came between the note and its record.
        now, then = self.facts, record.written
        changed = {name for name in LASTING if getattr(now, name) != getattr(then, name)}
        if set(now.tags) ^ set(then.tags) <= set(self.agent_tags):
            changed.discard("tags")
        own = Facts(tags=tuple(tag for tag in now.tags if tag not in self.agent_tags))
        return own.over(now).only(changed).over(record.annotations)


class Notes:
    def __init__(self, home: Context) -> None:
        self._home = home

    def of(self, record: Record) -> NoteFile | None:
        """None if it was deleted. Only for one that has moved is the vault searched."""
        if note := self._at(record.path):
            return (
                note if note.text(artifacts.ENTRY) in (record.id, "") else self._elsewhere(record)
            )
        return self._elsewhere(record)

    def _elsewhere(self, record: Record) -> NoteFile | None:
        path = self._paths.get(record.id) if record.shown else None
        return self._at(path) if path else None

    def _at(self, path: VaultPath) -> NoteFile | None:
        with suppress(FileNotFoundError):
            return NoteFile.read(self._home, path) if self._home.owns(path) else None
        return None

    @cached_property
    def _paths(self) -> dict[str, VaultPath]:
        from mkdocs_knowledge.ingest.catalogue import Catalogue  # Seldom needed.

        home = replace(self._home, scope=replace(self._home.scope, keeps_excluded=True))
        return {card.entry: path for path, card in Catalogue(home).cards.items()}


def shown_facts(revision: Revision, annotations: Facts, old: NoteFile | None) -> Facts:
    """A person's tags all stay. Those that agents have added push out automatic ones."""
    added = [tag for tag in old.tags if tag in old.agent_tags] if old else []
    declined = set(old.agent_tags) - set(old.tags) if old else set()
    automatic = [tag for tag in revision.facts.tags if tag not in declined]
    own = annotations.tags or automatic[: max(MOST_TAGS - len(added), 0)]
    tags = Facts(tags=tuple(dict.fromkeys([*own, *added])))
    return tags.over(annotations).over(revision.facts)


def new_note(record: Record, revision: Revision, facts: Facts, body: str) -> bytes:
    fields = _fields(record, revision, facts, body)
    # On one line. As an item on a line of its own, `draft: 2` would read as a privacy marker.
    inputs = {"inputs": names} if (names := fields.pop("inputs")) else {}
    return artifacts.with_keys(artifacts.write_note(fields, body), inputs)


def renewed_note(
    old: NoteFile, record: Record, revision: Revision, facts: Facts, body: str
) -> bytes:
    """Private again, with a person's own keys and comments. Raises `UneditableError`."""
    fields = _fields(record, revision, facts, body) | {"flavor": "obsidian"}
    wanted = {key: value for key, value in fields.items() if value or key in old.values}
    changed = {key: value for key, value in wanted.items() if value != old.values.get(key)}
    head = artifacts.with_keys(artifacts.with_body(old.data, "# Note"), changed)
    return artifacts.with_body(mark(head, shareable=False), body)


def _fields(record: Record, revision: Revision, facts: Facts, body: str) -> dict[str, Any]:
    values = {name: getattr(facts, name) for name in Facts.__struct_fields__}
    return values | {
        "tags": list(facts.tags),
        "inputs": list(facts.inputs),
        "created": moment(record.revisions[0].at),
        "updated": moment(revision.at),
        artifacts.ENTRY: record.id,
        _REVISION: str(revision.number),
        artifacts.TEXT_HASH: artifacts.text_hash(body),
    }
