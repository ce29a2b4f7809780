"""Parses a wiki-link or an address into a reference: its target, fragment, label and size."""

import re
from functools import lru_cache
from html import escape
from urllib.parse import unquote

from mkdocs_knowledge.markup.comments import strip_comments
from mkdocs_knowledge.markup.document import Reference, References, Role
from mkdocs_knowledge.paths import is_index, stem, suffix

# `[[1]](https://…)` is a Markdown link whose text has brackets.
WIKI_LINK = (
    r"\[\[(?!\[)(?=[^\S\n]*+[^\s|\]])(?:[^\[\]\n]|\[[^\[\]\n]*+\])++\]\]"
    r"(?!\((?:\w+:|[#/.]|[^\s()]+\.md\b)[^\s()]*\))"
)
IMAGES = frozenset({"apng", "avif", "bmp", "gif", "ico", "jpeg", "jpg", "png", "svg", "webp"})
AUDIO = frozenset({"3gp", "aac", "flac", "m4a", "mp3", "oga", "ogg", "opus", "wav"})
VIDEO = frozenset({"m4v", "mkv", "mov", "mp4", "ogv", "webm"})
USELESS_WITHOUT_FILE = frozenset({"img", "source", "track", "link", "embed"})
"""These elements are left out with the file that they name."""

_ANY_LINK = re.compile(rf"!?({WIKI_LINK})|!?\[([^\[\]\n]*+)\]\([^()\n]*+\)")
_EXTERNAL = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:(?! |%20)|//")  # `Re: plans.md` is a name.
_SIZE = re.compile(r"(\d{1,4})(?:x(\d{1,4}))?(?:px)?")


@lru_cache(maxsize=4096)
def read_wiki_link(typed: str) -> Reference:
    """Read `[[target#fragment|label]]`, or the same with `!` in front."""
    role = Role.EMBED if typed.startswith("!") else Role.LINK
    address, _, label = typed.lstrip("!")[2:-2].replace("\\|", "|").partition("|")
    target, _, fragment = map(str.strip, address.partition("#"))
    target = target.replace("\\", "/")
    if target and address.rstrip().endswith("#") and not fragment:
        target += "#"  # `[[C#]]`
    if role is Role.LINK:
        label = label.strip() or default_label(target, fragment)
        return Reference(role, target, fragment, label=label)
    label, width, height = split_size(label)
    return Reference(role, target, fragment, label=label, width=width, height=height)


def read_address(address: str, role: Role) -> Reference:
    """Read the `href` or `src` of a Markdown link or an HTML element."""
    location, _, fragment = address.strip().partition("#")
    path, _, query = location.partition("?")
    target = unquote(path).replace("\\", "/")
    return Reference(role, target, unquote(fragment), query, wiki=False)


def is_external(address: str) -> bool:
    return bool(_EXTERNAL.match(address.strip()))


def split_size(label: str) -> tuple[str, str, str]:
    """Split `A boat|120x80` into its text, width and height."""
    parts = label.split("|")
    for index in reversed(range(len(parts))):
        if size := _SIZE.fullmatch(parts[index].strip()):
            return "|".join(parts[:index] + parts[index + 1 :]).strip(), size[1], size[2] or ""
    return label.strip(), "", ""


def default_label(target: str, fragment: str) -> str:
    """Return the words of a wiki-link without a label. They do not depend on what exists."""
    *folders, name = target.rstrip("/").split("/")
    if is_index(name) and folders and folders[-1].strip("."):
        name = folders[-1]
    headings = [part.strip() for part in fragment.split("#") if not part.startswith("^")]
    return " > ".join(filter(None, [stem(name), *headings])) or fragment.lstrip("^") or target


def plain_text(value: str) -> str:
    """Return a property's value without comments, and with its links reduced to their labels."""
    text = strip_comments(value).text
    if "[" in text:
        text = _ANY_LINK.sub(
            lambda link: read_wiki_link(link[1]).label if link[1] else link[2], text
        )
    return " ".join(text.split())


def wiki_link_html(reference: Reference, references: References) -> str:
    """Return the HTML of a wiki-link or an embed, and add its reference to `references`."""
    if reference.role is Role.LINK:
        return f'<a href="{references.placeholder(reference)}">{escape(reference.label)}</a>'
    if suffix(reference.target) not in IMAGES:
        return f'<span data-embed="{references.placeholder(reference)}"></span>'
    media = Reference(Role.MEDIA, reference.target, reference.fragment)
    source = references.placeholder(media)
    return f'<img src="{source}" alt="{escape(reference.label)}"{size_attributes(reference)}>'


def size_attributes(reference: Reference) -> str:
    sizes = (("width", reference.width), ("height", reference.height))
    return "".join(f' {name}="{value}"' for name, value in sizes if value)
