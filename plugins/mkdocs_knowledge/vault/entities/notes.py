"""An entity as a note, which is all that the later stages see of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TypeVar

from mkdocs_knowledge.paths import VaultPath, entity_root, entity_type, stem
from mkdocs_knowledge.project.options import Flavor
from mkdocs_knowledge.vault.entities.kinds import FORMAT, ID, KINDS
from mkdocs_knowledge.vault.entities.pages import Page, Values, text_of, title_of
from mkdocs_knowledge.vault.entities.source import Source, read_source
from mkdocs_knowledge.vault.frontmatter.blocks import HeadBlock
from mkdocs_knowledge.vault.frontmatter.fields import Field, Written
from mkdocs_knowledge.vault.frontmatter.normalise import normalise
from mkdocs_knowledge.vault.notes import Note, PrivateNote, Relation
from mkdocs_knowledge.vault.privacy.markers import Marking, is_true, read_marking

_Kind = TypeVar("_Kind", bound=Note)

_UNMARKED = Marking(False, "an entity that is not marked shareable", secret=False)
_RELATION_NAMES = {
    "person": "people",
    "persons": "people",
    "skills-used": "skills",
    "skill-levels": "skills",
}


class EntityFile:
    def __init__(self, path: VaultPath, text: str, language: str) -> None:
        self._path, self._text, self._language = path, text, language
        self._type = entity_type(path) or ""

    def marking(self) -> Marking:
        """Only its own marker shares it, and only if we understand the file."""
        marking = read_marking([HeadBlock(self._text, line=1, end=len(self._text))])
        if not marking or not marking.shareable:
            return marking or _UNMARKED
        source = self._source
        if source.problem:
            return Marking(False, "it cannot be read as YAML", source.problem.line, doubtful=True)
        if str(source.values.get("type")).lower() != self._type:
            reason = f"it lacks `type: {self._type}`, which its folder calls for"
            return Marking(False, reason, source.line(("type",)), doubtful=True)
        if source.values.get("format", str(FORMAT)) != str(FORMAT):
            reason = "its `format` is not one that this version reads"
            return Marking(False, reason, source.line(("format",)), doubtful=True)
        # Its lines could also be a part of a quoted text.
        return marking if self._says("shareable") or self._says("publish") else _UNMARKED

    def note(self, kind: type[_Kind], defaults: Sequence[Field], reason: str) -> _Kind:
        source = self._source
        properties, problems = normalise([*defaults, *self._fields()], self._path)
        relations = (*properties.relations, *self._relations())
        with_contact = issubclass(kind, PrivateNote) or self._says("share-contact")
        return kind(
            path=self._path,
            body=Page(self._known, self._language).markdown(with_contact=with_contact),
            first_line=1,
            properties=replace(properties, flavor=Flavor.OBSIDIAN, relations=relations),
            problems=tuple(filter(None, [source.problem, *problems])),
            reason=reason,
        )

    @cached_property
    def _source(self) -> Source:
        return read_source(self._text, self._path)

    @cached_property
    def _known(self) -> Values:
        """A person's stray `website` is a contact detail, though an organization's is not."""
        keys = KINDS[self._type].keys
        return {key: value for key, value in self._source.values.items() if key in keys}

    def _says(self, key: str) -> bool:
        return is_true(str(self._source.values.get(key)))

    def _fields(self) -> Iterator[Field]:
        """Hooks and templates get these, so they hold no contact detail and no other's id."""
        values = self._known
        own: dict[str, Written] = {key: text_of(values.get(key)) for key in ("created", "modified")}
        own["title"] = title_of(values) or stem(self._path).replace("-", " ").title()
        own |= {"type": self._type, "description": text_of(values.get("headline"))}
        own |= {key: [*self._words(key)] for key in ("aliases", "tags")}
        for key, value in own.items():
            if value:
                yield Field(key, value, value, self._path, self._source.line((key,)))

    def _words(self, key: str) -> list[str]:
        """A list's items, a mapping's keys, or what stands between commas."""
        typed = self._source.values.get(key, ())
        return list(
            filter(None, map(text_of, typed.split(",") if isinstance(typed, str) else typed))
        )

    def _relations(self) -> Iterator[Relation]:
        """A page shows one only if its target is published, and then by that one's title."""
        root, seen = entity_root(self._path), set()
        for key, wanted in KINDS[self._type].references.items():
            for position, entity_id in enumerate(self._words(key)):
                target = f"[[/{root}/{KINDS[wanted].folder}/{entity_id}.yaml]]"
                if target not in seen and ID.fullmatch(entity_id):
                    seen.add(target)
                    line = self._source.line((key, position))
                    yield Relation("links", target, line, _RELATION_NAMES.get(key, key))
