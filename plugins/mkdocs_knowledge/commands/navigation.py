"""Follows a move in the `nav` of `mkdocs.yml`."""

from collections.abc import Iterator
from pathlib import Path

from mkdocs_knowledge.commands.links import Lines
from mkdocs_knowledge.commands.move import Move
from mkdocs_knowledge.project.config import read_config_file, strings_in
from mkdocs_knowledge.text.edits import Edit
from mkdocs_knowledge.text.encoding import decode, edit_bytes
from mkdocs_knowledge.vault.frontmatter.scalars import scalars_in
from mkdocs_knowledge.wiki.nav import nav_path


class Navigation:
    def __init__(self, settings: Path, move: Move) -> None:
        self._file, self._move = settings, move
        self.before = settings.read_bytes()
        self._text = decode(self.before)
        scalars = scalars_in(self._text)
        self._naming = [s for s in scalars if self._moved(s.value) != s.value]
        self._entries = list(strings_in(read_config_file(settings).get("nav")))

    @property
    def entries(self) -> list[str]:
        """As they are afterwards."""
        return list(map(self._moved, self._entries))

    @property
    def after(self) -> bytes:
        entries = (scalar for scalar in self._naming if scalar.keys[0] == "nav")
        edits = [s.rewritten([Edit(0, len(s.value), self._moved(s.value))]) for s in entries]
        return edit_bytes(self.before, edits) if edits else self.before

    def warnings(self) -> Iterator[str]:
        """Other settings have their own syntax, and an inherited file may be another site's too."""
        lines = Lines(self._text)
        for scalar in self._naming:
            if scalar.keys[0] not in ("nav", "docs_dir", "site_name"):
                place = f"{self._file.name}:{lines.place(scalar.start)[0]}"
                yield f"{place}: `{scalar.keys[0]}` still names `{scalar.value}`."
        if self.entries != self._entries and self.after == self.before:
            yield f"The `nav` that {self._file.name} inherits still names {self._move.old}."

    def _moved(self, entry: str) -> str:
        path = nav_path(entry)
        if self._move.covers(path):
            return entry.replace(path, self._move.of(path), 1)
        if self._move.covers(f"{path}.md"):
            return entry.replace(path, self._move.of(f"{path}.md").removesuffix(".md"), 1)
        return entry
