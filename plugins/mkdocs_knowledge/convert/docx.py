"""Converts Word documents, with their tables, footnotes, comments and pictures."""

import re
from collections.abc import Iterator
from io import BytesIO
from itertools import groupby
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

import mammoth
from mammoth import documents
from selectolax.lexbor import LexborHTMLParser, LexborNode

from mkdocs_knowledge.convert import limits
from mkdocs_knowledge.convert.archive import ZipArchive
from mkdocs_knowledge.convert.attachments import AttachmentSet
from mkdocs_knowledge.convert.document import SourceDocument, parse_time
from mkdocs_knowledge.convert.html import html_element, html_to_markdown, parse_html
from mkdocs_knowledge.convert.items import Item, SourceError
from mkdocs_knowledge.text import escaping

_COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_PROPERTIES = "docProps/core.xml"
_STYLES = """
comment-reference => sup
highlight => mark
p[style-name='Title'] => h1.title:fresh
p[style-name='Block of code'] => pre:fresh
p[style-name='Quote'] => blockquote > p:fresh
p[style-name='Intense Quote'] => blockquote > p:fresh
p[style-name='List Bullet'] => ul > li:fresh
p[style-name='List Number'] => ol > li:fresh
"""
_TEXT_RUN = re.compile(rb"<w:t(?: [^<>]*+)?>([^<]*+)")
_CODE = re.compile(r"(?i)mono(?!type)|courier|consol|menlo|monaco|\bcode\b|preformatted|verbatim")
_CHARACTERS = {documents.Text: "", documents.Tab: "\t", documents.Break: "\n"}
_MADE_BY = re.compile(r"(?i)\A(?:generated|created) (?:by|with|using) .*")
_EQUATION = re.compile(rb"<m:oMath[ >]")
_EQUATIONS_LEFT_OUT = "> [!warning] The original has equations, which were not imported"


def read(document: SourceDocument) -> Iterator[Item]:
    archive, attachments = _open(document.content), AttachmentSet()
    page = parse_html(_html(archive, attachments, _with_code))
    _mark_notes(page)
    markdown = html_to_markdown(page.html or "", attachments)
    if any(map(_EQUATION.search, _main_parts(archive))):
        markdown = escaping.blocks(markdown, _EQUATIONS_LEFT_OUT)
    if not markdown:
        raise SourceError("it has no text", "Remove it, or save it again")
    properties = _properties(archive)
    yield Item(
        document.key,
        _title(page) or properties.get("title") or document.stem,
        markdown,
        created=parse_time(properties.get("created")),
        updated=parse_time(properties.get("modified")),
        description=_MADE_BY.sub("", properties.get("description", "")),
        attachments=attachments.all(),
    )


def as_html(content: bytes) -> str:
    """Return the document as HTML, which keeps the tabs and cells that Markdown cannot hold."""
    return _html(_open(content), AttachmentSet())


def _open(content: bytes) -> ZipArchive:
    if content.startswith(_COMPOUND_FILE):
        cause = "it is protected by a password, or is in Word's old format"
        raise SourceError(cause, "Save a copy as DOCX, without a password")
    archive = ZipArchive(content)
    xml = sum(size for name, size in archive.sizes.items() if name.endswith((".xml", ".rels")))
    limits.check_size(xml, limits.DOCX_XML_BYTES, "unpacked, its text")
    # Converting takes minutes at this size, and the result would fit into no note.
    runs = (run for part in _main_parts(archive) for run in _TEXT_RUN.findall(part))
    limits.check_size(sum(map(len, runs)), limits.TEXT_BYTES, "its text")
    return archive


def _main_parts(archive: ZipArchive) -> Iterator[bytes]:
    return (archive.read(name) for name in archive.sizes if "/document" in name)


def _html(archive: ZipArchive, attachments: AttachmentSet, transform: Any = None) -> str:
    def picture(image: Any) -> dict[str, str]:
        ending = (image.content_type or "image/png").rpartition("/")[2].removeprefix("x-")
        with image.open() as file:
            return {"src": attachments.add(f"image.{ending.removesuffix('+xml')}", file.read())}

    result = mammoth.convert_to_html(
        _unpacked(archive),
        style_map=_STYLES,
        transform_document=transform,
        include_embedded_style_map=False,
        convert_image=mammoth.images.img_element(picture),
    )
    return str(result.value)


def _with_code(document: Any) -> Any:
    """Join lines in a style or font for code into blocks, if any is indented or has the style."""
    children = []
    for is_code, group in groupby(document.children, key=_may_be_code):
        run = list(group)
        lines = list(map(_line_of_code, run)) if is_code else []
        if any(line[:1].isspace() and line.strip() for line in lines) or (
            is_code and any(_CODE.search(each.style_name or "") for each in run)
        ):
            code = documents.run([documents.text("\n".join(lines))])
            run = [documents.paragraph([code], style_name="Block of code")]
        children += run
    return document.copy(children=children)


def _line_of_code(paragraph: Any) -> str:
    pieces = (each for run in paragraph.children for each in run.children)
    return "".join(_CHARACTERS[type(each)] or each.value for each in pieces)


def _may_be_code(element: Any) -> bool:
    if not isinstance(element, documents.Paragraph) or element.numbering:
        return False
    return all(
        isinstance(run, documents.Run)
        and _CODE.search(f"{element.style_name} {run.style_name} {run.font}")
        and all(type(each) in _CHARACTERS for each in run.children)
        for run in element.children
    )


def _unpacked(archive: ZipArchive) -> BytesIO:
    """Return an uncompressed copy. Mammoth would unpack a member that lies about its size."""
    file = BytesIO()
    with ZipFile(file, "w") as stored:
        for name in archive.sizes:
            stored.writestr(name, archive.read(name))
    return file


def _mark_notes(page: LexborHTMLParser) -> None:
    """Turn footnotes, endnotes and comments into footnotes."""
    for way_back in page.css('a[href^="#"][href*="-ref-"]'):
        way_back.decompose()
    targets = {f"#{node.id}": node for node in page.css("li[id], dt[id]")}
    names: dict[str, str] = {}
    for raised in page.css("sup"):
        addresses = [node.attrs.sget("href") for node in raised.css("a[href]")]
        if notes := [address for address in addresses if address in targets]:
            numbers = (names.setdefault(note, str(len(names) + 1)) for note in notes)
            raised.inner_html = "".join(html_element("sup", data_footnote=n) for n in numbers)
            raised.unwrap()
    for note, name in names.items():
        _define(targets[note], name)


def _define(target: LexborNode, name: str) -> None:
    """Turn a note into a footnote's definition. A comment is a `dt` (its author) and a `dd`."""
    inner = target.inner_html or ""
    if target.tag == "dt" and target.next:
        inner = f"<p>{inner}: {(target.next.inner_html or '').removeprefix('<p>')}"
        target.next.inner_html = ""
    target.inner_html = html_element("div", inner, data_defines_footnote=name)
    target.unwrap()


def _title(page: LexborHTMLParser) -> str:
    headings = page.css("h1.title") or page.css("h1")
    is_title = len(headings) == 1 and (headings[0].prev is None or headings[0].attrs.get("class"))
    return escaping.one_line(headings[0].text()) if is_title else ""


def _properties(archive: ZipArchive) -> dict[str, str]:
    if _PROPERTIES not in archive.sizes:
        return {}
    root = ElementTree.fromstring(archive.read(_PROPERTIES))
    return {each.tag.rpartition("}")[2]: escaping.one_line(each.text or "") for each in root}
