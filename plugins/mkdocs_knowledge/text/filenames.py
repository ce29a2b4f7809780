"""Slugs and safe file names, made from titles and other untrusted text."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import datetime
from itertools import count

from mkdocs_knowledge.paths import DEVICE, INDEX_STEMS, NOTE_SUFFIXES

_LONGEST_SLUG = 60  # In characters of up to four bytes, and a name may have 255.
_GERMAN = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ß": "ss"})
_ACCENT = re.compile(r"(?<=[a-z])[\u0300-\u036f]+")
_SUFFIX = re.compile(r"\.[a-z0-9]{1,8}$")
# A browser would run these, and a build would read those as notes or as settings.
_ACTIVE_SUFFIX = re.compile(r"\.(?:\w*html?|xht|mht|svgz?|xml|xslt?|rdf|rss|atom|[mc]?js|ya?ml)")
_NOT_IN_A_LINK = re.compile(r"[\[\]|#^%<`$\n]")


def slug(words: str, *, only_ascii: bool = False) -> str:
    """Return the words in lower case with hyphens between them, or nothing if there are none."""
    lower = unicodedata.normalize("NFKC", words).lower().translate(_GERMAN)
    plain = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", lower)))
    kept = "".join(
        c if unicodedata.category(c)[0] in "LMN" and (c.isascii() or not only_ascii) else " "
        for c in plain[: _LONGEST_SLUG * 10]
    )
    return "-".join(kept.split())[:_LONGEST_SLUG].rstrip("-")


def file_stem(words: str) -> str:
    """Return a slug that is not empty, and is the name of no index page and no device."""
    name = slug(words) or "untitled"
    return f"{name}-note" if name in INDEX_STEMS or DEVICE.match(name) else name


def capture_stem(title: str, moment: datetime) -> str:
    """Return the time and an ASCII slug, as a captured note is named."""
    return f"{moment:%Y-%m-%d-%H-%M}-{slug(title, only_ascii=True) or 'note'}"


def inert_name(name: str) -> str:
    """Return a file name that stays in its folder, and is neither run nor read as a note."""
    name = re.split(r"[/\\]", name)[-1].lower()
    suffix = found[0] if (found := _SUFFIX.search(name)) else ""
    is_active = suffix in NOTE_SUFFIXES or _ACTIVE_SUFFIX.fullmatch(suffix)
    return file_stem(name.removesuffix(suffix)) + suffix + (".txt" if is_active else "")


def numbered(stem: str, suffix: str) -> Iterator[str]:
    """Yield `stem.md`, `stem-2.md` and so on."""
    yield stem + suffix
    yield from (f"{stem}-{number}{suffix}" for number in count(2))


def link_target(path: str) -> str:
    """Return a note's path as a wiki-link's target, or nothing if it would end the link."""
    return "" if _NOT_IN_A_LINK.search(path) else path.rpartition(".")[0]
