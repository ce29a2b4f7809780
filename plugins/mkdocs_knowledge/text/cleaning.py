"""Cleans untrusted text for use as a one-line value, a tag or a URL."""

import re
from collections.abc import Iterable
from urllib.parse import quote, urlsplit

_LONGEST_LINE = 300
_LONGEST_TAG = 60
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_OPENS_MARKUP = re.compile(r"(?<=\[)(?=\[)|(?<=%)(?=%)|(?<=\])(?=\()|(?<=<)(?=[!%])")
_NOT_IN_A_TAG = re.compile(r"[^\w/-]+")


def printable(text: str) -> str:
    """Remove control characters, direction overrides and lone surrogates."""
    return _CONTROL.sub("", text)


def one_line(text: str) -> str:
    """Return text as a short, single line in which nothing reads as a link or a comment."""
    line = _OPENS_MARKUP.sub(" ", " ".join(printable(text).split()))
    return line if len(line) <= _LONGEST_LINE else f"{line[: _LONGEST_LINE - 1]}…"


def as_tags(names: Iterable[str]) -> list[str]:
    """Return names as tags: without spaces and symbols, and each once whatever its case."""
    tags: dict[str, str] = {}
    for name in names:
        if tag := _NOT_IN_A_TAG.sub("-", name)[:_LONGEST_TAG].strip("-/"):
            tags.setdefault(tag.lower(), tag)
    return list(tags.values())


def is_url(text: str) -> bool:
    """Whether text is one http or https URL."""
    try:
        parts = urlsplit(text)
        is_web = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return is_web and not re.search(r"\s", text) and printable(text) == text


def inert_url(url: str) -> str:
    """Return a URL without a password, or a character that could end it or open markup."""
    url = re.sub(r"(?<=://)[^/?#]*@", "", printable(url), count=1) if is_url(url) else url
    url = re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", printable(url))
    host = found[0] if (found := re.match(r"https?://\[[\da-fA-F:]+\]", url)) else ""
    return host + quote(url.removeprefix(host), safe="%/:?#@!&'*+,;=~")
