"""Gives headings their ids, and leaves at most one `h1`: the title."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

from markdown.extensions.toc import unique
from selectolax.lexbor import LexborHTMLParser, LexborNode

from mkdocs_knowledge.markup.anchors import Slugify, slug
from mkdocs_knowledge.markup.document import Anchor, Heading
from mkdocs_knowledge.markup.rules.tree import element, rename
from mkdocs_knowledge.vault.paths import fold

_EXPLICIT_ID = re.compile(r"\{:? *#([\w:/.-]+) *\}\s*$")
_NOT_A_WORD = re.compile(r"[\W_]+")
_THEME_IDS = frozenset({"__config", "__drawer", "__search", "__toc"})


@dataclass(frozen=True, slots=True)
class Outline:
    title: str
    headings: tuple[Heading, ...]


def apply(
    tree: LexborHTMLParser,
    title: str,
    ids: set[str],
    slugify: Slugify,
    contents: Mapping[str, str] | None,
) -> Outline:
    """`title` is the frontmatter's. `contents` is given if the engine has already set the ids."""
    headings, own_title, demoting = [], "", False
    names = _Names(ids)
    for index, node in enumerate(tree.css("h1, h2, h3, h4, h5, h6")):
        if contents is None:
            _take_explicit_id(node, ids)
        text, level = _text(node), int((node.tag or "")[1])
        is_title = index == 0 and level == 1 and _is_title(tree, node, text, title)
        demoting = demoting or (level == 1 and not is_title)
        if is_title:
            own_title = text
        elif demoting and level < 6:
            level += 1
            node = rename(tree, node, f"h{level}")
        if contents is None:
            _identify(tree, node, node.id or names.claim(slug(text, slugify)), link=not is_title)
        if node.id:
            label = text if contents is None else contents.get(node.id)
            headings.append(Heading(level, Anchor(node.id), text, label))
    return Outline(own_title, tuple(headings))


def words(text: str) -> str:
    """A heading without its case and punctuation."""
    return _NOT_A_WORD.sub(" ", fold(text)).strip()


class _Names:
    def __init__(self, ids: set[str]) -> None:
        self._ids = ids
        self._counters: dict[str, int] = {}

    def claim(self, name: str) -> str:
        return unique(f"{name}_1" if name in _THEME_IDS else name, self._ids, self._counters)


def _is_title(tree: LexborHTMLParser, node: LexborNode, text: str, title: str) -> bool:
    """It may follow a logo or badges, but no text, unless it repeats the frontmatter's title."""
    if title:
        return words(text) == words(title)
    for earlier in tree.body.traverse(include_text=True) if tree.body else ():
        if earlier.mem_id == node.mem_id:
            break
        in_code = earlier.parent and earlier.parent.tag in ("script", "style")
        if (earlier.text_content or "").strip() and not in_code:
            return False
    return bool(text)


def _text(node: LexborNode) -> str:
    text = node.text()
    if node.last_child and node.last_child.tag == "a" and (link := node.css_first(".headerlink")):
        text = text.removesuffix(link.text())
    return " ".join(text.split())


def _take_explicit_id(node: LexborNode, ids: set[str]) -> None:
    """`## Heading {#id}`, as Python-Markdown and Material's tag listings write it."""
    last = node.last_child
    if last and (found := _EXPLICIT_ID.search(last.text_content or "")):
        last.replace_with(found.string[: found.start()].rstrip())
        node.attrs["id"] = unique(found[1], ids)


def _identify(tree: LexborHTMLParser, node: LexborNode, anchor: str, *, link: bool) -> None:
    node.attrs["id"] = anchor
    if link:
        sign = element(tree, "a", class_="headerlink", href=f"#{anchor}", title="Permanent link")
        sign.insert_child("¶")
        node.insert_child(sign, move=True)
