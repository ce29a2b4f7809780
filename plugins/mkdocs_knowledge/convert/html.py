"""HTML to Markdown, for every source that has HTML.

Sources write what HTML has no element for as `<blockquote data-callout data-title>`,
`<sup data-footnote>` and `<div data-defines-footnote>`.
"""

import re
from base64 import b64decode
from collections.abc import Callable
from contextlib import suppress
from html import escape
from textwrap import indent

from bs4 import BeautifulSoup, Tag
from bs4.element import NavigableString
from markdownify import MarkdownConverter
from selectolax.lexbor import LexborHTMLParser

from mkdocs_knowledge.convert.attachments import AttachmentSet
from mkdocs_knowledge.convert.items import SourceError
from mkdocs_knowledge.markup.nesting import TooDeepError, check_html
from mkdocs_knowledge.text import escaping

Resolve = Callable[[str], str]
"""From the address of a link or a picture to the one to write. With none, its words stay."""

_UNSEEN = ["head", "script", "style", "template", "noscript", "svg", "select", "title"]
_MEANINGLESS = ["span", "font", "u", "small", "big", "ins", "time", "abbr", "label"]
_VOID = ("br", "col", "hr", "img", "input")
_INLINE_PICTURE = re.compile(r"data:image/(png|jpeg|gif|webp);base64,(.*)", re.DOTALL)
TOO_DEEP = ("its HTML is nested too deeply", "Save it as PDF or as text")

_EMPHASES = frozenset({"b", "strong", "i", "em"})
_WITHIN_A_LINE = _EMPHASES | {"code", "a", "del", "s", "mark", "sup", "sub"}
_LANGUAGE = re.compile(r"(?:language|lang|code|highlight-source)-([\w+#-]+)")
_NOT_IN_NAME = re.compile(r"[^\w-]")
_LINE_ENDS = re.compile(r"(?<!\s)\s*\n\s*")
_BLANK_LINE = re.compile(r"\n\s*\n")
_BARE_PIPE = re.compile(r"\\.|\|")

_COLUMNS = 1_000
_GROUPS = ("thead", "tbody", "tfoot")


def parse_html(html: str) -> LexborHTMLParser:
    """Parse HTML as a browser would. Raises `SourceError` if it is nested too deeply."""
    try:
        check_html(html)
    except TooDeepError:
        raise SourceError(*TOO_DEEP) from None
    return LexborHTMLParser(html)


def html_to_markdown(html: str, attachments: AttachmentSet, resolve: Resolve = str) -> str:
    """Convert HTML to Markdown. Inline pictures go to `attachments`."""
    tree = parse_html(html)
    tree.strip_tags(_UNSEEN, recursive=True)
    tree.unwrap_tags(_MEANINGLESS, delete_empty=True)
    soup = BeautifulSoup((tree.body and tree.body.html) or "", "html.parser")
    for element in soup.find_all(("a", "img", "iframe", "video", "audio")):
        _readdress(element, attachments, resolve)
    for listing in soup.find_all("ol"):
        _number(listing)
    try:
        for table in reversed(soup.find_all("table")):
            _prepare_table(table)
        return str(_Converter().convert_soup(soup)).strip()
    except RecursionError:
        raise SourceError(*TOO_DEEP) from None


def html_element(name: str, inner_html: str = "", /, **attributes: str) -> str:
    """Return an element's HTML. `data_title` stands for `data-title`."""
    pairs = (f' {key.replace("_", "-")}="{escape(value)}"' for key, value in attributes.items())
    return f"<{name}{''.join(pairs)}>{inner_html}" + f"</{name}>" * (name not in _VOID)


def _readdress(element: Tag, attachments: AttachmentSet, resolve: Resolve) -> None:
    attribute = "href" if element.name == "a" else "src"
    address = str(element.get("data-src") or element.get(attribute) or "").strip()
    element[attribute] = ""
    with suppress(ValueError):  # What is neither an address nor a picture leaves only its words.
        if picture := _INLINE_PICTURE.match(address):
            element[attribute] = attachments.add(f"image.{picture[1]}", b64decode(picture[2]))
        elif address and not address.lower().startswith(("data:", "javascript:")):
            element[attribute] = resolve(address)


def _number(listing: Tag) -> None:
    """Number a list's items in one pass. markdownify would count each one's predecessors."""
    start = str(listing.get("start", ""))
    first = int(start) if start.isdecimal() and len(start) < 9 else 1
    for number, item in enumerate(listing.find_all("li", recursive=False), first):
        item["data-number"] = str(number)


class _Converter(MarkdownConverter):
    """markdownify with the wiki's escapes, callouts, tasks, footnotes and tables."""

    def __init__(self) -> None:
        super().__init__(heading_style="atx", wrap=True, wrap_width=None)
        self._cells: dict[int, str] = {}
        self._rows: list[dict[int, str]] = []

    def escape(self, text: str, parent_tags: set[str]) -> str:
        return escaping.inline(text, link_addresses="a" not in parent_tags)

    def process_text(self, el: NavigableString, parent_tags: set[str]) -> str:
        text: str = super().process_text(el, parent_tags)  # type: ignore[misc]
        if "_noformat" in parent_tags:
            return text
        if text.endswith("!") and isinstance(el.next_element, Tag) and el.next_element.name == "a":
            text = text[:-1] + "\\!"
        before = el.previous_sibling
        if isinstance(before, Tag) and before.name in _WITHIN_A_LINE and before.get_text().strip():
            return text
        is_after_break = isinstance(before, Tag) and before.name == "br"
        return escaping.line_start(text.lstrip(" ") if is_after_break else text)

    def convert_a(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        address, label = str(el["href"]), text.strip()
        if "_noformat" in parent_tags or not address or address.startswith("#") or not label:
            return text
        if el.get_text().strip() == address and escaping.inline(address) == f"<{address}>":
            return text.replace(label, f"<{address}>")
        if _BLANK_LINE.search(label) or label.startswith("#"):
            return f"{text}\n\n{escaping.link(escaping.phrase(address), address)}\n\n"
        return text.replace(label, escaping.link(label, address))

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        label = escaping.phrase(str(el.get("alt", "")))
        if el.get("width") in ("0", "1") or el.get("height") in ("0", "1"):
            return ""  # A spacer, or a pixel that counts readers.
        return f"!{escaping.link(label, str(el['src']))}" if el["src"] else label

    def convert_iframe(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        label = escaping.phrase(str(el.get("title") or el["src"]))
        return f" {escaping.link(label, str(el['src']))} " if el["src"] else text

    convert_video = convert_audio = convert_iframe

    def convert_b(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return _marked(text, "**") if _can_emphasise(el, text, parent_tags) else text

    def convert_em(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return _marked(text, "*") if _can_emphasise(el, text, parent_tags) else text

    def convert_del(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return text if "_noformat" in parent_tags else _marked(text, "~~")

    convert_strong, convert_i = convert_b, convert_em
    convert_tt = MarkdownConverter.convert_code  # type: ignore[attr-defined]
    convert_s = convert_strike = convert_del

    def convert_sup(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if name := _name(el, "data-footnote"):
            return f"[^{name}]"
        is_plain = "_noformat" in parent_tags or not text.strip()
        return text if is_plain else f"<{el.name}>{text}</{el.name}>"

    convert_sub = convert_mark = convert_sup

    def convert_br(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "pre" in parent_tags:
            return "\n"
        is_in_heading = "_inline" in parent_tags and not parent_tags & {"td", "th"}
        return " " if is_in_heading or "_noformat" in parent_tags else escaping.HARD_BREAK

    def convert_div(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "pre" in parent_tags:
            return text.removesuffix("\n") + "\n"
        if name := _name(el, "data-defines-footnote"):
            return f"\n\n[^{name}]: {indent(text.strip(), '    ').lstrip()}\n\n"
        return f"\n\n{text.strip()}\n\n" if text.strip() else ""

    convert_p = convert_dd = convert_dt = convert_caption = convert_figure = convert_div
    convert_header = convert_footer = convert_main = convert_aside = convert_nav = convert_div
    convert_details = convert_summary = convert_address = convert_center = convert_div

    def convert_blockquote(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        text, title = text.strip(), escaping.phrase(str(el.get("data-title", "")))
        if "_inline" in parent_tags:
            return f"\n{title}\n{text}\n"
        if kind := _name(el, "data-callout"):
            fold = "-" if el.has_attr("data-folded") else ""
            text = f"{f'[!{kind}]{fold} {title}'.strip()}\n{text}".strip()
        return f"\n\n{escaping.quoted(text)}\n\n" if text else ""

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if "pre" in parent_tags or not text.strip():
            return text
        classes = (each.get_attribute_list("class") for each in (el, el.code) if each)
        language = _LANGUAGE.search(" ".join(name for names in classes for name in names if name))
        return f"\n\n{escaping.fence(text, language[1] if language else '')}\n\n"

    def convert_input(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if el.get("type") != "checkbox":
            return ""
        is_spaced = isinstance(el.next_sibling, str) and el.next_sibling[:1].isspace()
        return ("[x]" if el.has_attr("checked") else "[ ]") + " " * (not is_spaced)

    def convert_li(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        marker = f"{number}. " if (number := _name(el, "data-number")) else "- "
        return (
            f"{marker}{indent(text.strip(), ' ' * len(marker)).lstrip()}\n" if text.strip() else ""
        )

    def convert_ul(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if el.parent and el.parent.name in ("ul", "ol"):  # Editors nest lists without an item.
            is_first = el.find_previous_sibling() is None
            return indent(text.strip("\n"), "" if is_first else "   ") + "\n"
        # Only a list that starts at 1 can interrupt a paragraph.
        is_tight = "li" in parent_tags and text.startswith(("- ", "1. "))
        return ("\n" if is_tight else "\n\n") + text.strip("\n") + "\n\n"

    convert_ol = convert_ul

    def convert_td(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        text = _BARE_PIPE.sub(lambda found: "\\|" if found[0] == "|" else found[0], text.strip())
        self._cells[int(str(el["data-column"]))] = _LINE_ENDS.sub("<br>", text)
        return ""

    convert_th = convert_td

    def convert_tr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        if self._cells:
            self._rows.append(self._cells)
        self._cells = {}
        return ""

    def convert_table(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Write the rows collected so far. `_prepare_table` has left no nested table."""
        rows, self._rows = self._rows, []
        return f"\n\n{escaping.blocks(text.strip(), _markdown_table(el, rows))}\n\n"


def _name(element: Tag, attribute: str) -> str:
    return _NOT_IN_NAME.sub("", str(element.get(attribute, "")))


def _marked(text: str, mark: str) -> str:
    words = text.strip()
    return text.replace(words, f"{mark}{words}{mark}") if words else text


def _can_emphasise(element: Tag, text: str, parents: set[str]) -> bool:
    """Whether stars work here: not beside other stars, or between a letter and punctuation."""
    if not text or parents & {"_noformat", element.name} or _BLANK_LINE.search(text):
        return False
    before, after = element.previous_sibling, element.next_sibling
    if isinstance(before, Tag) and before.name in _EMPHASES and not text[0].isspace():
        return before.get_text()[-1:].isspace()
    edges = ((before, -1, text[0]), (after, 0, text[-1]))
    return not any(
        outer and outer.get_text()[end:][:1].isalnum() and not (own.isalnum() or own.isspace())
        for outer, end, own in edges
        if not isinstance(outer, Tag) or outer.name in _EMPHASES
    )


def _prepare_table(table: Tag) -> None:
    """Give each cell its column, or turn a table that only lays out a page into blocks.

    Inner tables come first.
    """
    rows = [list(row.find_all(("td", "th"), recursive=False)) for row in _rows(table)]
    if _is_layout(table, rows):
        for element in [table, *_rows(table), *(cell for row in rows for cell in row)]:
            element.name = "div"
        return
    covered: dict[int, int] = {}
    for number, row in enumerate(rows):
        column = 0
        for cell in row:
            while covered.get(column, 0) > number:
                column += 1
            cell["data-column"] = str(column)
            end = column + _span(cell, "colspan")
            covered |= dict.fromkeys(range(column, end), number + _span(cell, "rowspan"))
            column = end
            if column > _COLUMNS:
                raise SourceError(f"a table has over {_COLUMNS} columns", "Split the table")


def _markdown_table(table: Tag, rows: list[dict[int, str]]) -> str:
    """Return a table whose first row is the header, unless it has labels beside values."""
    columns = sorted({column for row in rows for column in row})
    first = next(filter(None, (row.find_all(("td", "th")) for row in _rows(table))))
    has_header = len({cell.name for cell in first}) == 1 or not first[0].get_text().strip()
    lines = rows if has_header else [{}, *rows]
    return escaping.table([[row.get(column, "") for column in columns] for row in lines])


def _rows(table: Tag) -> list[Tag]:
    groups = [table, *table.find_all(_GROUPS, recursive=False)]
    return [row for group in groups for row in group.find_all("tr", recursive=False)]


def _is_layout(table: Tag, rows: list[list[Tag]]) -> bool:
    if table.get("role") == "presentation" or table.find(("table", "pre")) or not any(rows):
        return True
    return not table.find("th") and (len(rows) < 2 or all(len(row) < 2 for row in rows))


def _span(cell: Tag, attribute: str) -> int:
    value = str(cell.get(attribute, ""))
    return max(int(value), 1) if value.isdecimal() and len(value) < 5 else 1
