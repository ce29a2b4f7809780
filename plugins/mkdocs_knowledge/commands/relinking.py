"""Rewrites the links of one file so that a move changes the meaning of none."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from html import escape
from urllib.parse import unquote

from mkdocs_knowledge.commands.ambiguity import Ambiguity
from mkdocs_knowledge.commands.links import Lines, Link, Shape, links_in
from mkdocs_knowledge.commands.meaning import Meaning, meanings_of, path_of
from mkdocs_knowledge.commands.spelling import Change, spellings
from mkdocs_knowledge.commands.state import State
from mkdocs_knowledge.extensions import (
    reader_of,
)
from mkdocs_knowledge.markup.document import Reference, Role
from mkdocs_knowledge.markup.links import default_label, read_wiki_link
from mkdocs_knowledge.markup.rewriting import retarget_address, retarget_wiki_link, with_label
from mkdocs_knowledge.markup.spans import LinkForm, find_links
from mkdocs_knowledge.paths import VaultPath, fold, folder_of, name_of, stem
from mkdocs_knowledge.problems import Problem, ProblemKind
from mkdocs_knowledge.text.edits import Edit
from mkdocs_knowledge.text.escaping import as_markdown
from mkdocs_knowledge.vault.frontmatter.scalars import Scalar, head_scalars
from mkdocs_knowledge.vault.privacy.traces import trace_of

_HEADING = re.compile(r"[ \t>]*+#{1,6}[ \t]")
_UNDERLINE = re.compile(r"[ >]*+(?:=++|-++)[ \t]*+$", re.MULTILINE)
_TABLE_ROW = re.compile(r"[ \t>]*+\|")
_LABEL_PARTS = re.compile(r" > |#")
_TAG = re.compile(r"<[^<>]*+>")
_NEEDS_BRACKETS = re.compile(r"[,，%#?:]")


class Relinking:
    """`sources` are the notes that show the file's links: itself, or those below its defaults."""

    def __init__(
        self,
        path: VaultPath,
        text: str,
        sources: Sequence[VaultPath],
        states: tuple[State, State],
        ambiguity: Ambiguity,
    ) -> None:
        self._path, self._text, self._sources = path, text, sources
        (self._before, self._after), self._ambiguity = states, ambiguity
        self._new_path = self._after.move.of(path)
        self.count = 0
        """How many links are rewritten."""
        self.lost: list[Problem] = []
        """The links that no spelling can keep."""
        self.private_addresses: set[str] = set()
        """The new addresses in a published note that the site must not show."""

    def is_needed(self) -> bool:
        """Whether any link changes or is lost. It stops at the first that changes."""
        return any(True for _ in self.edits()) or bool(self.lost)

    def edits(self) -> Iterator[Edit]:
        in_scalars: dict[Scalar, list[Edit]] = defaultdict(list)
        for link in links_in(self._path, self._text, comments=True):
            if link.borrowed or not link.reference.target:
                continue
            typed = self._retyped(link)
            if link.shape is Shape.WIKI and self._new_label(link.reference, _label_of(link.typed)):
                typed = typed.partition("|")[0].removesuffix("\\") + "]]"
            if typed == link.typed:
                continue
            self.count += 1
            edit = Edit(link.start, link.start + len(link.typed), typed)
            if link.scalar:
                in_scalars[link.scalar].append(edit)
            else:
                yield edit
        if self._before.renamed_secrets and not reader_of(self._path):
            scalars, start = head_scalars(self._text)
            yield from self._relabelled(self._text[start:], start)
            for scalar in scalars:
                for edit in self._relabelled(scalar.value, 0):
                    in_scalars[scalar].append(edit)
        yield from (scalar.rewritten(edits) for scalar, edits in in_scalars.items())

    def _relabelled(self, text: str, offset: int) -> Iterator[Edit]:
        """Give Markdown and HTML links the new name of a secret file for a label."""
        for source in find_links(text):
            if not source.reference or len(source.markup) < 2:
                continue
            (_, start), (closing, end) = source.markup[:2]
            if name := self._new_label(source.reference, words := text[start:closing]):
                name = escape(name) if source.form is LinkForm.HTML else as_markdown(name)
                if source.form is LinkForm.NAMED and text[closing:end] in ("]", "][]"):
                    yield Edit(offset + start, offset + end, f"{name}][{words}]")
                else:
                    yield Edit(offset + start, offset + closing, name)

    def _new_label(self, reference: Reference, words: str) -> str | None:
        """Return a secret file's new name if a label is its old one, which would then show."""
        before = self._before
        if not (words and before.renamed_secrets):
            return None
        target = before.resolve(reference, before.source(self._sources[0]), public=False)
        if not target or (old := path_of(target, self._after).old) not in before.renamed_secrets:
            return None
        plain = unquote(_TAG.sub("", words))
        parts = map(trace_of, (plain, name_of(plain), *_LABEL_PARTS.split(plain)))
        names = {trace_of(name) for name in (old, name_of(old), stem(old), default_label(old, ""))}
        return None if names.isdisjoint(parts) else before.renamed_secrets[VaultPath(old)]

    def _retyped(self, link: Link) -> str:
        meanings = meanings_of(link.reference, self._sources, self._before, self._after)
        for name in self._names(link.reference, meanings):
            is_same = name == link.reference.target
            spelt = (link.typed, link.reference) if is_same else self._spelt(link, name, meanings)
            if not spelt or (not is_same and self._ambiguity.rivals(spelt[1], self._new_path)):
                continue
            if all(meaning.is_kept_by(spelt[1], self._after) for meaning in meanings):
                if not is_same and link.shape is Shape.ADDRESS and _is_secret(meanings):
                    self.private_addresses.add(name)
                return spelt[0]
        if any(meaning.target for meaning in meanings) and not link.commented:
            self.lost.append(self._problem(link, meanings))
        return link.typed

    def _names(self, reference: Reference, meanings: Sequence[Meaning]) -> Iterator[str]:
        folder = Change(folder_of(self._path), folder_of(self._new_path))
        targets = (meaning.target for meaning in meanings if meaning.target)
        for path in dict.fromkeys(path_of(target, self._after) for target in targets):
            yield from filter(None, spellings(reference, folder, path))
        yield reference.target

    def _spelt(
        self, link: Link, name: str, meanings: Sequence[Meaning]
    ) -> tuple[str, Reference] | None:
        """The link with another name, as it is typed and as it is read."""
        is_secret = _is_secret(meanings)
        is_plain = link.shape is Shape.BARE and not (is_secret or _NEEDS_BRACKETS.search(name))
        if link.shape is Shape.ADDRESS or is_plain:
            spaces = link.scalar is not None or self._text[link.start - 1] == "<"
            typed = retarget_address(link.typed, name, spaces=spaces)
            if is_plain and link.reference.wiki:
                typed = name + (f"#{link.reference.fragment}" if link.reference.fragment else "")
            return typed, replace(link.reference, target=name)
        fragment = link.reference.fragment
        old = link.typed if link.shape is Shape.WIKI else f"[[_{'#' * bool(fragment)}{fragment}]]"
        if not (new := retarget_wiki_link(old, name)):
            return None
        words = default_label(link.reference.target, fragment)
        changes = link.reference.role is Role.LINK and words != default_label(name, fragment)
        paths = (path_of(meaning.target, self._after).old for meaning in meanings if meaning.target)
        # A label would show the name, at the latest once its note is shared.
        is_hidden = not self._before.secrets.isdisjoint(paths)
        if changes and not is_hidden and (is_secret or self._keeps_its_words(link, meanings)):
            new = with_label(new, words, in_table=self._line_is(_TABLE_ROW, link))
        return new, read_wiki_link(new)

    def _keeps_its_words(self, link: Link, meanings: Sequence[Meaning]) -> bool:
        """A link that shows a file's name shows the new one, unless an anchor is made of it."""
        if link.scalar:
            return False  # The page shows the target's title there.
        if self._line_is(_HEADING, link) or self._line_is(_UNDERLINE, link, below=1):
            return True
        paths = (path_of(meaning.target, self._after) for meaning in meanings if meaning.target)
        names = ((default_label(old, ""), default_label(new, "")) for old, new in paths)
        shown = fold(default_label(link.reference.target, ""))
        return not any(shown == fold(old) and old != new for old, new in names)

    def _line_is(self, pattern: re.Pattern[str], link: Link, below: int = 0) -> bool:
        index = self._lines.place(link.position)[0] - 1 + below
        starts = self._lines.starts
        return index < len(starts) and bool(pattern.match(self._text, starts[index]))

    def _problem(self, link: Link, meanings: Sequence[Meaning]) -> Problem:
        paths = {path_of(meaning.target, self._after) for meaning in meanings if meaning.target}
        if len(paths) > 1:
            cause = f"`{link.reference.target}` means several files, and cannot go on doing so"
            remedy = "Write more of its path first"
        else:
            cause = f"no link of this kind can reach `{min(paths).new}` from here"
            remedy = "Choose a name without any of # | [ ] %%, or change the link first"
        line, column = self._lines.place(link.position)
        return Problem(self._path, line, cause, remedy, ProblemKind.LINK, column=column)

    @cached_property
    def _lines(self) -> Lines:
        return Lines(self._text)


def _label_of(wiki_link: str) -> str:
    return wiki_link[:-2].partition("|")[2].strip()


def _is_secret(meanings: Sequence[Meaning]) -> bool:
    """Whether a published note has the link, and its target is not published."""
    return any(meaning.public and not meaning.target for meaning in meanings)
