"""Removes scripts and all else that could run from a note's HTML."""

import re

import nh3

from mkdocs_knowledge.markup.document import PLACEHOLDER

_SHAPES = {
    "svg", "g", "defs", "path", "circle", "ellipse", "line", "polygon", "polyline", "rect",
    "text", "tspan", "linearGradient", "radialGradient", "stop", "clipPath",
}  # fmt: skip
_SHAPE_ATTRIBUTES = {
    "xmlns", "viewBox", "preserveAspectRatio", "d", "points", "transform", "opacity", "offset",
    "x", "y", "x1", "x2", "y1", "y2", "cx", "cy", "dx", "dy", "r", "rx", "ry", "clip-path",
    "clip-rule", "fill", "fill-opacity", "fill-rule", "stroke", "stroke-dasharray",
    "stroke-linecap", "stroke-linejoin", "stroke-opacity", "stroke-width", "stop-color",
    "font-family", "font-size", "font-weight", "text-anchor",
}  # fmt: skip
_PLAYER = {"src", "controls", "loop", "muted", "preload"}
_ATTRIBUTES = {
    **nh3.ALLOWED_ATTRIBUTES,
    **dict.fromkeys(_SHAPES, _SHAPE_ATTRIBUTES),
    "*": {"class", "style", "id", "title", "lang", "dir", "align", "width", "height", "role"},
    "a": {"href", "name"},
    "audio": _PLAYER,
    "details": {"open"},
    "font": {"color", "face", "size"},
    "iframe": {"src", "allowfullscreen", "frameborder", "loading"},
    "img": {"src", "srcset", "sizes", "alt", "loading"},
    "input": {"checked"},
    "progress": {"value", "max"},
    "source": {"src", "srcset", "type", "media"},
    "span": {"data-block", "data-embed"},
    "track": {"src", "kind", "label", "srclang"},
    "video": _PLAYER | {"poster", "autoplay", "playsinline"},
}
_ELEMENTS = (nh3.ALLOWED_TAGS | _ATTRIBUTES.keys() | {"button", "nobr", "picture", "section"}) - {
    "*"
}
_DROPPED = {"script", "style"}
_UNWRAPPED = {"html", "head", "body", "main", "form", "label", "meta", "link", "object", "embed"}
_APPLICATIONS = {
    "bear", "craftdocs", "evernote", "file", "logseq", "message", "msteams", "notion", "obsidian",
    "omnifocus", "onenote", "slack", "spotify", "things", "vscode", "x-devonthink-item", "zotero",
    "anki", "bookends", "bookxnotepro", "calibre", "cursor", "dayone", "discord", "drafts", "eagle",
    "figma", "gemini", "goodnotes", "hook", "ibooks", "jetbrains", "joplin", "kindle", "linear",
    "marginnote3app", "marginnote4app", "readwise", "remnote", "siyuan", "skim", "tg", "ticktick",
    "todoist", "ulysses", "upnote", "whatsapp", "zoommtg",
}  # fmt: skip
SCHEMES = nh3.ALLOWED_URL_SCHEMES | _APPLICATIONS

SANDBOX = "allow-forms allow-popups allow-presentation allow-same-origin allow-scripts"

_CLEANER = nh3.Cleaner(
    tags=_ELEMENTS,
    clean_content_tags=_DROPPED,
    attributes=_ATTRIBUTES,
    generic_attribute_prefixes={"aria-"},
    set_tag_attribute_values={"iframe": {"sandbox": SANDBOX}, "input": {"type": "checkbox"}},
    url_schemes=SCHEMES | {"data", PLACEHOLDER.rstrip(":")},
    link_rel=None,
)
_KNOWN = "|".join(sorted(_ELEMENTS | _UNWRAPPED))
_UNKNOWN_TAG = re.compile(rf"<(?!/?(?i:{_KNOWN})[\s/>])/?([A-Za-z][\w-]*)")
_CLOSED = re.compile(r"</(script|style)>", re.IGNORECASE)
# These run on nh3's output, where every attribute is in double quotes.
_FRAME = re.compile(r"<iframe\b([^>]*)>.*?</iframe>", re.DOTALL)
_SOURCE = re.compile(r' src="[^"]*"(?= [\w-]+="|$)')
_FRAMED = re.compile(
    r"""\ssrc\s*=\s*["']?(?:https://|(?![/\\\s]{2})[^:"'<>#?]+\.(html?|pdf)["'#?\s>])""",
    re.IGNORECASE,
)
_DATA_LINK = re.compile(
    r'(<(?:a|area)\b[^>]*?) href="[\s\x00-\x20]*d\s*a\s*t\s*a\s*:[^"]*"', re.IGNORECASE
)
# A small part of what the cleaner allows, in the simplest spelling. Most notes hold nothing else.
_PLAIN_ELEMENTS = (
    "a|p|li|[uo]l|h[1-6r]|img|span|code|pre|em|strong|b|i|br|div|blockquote|mark|del|su[bp]|kbd"
    "|button|table|thead|tbody|t[rhd]"
)
_PLAIN_ATTRIBUTE = (
    rf'(?:href|src)="(?:https?:|{PLACEHOLDER}|obsidian:|#)[^"<]*+"'
    r'|(?:class|id|title|alt|data-block|data-embed)=(?:"[^"<]*+"|\w++)'
)
_NOT_PLAIN = re.compile(rf"<(?!/?+(?:{_PLAIN_ELEMENTS})(?: (?:{_PLAIN_ATTRIBUTE}))*+(?: /)?>)")


def is_plain(html: str) -> bool:
    """Whether every `<` opens a tag of a harmless form, so that there is nothing to take out."""
    return not _NOT_PLAIN.search(html)


def sanitise(html: str) -> str:
    html = _CLEANER.clean(html)
    if "<iframe" in html:
        html = _FRAME.sub(_secure_frame, html)
    return _DATA_LINK.sub(r"\1", html) if "data:" in html.lower() else html


def show_unknown_tags(html: str) -> str:
    """`<name>` and `List<T>` are prose, and an unclosed `<script>` must not swallow the note."""
    closed = {name.lower() for name in _CLOSED.findall(html)}
    return _UNKNOWN_TAG.sub(lambda t: t[0] if t[1].lower() in closed else f"&lt;{t[0][1:]}", html)


def is_allowed_frame(start_tag: str) -> bool:
    """Whether a frame shows an `https` address, or an HTML or PDF file of the vault."""
    return bool(_FRAMED.search(start_tag))


def _secure_frame(frame: re.Match[str]) -> str:
    source = _SOURCE.search(frame[1])
    if not (source and (allowed := _FRAMED.match(source[0]))):
        return ""
    # A file of the vault must not reach the page around it, and browsers show no PDF in a sandbox.
    sandbox = f' sandbox="{SANDBOX}"'
    own = "" if (allowed[1] or "").lower() == "pdf" else sandbox.replace(" allow-same-origin", "")
    return f"<iframe{frame[1].replace(sandbox, own) if allowed[1] else frame[1]}></iframe>"
