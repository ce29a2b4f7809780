"""Rewrites the paths and links in Obsidian's canvases and bases, and no other byte."""

import json
import re
from collections.abc import Callable, Iterator

from mkdocs_knowledge.commands.move.paths import Move
from mkdocs_knowledge.markup.links import WIKI_LINK, read_wiki_link
from mkdocs_knowledge.paths import VaultPath, fold, name_of, stem
from mkdocs_knowledge.text.edits import Edit, apply_edits
from mkdocs_knowledge.yamlio.editing import Scalar, scalars_in

_JSON_STRING = r'"(?:[^"\\]|\\.)*+"'
_JSON_MEMBER = re.compile(rf"({_JSON_STRING})(?:\s*+:\s*+({_JSON_STRING}))?")
_JSON_CHARACTER = re.compile(r"(?i:\\ud[89ab]..\\ud[c-f]..)|\\u....|\\.|.", re.DOTALL)
# A string in an expression of a base, after the words that say what it stands for.
_ARGUMENT = re.compile(
    r"(?:(?P<link>\b(?:link|file|image|hasLink|linksTo)\()|(?P<path>\binFolder\("
    r"|\bfile\.(?:path|folder)(?:\s*+[!=]=|\.(?:startsWith|contains)\())"
    r"|(?P<name>\bfile\.(?:base)?name\s*+[!=]=))?(?:(?<=\()file\.file,)?\s{0,9}"
    r"""(?P<quote>["'])(?P<text>(?:(?!(?P=quote))[^\\]|\\.)*+)(?P=quote)"""
    r"(?P<reversed>\s*+[!=]=\s*+file\.(?:path|folder)\b)?"
)
_WIKI_LINK = re.compile(WIKI_LINK)
_ENDS_PLAIN = re.compile(r"[,{}]|: | #")
_ESCAPE = re.compile(r"""\\(["'\\])""")


class CanvasRewriter:
    """Works out the edits that a move needs in a canvas or a base.

    `move` has paths as Obsidian does. `relink` gives the edits of a Markdown text.
    """

    def __init__(self, move: Move, relink: Callable[[str], list[Edit]]) -> None:
        self._move, self._relink = move, relink

    def edits(self, path: VaultPath, text: str) -> Iterator[Edit]:
        return self._in_base(text) if path.lower().endswith(".base") else self._in_canvas(text)

    def _in_canvas(self, text: str) -> Iterator[Edit]:
        for member in _JSON_MEMBER.finditer(text):
            if not member[2] or member[1] not in ('"file"', '"background"', '"text"'):
                continue
            try:
                value = json.loads(member[2])
            except ValueError:
                continue  # Obsidian cannot read it either.
            if member[1] == '"text"':
                edits = self._relink(value)
            else:
                edits = [Edit(0, len(value), new)] if (new := self._path(value)) != value else []
            if edits:
                yield _in_json(member[2], member.start(2), edits)

    def _in_base(self, text: str) -> Iterator[Edit]:
        for scalar in scalars_in(text):
            if {"filters", "formulas", "summaries"}.isdisjoint(scalar.keys):
                continue
            edits = list(self._in_expression(scalar))
            # A plain expression has brackets and commas, for which `rewritten` would quote it.
            if scalar.typed == scalar.value and not any(_ENDS_PLAIN.search(e.text) for e in edits):
                yield from (Edit(scalar.start + a, scalar.start + b, new) for a, b, new in edits)
            elif edits:
                yield scalar.rewritten(edits)

    def _in_expression(self, scalar: Scalar) -> Iterator[Edit]:
        for found in _ARGUMENT.finditer(scalar.value):
            old = new = _ESCAPE.sub(r"\1", found["text"])
            if _WIKI_LINK.search(old):
                new = _WIKI_LINK.sub(lambda link: self._link(link[0]), old)
            elif found["path"] or found["reversed"]:
                new = self._path(old)
            elif found["link"] and _WIKI_LINK.fullmatch(link := f"[[{old}]]"):
                new = self._link(link)[2:-2]
            elif found["name"]:
                new = self._name(old)
            if new != old:
                yield Edit(*found.span("text"), new.replace(found["quote"], f"\\{found['quote']}"))

    def _link(self, typed: str) -> str:
        """Return a wiki-link with its new target. It is only compared, so it gets no label."""
        new = apply_edits(typed, self._relink(typed))
        return new if "|" in typed or "|" not in new else f"{new.partition('|')[0]}]]"

    def _path(self, typed: str) -> str:
        path = typed.lstrip("/")
        old = path[: len(self._move.old)]
        if fold(old) != fold(self._move.old) or path[len(old) :][:1] not in ("", "/"):
            return typed
        return typed.replace(old, self._move.new, 1)

    def _name(self, typed: str) -> str:
        """Follow a renamed file, if a link by this name would."""
        for form in (name_of, stem):
            if typed == form(self._move.old):
                target = read_wiki_link(self._link(f"[[{typed}]]")).target
                return form(self._move.new) if target != typed else typed
        return typed


def _in_json(typed: str, start: int, edits: list[Edit]) -> Edit:
    """Return the edit of a JSON string that changes its value so, and keeps its other escapes."""
    offsets = [character.start() for character in _JSON_CHARACTER.finditer(typed, 1)]
    placed = (
        Edit(
            offsets[edit.start], offsets[edit.end], json.dumps(edit.text, ensure_ascii=False)[1:-1]
        )
        for edit in edits
    )
    return Edit(start, start + len(typed), apply_edits(typed, placed))
