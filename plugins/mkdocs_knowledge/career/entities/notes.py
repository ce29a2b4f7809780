"""Makes the properties, relations and text of an entity's note."""

from collections.abc import Iterator

from mkdocs_knowledge.career.entities.kinds import FORMAT, ID, KINDS, entity_root, entity_type
from mkdocs_knowledge.career.entities.pages import EntityPage, text_of, title_of
from mkdocs_knowledge.career.entities.source import read_source
from mkdocs_knowledge.extensions import KeepPrivateError, NoteContent, SourceFile
from mkdocs_knowledge.paths import VaultPath, stem
from mkdocs_knowledge.vault.notes import Relation
from mkdocs_knowledge.vault.privacy.markers import is_true

_RELATION_NAMES = {
    "person": "people",
    "persons": "people",
    "skills-used": "skills",
    "skill-levels": "skills",
}


class EntityFile:
    """Converts an entity's file to a note's content."""

    def __init__(self, file: SourceFile) -> None:
        self._file, self._type = file, entity_type(file.path) or ""
        self._source = read_source(file.text, VaultPath(file.path))
        # A person's stray `website` is a contact detail, though an organization's is not.
        keys = KINDS[self._type].keys
        self._known = {key: value for key, value in self._source.values.items() if key in keys}
        self._page = EntityPage(self._known, file.language)

    def content(self) -> NoteContent:
        if not self._file.is_private:
            self._check_shareable()
        with_contact = self._file.is_private or self._says("share-contact")
        properties = self._properties()
        return NoteContent(
            markdown=self._page.markdown(with_contact=with_contact),
            properties=properties,
            lines={key: self._source.line((key,)) for key in properties},
            relations=list(self._relations()),
            problems=list(filter(None, [self._source.problem])),
            disclosures=frozenset(["contact"] if with_contact and "contact" in self._known else []),
        )

    def _check_shareable(self) -> None:
        """Raise KeepPrivateError unless the file is understood and really marked shareable."""
        source = self._source
        if source.problem:
            raise KeepPrivateError("it cannot be read as YAML", source.problem.line)
        if str(source.values.get("type")).lower() != self._type:
            reason = f"it lacks `type: {self._type}`, which its folder calls for"
            raise KeepPrivateError(reason, source.line(("type",)))
        if source.values.get("format", str(FORMAT)) != str(FORMAT):
            reason = "its `format` is not one that this version reads"
            raise KeepPrivateError(reason, source.line(("format",)))
        if not (self._says("shareable") or self._says("publish")):
            raise KeepPrivateError("its marker is a part of a quoted text")

    def _says(self, key: str) -> bool:
        return is_true(str(self._source.values.get(key)))

    def _properties(self) -> dict[str, object]:
        """Return the properties, without contact details or others' ids: hooks get them."""
        values = self._known
        own: dict[str, object] = {key: text_of(values.get(key)) for key in ("created", "modified")}
        own["title"] = title_of(values) or stem(self._file.path).replace("-", " ").title()
        own |= {"type": self._type, "description": text_of(values.get("headline"))}
        own |= {key: self._words(key) for key in ("aliases", "tags")}
        # A person's page lists their roles by these.
        if self._type == "experience":
            own |= self._page.dates()
        elif self._type == "person":
            own["locale"] = self._file.language
        return {key: value for key, value in own.items() if value}

    def _words(self, key: str) -> list[str]:
        """Return a list's items, a mapping's keys, or what stands between commas."""
        typed = self._source.values.get(key, ())
        items = typed.split(",") if isinstance(typed, str) else typed
        return list(filter(None, map(text_of, items)))

    def _relations(self) -> Iterator[Relation]:
        """Yield a relation for each reference. A page shows it only if its target is published."""
        root, seen = entity_root(self._file.path), set()
        for key, wanted in KINDS[self._type].references.items():
            for position, entity_id in enumerate(self._words(key)):
                target = f"[[/{root}/{KINDS[wanted].folder}/{entity_id}.yaml]]"
                if target not in seen and ID.fullmatch(entity_id):
                    seen.add(target)
                    line = self._source.line((key, position))
                    yield Relation("links", target, line, _RELATION_NAMES.get(key, key))
