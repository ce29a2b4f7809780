"""Untrusted words as file names, tags and one-line values."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import count
from urllib.parse import quote, urlsplit

from mkdocs_knowledge.paths import DEVICE, INDEX_STEMS, NOTE_SUFFIXES

_LONGEST_SLUG = 60  # In characters of up to four bytes, and a name may have 255.
_LONGEST_LINE = 300
_GERMAN = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_SUFFIX = re.compile(r"\.[a-z0-9]{1,8}$")
# A browser would run these, and a build would read those as notes or as settings.
_ACTIVE_SUFFIX = re.compile(r"\.(?:\w*html?|xht|mht|svgz?|xml|xslt?|rdf|rss|atom|[mc]?js|ya?ml)")
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_OPENS_MARKUP = re.compile(r"(?<=\[)(?=\[)|(?<=%)(?=%)|(?<=\])(?=\()|(?<=<)(?=[!%])")
_NOT_IN_A_LINK = re.compile(r"[\[\]|#^%<`$\n]")
_NOT_IN_A_TAG = re.compile(r"[^\w/-]+")


def slug(words: str, *, only_ascii: bool = False) -> str:
    """Lower case, with hyphens between the words. Empty if there are none."""
    lower = unicodedata.normalize("NFKC", words).lower().translate(_GERMAN)
    plain = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", lower)))
    kept = "".join(
        c if unicodedata.category(c)[0] in "LMN" and (c.isascii() or not only_ascii) else " "
        for c in plain[: _LONGEST_SLUG * 10]
    )
    return "-".join(kept.split())[:_LONGEST_SLUG].rstrip("-")


def file_stem(words: str) -> str:
    name = slug(words) or "untitled"
    return f"{name}-note" if name in INDEX_STEMS or DEVICE.match(name) else name


def capture_stem(title: str, moment: datetime) -> str:
    return f"{moment:%Y-%m-%d-%H-%M}-{slug(title, only_ascii=True) or 'note'}"


def inert_name(name: str) -> str:
    """A file name that stays in its folder, and under which nothing is run or read as a note."""
    name = re.split(r"[/\\]", name)[-1].lower()
    suffix = found[0] if (found := _SUFFIX.search(name)) else ""
    is_active = suffix in NOTE_SUFFIXES or _ACTIVE_SUFFIX.fullmatch(suffix)
    return file_stem(name.removesuffix(suffix)) + suffix + (".txt" if is_active else "")


def numbered(stem: str, suffix: str) -> Iterator[str]:
    """`stem.md`, `stem-2.md` and so on."""
    yield stem + suffix
    yield from (f"{stem}-{number}{suffix}" for number in count(2))


def link_target(path: str) -> str:
    """What a wiki-link calls a note. Empty if its path holds what would end the link."""
    return "" if _NOT_IN_A_LINK.search(path) else path.rpartition(".")[0]


def printable(text: str) -> str:
    return _CONTROL.sub("", text)


def one_line(text: str) -> str:
    """A property's value, in which nothing reads as a link or a comment."""
    line = _OPENS_MARKUP.sub(" ", " ".join(printable(text).split()))
    return line if len(line) <= _LONGEST_LINE else f"{line[: _LONGEST_LINE - 1]}…"


def as_tags(names: Iterable[str]) -> list[str]:
    """Without spaces and symbols, and each once whatever its case."""
    tags: dict[str, str] = {}
    for name in names:
        if tag := _NOT_IN_A_TAG.sub("-", name)[:_LONGEST_SLUG].strip("-/"):
            tags.setdefault(tag.lower(), tag)
    return list(tags.values())


def is_url(text: str) -> bool:
    try:
        parts = urlsplit(text)
        is_web = parts.scheme in ("http", "https") and bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    return is_web and not re.search(r"\s", text) and printable(text) == text


def inert_url(url: str) -> str:
    """The same address, without a password or a character that could end it or open markup."""
    url = re.sub(r"(?<=://)[^/?#]*@", "", printable(url), count=1) if is_url(url) else url
    url = re.sub(r"%(?![0-9A-Fa-f]{2})", "%25", printable(url))
    host = found[0] if (found := re.match(r"https?://\[[\da-fA-F:]+\]", url)) else ""
    return host + quote(url.removeprefix(host), safe="%/:?#@!&'*+,;=~")
