"""Reads a JSON Canvas file as a note: its cards in reading order, and its edges."""

import re
from collections.abc import Iterator
from typing import Any

import msgspec

from mkdocs_knowledge.boards.canvas_layout import LANGUAGE, Box, Connection, Layout, css_color
from mkdocs_knowledge.boards.markdown import embed, layout_block, list_item, numbered_list
from mkdocs_knowledge.extensions import KeepPrivateError, NoteContent, Reader, SourceFile
from mkdocs_knowledge.markup.comments import strip_comments
from mkdocs_knowledge.markup.links import WIKI_LINK, read_wiki_link
from mkdocs_knowledge.markup.spans import prose_only
from mkdocs_knowledge.paths import name_of
from mkdocs_knowledge.text.cleaning import inert_url
from mkdocs_knowledge.text.edits import Edit, apply_edits
from mkdocs_knowledge.text.escaping import as_markdown
from mkdocs_knowledge.vault.privacy.markers import marking_of

_WIKI_LINK = re.compile(WIKI_LINK)
_WEB_ADDRESS = re.compile(r"https?://|mailto:", re.IGNORECASE)


class _Node(Box, frozen=True):
    id: str = ""
    text: str = ""
    file: str = ""
    subpath: str = ""
    url: str = ""
    label: str = ""
    background: str = ""


class _Edge(Connection, frozen=True):
    from_node: str = ""
    to_node: str = ""
    label: str = ""


class CanvasReader(Reader):
    suffixes = (".canvas",)
    noun = "a canvas"
    remedy = "Open it in Obsidian, and correct it"
    only_if_used = finds_files = True

    def markers(self, text: str) -> str:
        """Return the canvas's own keys, and those that the Advanced Canvas plugin keeps."""
        try:
            canvas = msgspec.json.decode(text, type=dict[str, Any])
            own = [*canvas.items(), *canvas.get("metadata", {}).get("frontmatter", {}).items()]
        except (msgspec.DecodeError, AttributeError, RecursionError):
            return text
        kept = ((key, value) for key, value in own if key not in ("nodes", "edges", "metadata"))
        return "".join(f"{key}: {msgspec.json.encode(value).decode()}\n" for key, value in kept)

    def read(self, file: SourceFile) -> NoteContent:
        nodes, edges = _decode(file)
        contents = {node: _content(node, file) for node in nodes}
        shown = _in_reading_order([node for node in nodes if contents[node] is not None])
        numbers = {node.id: number for number, node in enumerate(shown)}
        edges = [edge for edge in edges if edge.from_node in numbers and edge.to_node in numbers]
        links = [(numbers[edge.from_node], numbers[edge.to_node], edge) for edge in edges]
        layout = Layout(
            [msgspec.convert(node, Box, from_attributes=True) for node in shown],
            [
                (a, b, msgspec.convert(edge, Connection, from_attributes=True))
                for a, b, edge in links
            ],
            file.language,
        )
        title = name_of(file.path).rpartition(".")[0]
        blocks = [f"# {as_markdown(title)}", numbered_list(contents[node] or "" for node in shown)]
        blocks += (list_item("- ", f"*{a + 1} → {b + 1}* {_label(e.label)}") for a, b, e in links)
        blocks += [layout_block(LANGUAGE, layout)] if shown else []
        return NoteContent("\n\n".join(blocks) + "\n", {"title": title, "hide": ["toc"]})


def _decode(file: SourceFile) -> tuple[list[_Node], list[_Edge]]:
    try:
        canvas = msgspec.json.decode(file.text.strip() or "{}", type=dict[str, Any])
        nodes = msgspec.convert(_entries(canvas.get("nodes")), list[_Node], strict=False)
        edges = msgspec.convert(_entries(canvas.get("edges")), list[_Edge], strict=False)
    except msgspec.DecodeError as error:
        raise KeepPrivateError(f"it is not a valid canvas ({error})") from None
    return nodes, edges


def _entries(entries: list[dict[str, Any]] | None) -> list[dict[str, Any]]:
    """Return the nodes or the edges, without their empty values and their invalid colours."""
    return [
        {
            key: value
            for key, value in entry.items()
            if value is not None and (key != "color" or css_color(value))
        }
        for entry in entries or ()
    ]


def _says_private(text: str) -> bool:
    return bool((marking := marking_of(text)) and not marking.shareable)


def _content(node: _Node, file: SourceFile) -> str | None:
    """Return a card's Markdown, or None if the card is left out."""
    if not file.is_private and _says_private(node.text or node.label):
        return None
    match node.type:
        case "text":
            text = _closed(node.text)
            alone = _WIKI_LINK.fullmatch(text.removeprefix("!")) if text[:1] == "!" else None
            target = read_wiki_link(alone[0]).target if alone else ""
            return None if target and not file.find(target) else text
        case "file":
            path = file.find(f"/{node.file}")
            return embed(path, node.subpath) if path else None
        case "link":  # Any other kind of address may name a note, or a file on the author's disk.
            return f"<{inert_url(node.url)}>" if _WEB_ADDRESS.match(node.url) else None
        case "group":
            path = node.background and file.find(f"/{node.background}")
            label = f"**{words}**" if (words := _label(node.label)) else ""
            return f"{label} {embed(path) if path else ''}"
    return None


def _closed(text: str) -> str:
    """Return a card's text without the comments and the lone `$$` that would run into the next."""
    text = strip_comments(text).text.strip()
    lone = re.finditer(r"(?<!\\)\$\$", prose_only(text))
    return apply_edits(text, [Edit(*found.span(), r"\$\$") for found in lone])


def _label(text: str) -> str:
    return " ".join(_closed(text).split())


def _in_reading_order(nodes: list[_Node]) -> list[_Node]:
    """Sort from the top left, with the cards of a group right after it."""
    groups = [node for node in nodes if node.type == "group"]
    groups.sort(key=lambda group: -group.width * group.height)

    def places(node: _Node) -> Iterator[tuple[float, float]]:
        yield from ((group.y, group.x) for group in groups if group.holds(node))
        yield from () if node.type == "group" else [(node.y, node.x)]

    return sorted(nodes, key=lambda node: list(places(node)))


reader = CanvasReader()
