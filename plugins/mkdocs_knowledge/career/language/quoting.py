"""Tells whether words are quoted from a source, whatever their case, spacing and punctuation."""

import re
import unicodedata
from collections.abc import Iterable
from itertools import accumulate

_WORD = re.compile(r"\d+(?:[.,]\d+)*|[^\W\d_]+[+#]*|[%$€£¥]")
_BREAK = "|"


def plain_words(text: str) -> list[str]:
    """Return the words and numbers of a text in lower case. `C++` and `1.5` stay whole."""
    return _WORD.findall(unicodedata.normalize("NFKC", text).casefold())


class QuotableText:
    """Texts that can be quoted. A quotation lies within one of them."""

    def __init__(self, texts: Iterable[str]) -> None:
        words = [word for text in texts for word in (*plain_words(text), _BREAK)]
        # Without spaces, since a PDF may break a word or run two together.
        self._letters = "".join(words)
        self._edges = set(accumulate(map(len, words), initial=0))

    def __contains__(self, quotation: str) -> bool:
        letters = "".join(plain_words(quotation))
        start = self._letters.find(letters) if letters else -1
        while start >= 0 and not {start, start + len(letters)} <= self._edges:
            start = self._letters.find(letters, start + 1)
        return start >= 0
