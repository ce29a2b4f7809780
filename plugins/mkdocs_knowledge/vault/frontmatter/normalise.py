"""Turns frontmatter fields, in all the shapes that people give them, into properties."""

import re
from collections.abc import Iterator, Sequence

from mkdocs_knowledge.markup.links import WIKI_LINK
from mkdocs_knowledge.paths import VaultPath
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.project.options import Flavor
from mkdocs_knowledge.text.dates import Date, read_date
from mkdocs_knowledge.vault.frontmatter.parsing import Field, Written
from mkdocs_knowledge.vault.notes import COVERS, UNTYPED, Act, Properties, Relation
from mkdocs_knowledge.vault.privacy.markers import TRUTHS

_CREATED = ("created", "created_at", "date_created", "date")
_UPDATED = ("updated", "updated_at", "modified", "date_modified", "last_modified", "lastmod")
_NAMES = {"people": "people", "person": "people", "projects": "projects", "project": "projects"}
_NO_RELATIONS = frozenset({"title", "aliases", "alias", "tags", "tag"})
GARDEN_KEYS = ("dg_home", "dg_permalink", "dg_publish")
_CLASS_NAME = re.compile(r"[\w-]+")

_WIKI_LINK = re.compile(WIKI_LINK)
_ITEM = re.compile(rf"(?:{WIKI_LINK}|[^,，\n])+")


def normalise(fields: Sequence[Field], path: VaultPath) -> tuple[Properties, list[Problem]]:
    """Return the properties and problems of fields. Later ones override, but tags add up."""
    values = _Values(fields)
    generated = next(iter(values.acts("generated")), None)
    note_type = "" if values.text("type") == UNTYPED else values.text("type")
    categories = values.items("category") + values.items("categories")
    permalink = values.text("permalink") or " ".join(values.texts("dg_permalink"))
    is_home = values.is_garden_home()
    properties = Properties(
        title=values.text("title"),
        description=values.text("description") or values.text("summary"),
        aliases=tuple(values.items("aliases") + values.items("alias")),
        tags=tuple(dict.fromkeys(tag for field in fields for tag in _tags(field) if tag)),
        categories=tuple(categories or filter(None, [note_type])),
        type=note_type,
        created=values.date(_CREATED, "created") or values.lenient_date("published"),
        updated=values.date(_UPDATED, "updated")
        or (generated and generated.at)
        or values.lenient_date("timestamp"),
        permalink="/" if is_home else permalink,
        redirect_from=values.texts("redirect_from")
        + ((permalink,) if is_home and permalink else ()),
        css_classes=values.css_classes(),
        flavor=values.flavor(),
        searchable=values.searchable(),
        unlisted=values.unlisted(),
        relations=tuple(
            r for key, field in values.by_key.items() for r in relations_in(key, field)
        ),
        generated=generated,
        verified=values.acts("verified"),
        status=values.text("status"),
        stale_after=values.date(("stale_after",)),
        data={field.key: field.typed for field in fields},
        in_obsidian={f.key: f.in_obsidian for f in fields if f.in_obsidian is not None},
        lines={key: field.line for key, field in values.by_key.items() if field.path == path},
    )
    return properties, values.problems


class _Values:
    """Typed access to fields. A value of the wrong shape is a problem, and reads as absent."""

    def __init__(self, fields: Sequence[Field]) -> None:
        self.by_key = {plain_key(field.key): field for field in fields}
        self.problems: list[Problem] = []

    def text(self, key: str) -> str:
        if not (field := self.by_key.get(key)):
            return ""
        if isinstance(field.written, dict):
            self._report(field, "is not text", "Put quotes around it")
        return " ".join(", ".join(texts_in(field.written)).split())

    def items(self, key: str) -> list[str]:
        return _items(self.by_key[key].written) if key in self.by_key else []

    def texts(self, key: str) -> tuple[str, ...]:
        """Like `items`, for values in which a comma separates nothing."""
        return tuple(texts_in(self.by_key[key].written)) if key in self.by_key else ()

    def date(self, keys: Sequence[str], part: str = "") -> Date | None:
        """Return the first date under these keys. Material's blog nests both under `date`."""
        nested = self.by_key.get("date")
        if nested and isinstance(nested.written, dict) and part in nested.written:
            return self._date(nested, nested.written[part])
        fields = (self.by_key[key] for key in keys if key in self.by_key)
        return next(filter(None, (self._date(field, field.written) for field in fields)), None)

    def lenient_date(self, key: str) -> Date | None:
        """Return the date under a key that often holds something else."""
        try:
            return read_date(str(self.by_key[key].written)) if key in self.by_key else None
        except ValueError:
            return None

    def acts(self, key: str) -> tuple[Act, ...]:
        if not (field := self.by_key.get(key)):
            return ()
        return tuple(
            Act(_text(entry, "by"), self._date(field, entry.get("at", "")))
            for entry in _entries(field.written)
            if isinstance(entry, dict)
        )

    def is_garden_home(self) -> bool:
        """Whether Digital Garden would make it the home page. Its export says so with a tag."""
        is_tagged = "dg_publish" in self.by_key and "gardenEntry" in self.texts("tags")
        return is_tagged or bool(TRUTHS.get(" ".join(self.texts("dg_home")).lower()))

    def css_classes(self) -> tuple[str, ...]:
        texts = self.texts("cssclasses") + self.texts("cssclass")
        plain = (text for text in texts if not re.search(r"[\[%<]", text))  # No link or comment.
        return tuple(dict.fromkeys(name for text in plain for name in _CLASS_NAME.findall(text)))

    def flavor(self) -> Flavor | None:
        name = self.text("flavor").lower()
        # Recipes have flavours too, so any other value is the note's own business.
        return next((flavor for flavor in Flavor if flavor == name), None)

    def searchable(self) -> bool:
        search = self.by_key["search"].typed if "search" in self.by_key else None
        return not (isinstance(search, dict) and search.get("exclude") in (True, "true"))

    def unlisted(self) -> bool:
        """Whether `unlisted` has any value but a no."""
        unlisted, listed, level = (
            " ".join(self.texts(key)).lower() for key in ("unlisted", "listed", "visibility")
        )
        says_so = "unlisted" in self.by_key and TRUTHS.get(unlisted, True)
        return says_so or TRUTHS.get(listed) is False or level == "unlisted"

    def _date(self, field: Field, written: Written) -> Date | None:
        if not (text := next(texts_in(written), "")):
            return None
        try:
            return read_date(text)
        except ValueError as cause:
            self._report(field, f"({text[:40]}) {cause}", "Write it as YYYY-MM-DD")
            return None

    def _report(self, field: Field, cause: str, remedy: str) -> None:
        cause = f"`{field.key}` {cause}, so it is ignored"
        self.problems.append(Problem(field.path, field.line, cause, remedy))


def plain_key(key: str) -> str:
    """Return a key in the form in which keys are compared."""
    return key.lower().replace("-", "_").replace(" ", "_")


def _entries(written: Written) -> list[Written]:
    return written if isinstance(written, list) and not _unquoted_link(written) else [written]


def _unquoted_link(written: Written) -> str:
    """Return the text of `[[Note]]`, which YAML reads as a list in a list."""
    match written:
        case [[str(), *_] as parts] if all(isinstance(part, str) for part in parts):
            return f"[[{', '.join(map(str, parts))}]]"
    return ""


def texts_in(written: Written) -> Iterator[str]:
    """Yield the strings of a value, or of its items."""
    if link := _unquoted_link(written):
        yield link
    elif isinstance(written, list):
        for item in written:
            yield from texts_in(item)
    elif isinstance(written, str) and written.strip():
        yield written.strip()


def _text(entry: dict[str, Written], key: str) -> str:
    return next(texts_in(entry.get(key, "")), "")


def _items(written: Written) -> list[str]:
    """Return the items of a list, or of a string split at its commas."""
    if isinstance(written, str):
        return [item.strip() for item in _ITEM.findall(written) if item.strip()]
    return list(texts_in(written))


def _tags(field: Field) -> list[str]:
    if field.key.lower() not in ("tags", "tag"):
        return []
    items = _items(field.written)
    if isinstance(field.written, str) and len(items) == 1:
        items = items[0].split()
    return ["/".join(filter(None, item.lstrip("#").strip().split("/"))) for item in items]


def relations_in(key: str, field: Field) -> Iterator[Relation]:
    """Yield the notes, files and addresses that a field names."""
    if key in _NAMES:
        yield from (Relation(_NAMES[key], name, field.line) for name in _items(field.written))
    elif key in ("links", "sources", "resource"):
        yield from filter(None, (_relation(key, e, field.line) for e in _entries(field.written)))
    elif key in COVERS:
        yield from (Relation(key, text, field.line) for text in texts_in(field.written))
    elif key not in _NO_RELATIONS:
        for text in texts_in(field.written):
            yield from (Relation(key, link, field.line) for link in _WIKI_LINK.findall(text))


def _relation(key: str, entry: Written, line: int) -> Relation | None:
    if not isinstance(entry, dict):
        entry = {"target": entry}
    target = _text(entry, "target") or _text(entry, "resource") or _text(entry, "url")
    if not target:
        return None
    return Relation(key, target, line, _text(entry, "relation"), _text(entry, "title"))
