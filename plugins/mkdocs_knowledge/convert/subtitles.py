"""Converts WebVTT and SubRip subtitles to what was said, with a paragraph for each turn."""

import re
from collections.abc import Iterator
from html import unescape
from itertools import groupby

from mkdocs_knowledge.convert.document import SourceDocument, decode_declared
from mkdocs_knowledge.convert.items import Item, SourceError
from mkdocs_knowledge.text import escaping

_CUE = re.compile(r"^((?:\d++:)?\d++):(\d\d)[.,]\d++ *-->.*\n((?:.++\n?)*+)", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[\w.-]++)? ([^<>]++)>")
_TAG = re.compile(r"</?(?:[bciuv]|font|lang|ruby|rt|\d[\d:.]++)(?:[ .][^<>]*+)?>|\{\\an\d\}")


def read(document: SourceDocument) -> Iterator[Item]:
    said = list(_lines(decode_declared(document.content, document.charset)))
    if not said:
        raise SourceError("it holds no subtitles", "Export it again")
    parts = []
    for (speaker, _), turn in groupby(said, key=lambda line: line[:2]):
        _, _, times, lines = zip(*turn, strict=True)
        name = f"**{escaping.phrase(speaker)}** " if speaker else ""
        parts.append(f"{name}{times[0]}{escaping.HARD_BREAK}{escaping.phrase(' '.join(lines))}")
    people = tuple(dict.fromkeys(speaker for speaker, *_ in said if speaker))
    text, encoding = escaping.blocks(*parts), document.guessed_encoding()
    yield Item(document.key, document.stem, text, people=people, encoding=encoding)


def _lines(text: str) -> Iterator[tuple[str, str, str, str]]:
    """Yield each line's speaker, minute, time and words. Rolling captions repeat the last line."""
    last = ("", "")
    for minute, second, cue in _CUE.findall(text):
        speaker = ""
        for line in cue.split("\n"):
            speaker = unescape(voice[1]).strip() if (voice := _VOICE.search(line)) else speaker
            if (words := unescape(_TAG.sub("", line)).strip()) and (speaker, words) != last:
                last = speaker, words
                yield speaker, minute, f"{minute}:{second}", words
