"""Finds a note's template, and fills in Obsidian's `{{title}}`, `{{date}}` and `{{time}}`."""

import json
import re
import secrets
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path

from mkdocs_knowledge.paths import fold, is_note, stem
from mkdocs_knowledge.text.edits import Edit, apply_edits
from mkdocs_knowledge.text.encoding import decode
from mkdocs_knowledge.text.escaping import as_markdown
from mkdocs_knowledge.vault.frontmatter.editing import head_scalars
from mkdocs_knowledge.yamlio.editing import Scalar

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


class Templates:
    def __init__(self, roots: Sequence[Path]) -> None:
        """`roots` may hold templates and Obsidian's settings. The nearest comes first."""
        self._roots = roots
        self._settings = next(filter(None, map(_obsidian_settings, roots)), {})

    def find(self, name: str) -> Path | None:
        files = (file for folder in self._folders() for file in sorted(folder.iterdir()))
        notes = (file for file in files if is_note(file.name) and file.is_file())
        return next((file for file in notes if fold(stem(file.name)) == fold(stem(name))), None)

    def filled(self, template: Path, title: str, now: datetime) -> str:
        """A title is text: it cannot open a comment in the body, or add a key to the head."""
        token, values = f"x{secrets.token_hex(8)}x", []

        def stand_in(placeholder: re.Match[str]) -> str:
            values.append(self._value(placeholder, title, now))
            return f"{token}{len(values) - 1}x"

        text = _PLACEHOLDER.sub(stand_in, decode(template.read_bytes()))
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
        return _format(now, (placeholder[2] or "").strip() or usual)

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


def _format(moment: datetime, pattern: str) -> str:
    is_teen = moment.day in (11, 12, 13)
    ordinal = "th" if is_teen else {1: "st", 2: "nd", 3: "rd"}.get(moment.day % 10, "th")
    more = (moment.hour % 12 or 12, ordinal, f"{moment:%p}".lower())
    return _PART.sub(
        lambda part: _PARTS[part[0]].format(moment, *more) if part[1] is None else part[1], pattern
    )
