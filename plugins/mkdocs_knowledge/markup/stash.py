"""Hides parts of a note from the Markdown engine behind tokens, and puts them back."""

import re
from html import escape
from itertools import count
from typing import NamedTuple

_WORD = re.compile(r"kw\d{1,9}x")


class _Hidden(NamedTuple):
    source: str
    html: str | None
    """None for what only our own rules must not see: the engine gets it back."""
    label: str
    is_link: bool


class Stash:
    """A token is a word between semicolons. No engine touches it, and emphasis around it
    behaves as it does around the brackets that it replaces."""

    def __init__(self, text: str) -> None:
        self._word = _unused_word(text)
        self._token = re.compile(rf";{self._word}(\d+)x;?")
        self._has_shields = False
        self._hidden: list[_Hidden] = []

    def shield(self, source: str) -> str:
        """Hide text until `unshield`."""
        self._has_shields = True
        return self._add(_Hidden(source, None, source.strip("`"), is_link=False))

    def replace(self, source: str, html: str, label: str = "", *, is_link: bool = False) -> str:
        """Hide text until `expand`, which puts this HTML in its place."""
        return self._add(_Hidden(source, html, label, is_link))

    def unshield(self, text: str) -> str:
        def restored(token: re.Match[str]) -> str:
            hidden = self._get(token[1])
            return hidden.source if hidden.html is None else token[0]

        return self._token.sub(restored, text) if self._has_shields else text

    def source(self, text: str) -> str:
        """The text as it was typed."""
        if self._word not in text:
            return text
        return self._token.sub(lambda token: self._get(token[1]).source, text)

    def plain(self, text: str) -> str:
        """The text as a reader would see it."""
        return self._token.sub(lambda token: self._get(token[1]).label, text)

    def expand(self, html: str) -> str:
        """The engine has the last word on what is code: there, a token becomes its source again."""
        if not self._hidden:
            return html
        # An engine may take a semicolon for the end of a character reference.
        pieces = re.split(rf"{self._word}(\d+)x;?", html)
        in_code = in_link = in_tag = False
        for index in range(1, len(pieces), 2):
            before = pieces[index - 1] = pieces[index - 1].removesuffix(";")
            hidden = self._get(pieces[index])
            in_code = _is_open(before, "<code", "</code>", in_code)
            in_link = _is_open(before, "<a ", "</a>", in_link)
            in_tag = _is_open(before, "<", ">", in_tag)
            if in_code or hidden.html is None:
                pieces[index] = escape(hidden.source)
            elif in_tag or (in_link and hidden.is_link):
                pieces[index] = escape(hidden.label)
            else:
                pieces[index] = hidden.html
        return "".join(pieces)

    def _add(self, hidden: _Hidden) -> str:
        self._hidden.append(hidden)
        return f";{self._word}{len(self._hidden) - 1}x;"

    def _get(self, number: str) -> _Hidden:
        # A note can spell a token with character references, which the engine then decodes.
        known = len(number) < 10 and int(number) < len(self._hidden)
        return self._hidden[int(number)] if known else _Hidden("", "", "", is_link=False)


def _unused_word(text: str) -> str:
    taken = set(_WORD.findall(text))
    return next(word for number in count() if (word := f"kw{number}x") not in taken)


def _is_open(html: str, opening: str, closing: str, was_open: bool) -> bool:
    opened, closed = html.rfind(opening), html.rfind(closing)
    return was_open if opened == closed else opened > closed
