"""The last line of defence: private text in what other code has added to the site.

Our own stages cannot leak, because they never get a private note. A hook, a plugin or a template
can open any file, so what those add is compared with the withheld notes.
"""

import gzip
import re
from collections.abc import Iterable, Iterator, Sequence
from html import unescape
from pathlib import Path
from urllib.parse import unquote

from mkdocs_knowledge.project.config import strings_in
from mkdocs_knowledge.vault.notes import Note
from mkdocs_knowledge.vault.paths import VaultPath, stem
from mkdocs_knowledge.vault.problems import Kind, Problem

RUN = 6
"""So many words in a row are distinctive."""
_SHORT_LINE_WORDS, _SHORT_LINE_LETTERS, _WORD_LETTERS = 3, 16, 12

_WORD = re.compile(r"[\u3040-\u30ff\u3400-\u9fff]|[^\W_\u3040-\u30ff\u3400-\u9fff]+")
_TAG = re.compile(r"<[^<>]*>")
_BLOCK_TAG = re.compile(r"</?(?:div|h[1-6]|li|nav|p|t[dh])\b[^<>]*>")
_JSON_ESCAPE = re.compile(r"\\u([0-9a-fA-F]{4})|\\[nt]")
_ADDRESS = re.compile(r"\b\w++://\S+")
_CODE_WORD = re.compile(r"(?=\D*\d)\d*\D")
_LARGEST_FILE = 50_000_000

Phrase = tuple[str, ...]


class Additions:
    """The text that did not come from us. Pages share most of theirs, so it is kept by line."""

    def __init__(self) -> None:
        self._lines: dict[str, str] = {}

    def add(self, text: str, place: str) -> None:
        new = [line for line in text.split("\n") if line not in self._lines]
        if new:
            self._lines |= dict.fromkeys(new, place)

    def add_file(self, file: Path, place: str) -> None:
        opener = gzip.open if file.suffix == ".gz" else open
        try:
            with opener(file, "rb") as stream:
                data = stream.read(_LARGEST_FILE)
        except (OSError, EOFError):
            return
        self.add(f"{place}\n{data.replace(bytes(1), b'').decode(errors='ignore')}", place)

    def by_place(self) -> Iterator[tuple[str, str]]:
        texts: dict[str, list[str]] = {}
        for line, place in self._lines.items():
            texts.setdefault(place, []).append(line)
        return ((place, "\n".join(lines)) for place, lines in texts.items())


def find_leaks(
    additions: Additions, private: Iterable[Note], public: Iterable[str]
) -> list[Problem]:
    """`public` is read only as far as it is needed to explain what was found."""
    owners = {phrase: note.path for note in private for phrase in _distinctive(note)}
    wanted = set(owners)
    found = {p: place for place, text in additions.by_place() for p in _phrases_in(text, wanted)}
    unexplained, texts = set(found), iter(public)
    while unexplained and (text := next(texts, None)) is not None:
        unexplained -= _phrases_in(text, unexplained)
    places = {owners[phrase]: found[phrase] for phrase in sorted(unexplained)}
    return [_problem(path, place) for path, place in sorted(places.items())]


def _problem(path: VaultPath, place: str) -> Problem:
    cause = "a plugin, hook, script or template has put text of this private note into the site"
    return Problem(path, 1, cause, "Stop it from reading the note", Kind.WITHHELD, f"in {place}")


def _distinctive(note: Note) -> Iterator[Phrase]:
    """Runs of words, whole short lines, and single words that no language has by chance."""
    names = [stem(note.path), *strings_in(note.properties.data)]
    for line in (*names, *note.body.split("\n")):
        words = _words(_ADDRESS.sub(" ", _TAG.sub(" ", line)))
        letters = sum(map(len, words))
        if len(words) >= RUN:
            yield from (run for run in _runs(words, RUN) if not "".join(run).isdigit())
        elif len(words) >= _SHORT_LINE_WORDS and letters >= _SHORT_LINE_LETTERS:
            yield tuple(words)
        stands_alone = line.strip().lower() in words and line not in names
        for word in words:
            if len(word) >= _WORD_LETTERS and (stands_alone or _CODE_WORD.match(word)):
                yield (word,)


def _phrases_in(text: str, wanted: set[Phrase]) -> set[Phrase]:
    text = _JSON_ESCAPE.sub(lambda code: chr(int(code[1] or "20", 16)), text)
    text = unescape(unquote(text))
    found: set[Phrase] = set()
    # With the attributes, and across inline tags. Neighbours in a list make no sentence.
    for reading in {text, _TAG.sub(" ", _BLOCK_TAG.sub(" 0break0 ", text))}:
        words = _words(reading)
        for length in (1, *range(_SHORT_LINE_WORDS, RUN + 1)):
            found |= wanted.intersection(_runs(words, length))
    return found


def _words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def _runs(words: Sequence[str], length: int) -> Iterator[Phrase]:
    return zip(*(words[start:] for start in range(length)), strict=False)
