"""Writes DOCX with Word's own styles for headings and lists, and no tables or text boxes."""

from datetime import UTC, datetime
from io import BytesIO
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Inches, Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph

from mkdocs_knowledge.career.documents.typesetting import (
    ACCENT,
    MUTED,
    CvDocument,
    split_aside,
    with_neighbours,
)
from mkdocs_knowledge.career.reading.lines import TextBlock, TextRun

_PAPERS = {"a4": (Mm(210), Mm(297)), "letter": (Inches(8.5), Inches(11))}
_LANGUAGES = {"en": "en-GB", "de": "de-DE"}
_FONT, _SIZE = "Calibri", 10.5
# The size, the colour, and the space above and below.
_STYLES = {
    "Normal": (_SIZE, "000000", 0, 3),
    "Title": (24, ACCENT, 0, 2),
    "Heading 1": (13, ACCENT, 11, 4),
    "Heading 2": (11, "000000", 7, 0),
    "Heading 3": (_SIZE, "000000", 5, 0),
    "Footer": (9, MUTED, 0, 0),
}
_HEADINGS = ("Title", "Heading1", "Heading2", "Heading3")
_LISTS = {"bullet": "ListBullet", "numbered": "ListNumber"}
_DEEPEST_LIST = 3
_LONGEST_PROPERTY = 255


def write(cv: CvDocument) -> bytes:
    """Return a CV as DOCX."""
    document = docx.Document()
    _describe(document, cv)
    _set_styles(document, cv.language)
    _set_page(document, cv)
    end = document.add_paragraph()  # Appending would search the body each time.
    for block, _, sticky in with_neighbours(cv.blocks):
        _fill(end.insert_paragraph_before(), block, sticky=sticky)
    document.element.body.remove(end._p)
    document.save(file := BytesIO())
    return file.getvalue()


def _describe(document: Any, cv: CvDocument) -> None:
    properties = document.core_properties
    properties.title = cv.title[:_LONGEST_PROPERTY]
    properties.author = properties.last_modified_by = cv.author[:_LONGEST_PROPERTY]
    properties.keywords = ", ".join(cv.keywords)[:_LONGEST_PROPERTY]
    properties.language, properties.comments = cv.language, ""
    properties.created = properties.modified = datetime.now(UTC)


def _set_styles(document: Any, language: str) -> None:
    for name, (size, colour, above, below) in _STYLES.items():
        style = document.styles[name]
        for inherited in style.element.xpath(".//w:rFonts | .//w:pBdr"):
            inherited.getparent().remove(inherited)
        style.font.name, style.font.size = _FONT, Pt(size)
        style.font.color.rgb = RGBColor.from_string(colour)
        layout = style.paragraph_format
        layout.space_before, layout.space_after, layout.line_spacing = Pt(above), Pt(below), 1.0
    _underline(document.styles["Heading 1"].element.pPr)
    for tag in document.styles.element.xpath(".//w:lang"):
        tag.set(qn("w:val"), _LANGUAGES[language])


def _set_page(document: Any, cv: CvDocument) -> None:
    page = document.sections[0]
    page.page_width, page.page_height = _PAPERS[cv.paper]
    page.left_margin = page.right_margin = Mm(20)
    page.top_margin = page.bottom_margin = Mm(18)
    for name in ("Title", "Heading 1", "Heading 2", "Heading 3"):
        stops = document.styles[name].paragraph_format.tab_stops
        stops.add_tab_stop(page.page_width - Mm(40), WD_TAB_ALIGNMENT.RIGHT)
    page.different_first_page_header_footer, page.footer_distance = True, Mm(9)
    footer = page.footer.paragraphs[0]
    footer.text, footer.alignment = f"{cv.author} · ", WD_ALIGN_PARAGRAPH.RIGHT
    footer._p.append(_element("fldSimple", instr="PAGE"))


def _fill(paragraph: Paragraph, block: TextBlock, *, sticky: bool) -> None:
    paragraph._p.style = _style_id(block)  # By name, the library would search all styles.
    if sticky:
        paragraph.paragraph_format.keep_with_next = True
    if block.kind == "rule":
        _underline(paragraph._p.get_or_add_pPr())
    spans, aside = split_aside(block)
    for span in spans:
        _add(paragraph, span)
    if aside:
        font = paragraph.add_run(f"\t{aside}").font
        font.bold, font.size, font.color.rgb = False, Pt(_SIZE), RGBColor.from_string(MUTED)


def _style_id(block: TextBlock) -> str | None:
    if block.kind == "heading":
        return _HEADINGS[min(block.level, len(_HEADINGS)) - 1]
    depth = str(min(block.level, _DEEPEST_LIST)) if block.level > 1 else ""
    return _LISTS[block.kind] + depth if block.kind in _LISTS else None


def _add(paragraph: Paragraph, span: TextRun) -> None:
    run = paragraph.add_run(span.text)
    if span.bold or span.italic:
        run.bold, run.italic = span.bold or None, span.italic or None
    if span.link:
        link = OxmlElement("w:hyperlink")
        target = paragraph.part.relate_to(span.link, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
        link.set(qn("r:id"), target)
        link.append(run._r)
        paragraph._p.append(link)


def _underline(properties: Any) -> None:
    border = _element("pBdr")
    border.append(_element("bottom", val="single", sz="4", space="1", color=ACCENT))
    properties.insert_element_before(border, "w:tabs", "w:spacing", "w:outlineLvl")


def _element(name: str, **attributes: str) -> Any:
    return OxmlElement(f"w:{name}", {qn(f"w:{key}"): value for key, value in attributes.items()})
