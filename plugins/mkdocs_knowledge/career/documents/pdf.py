"""Writes PDF/A with Typst. The text is passed as data, so none of it can be read as markup."""

import json
from collections.abc import Iterator
from contextlib import closing
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import Literal

import pypdfium2
import typst

from mkdocs_knowledge.career.documents.typesetting import (
    ACCENT,
    MUTED,
    CvDocument,
    TypesettingError,
    split_aside,
    with_neighbours,
)
from mkdocs_knowledge.career.reading.lines import TextBlock

_LAYOUT = Path(__file__).with_name("cv.typ")
_PAPERS = {"a4": "a4", "letter": "us-letter"}


def write(cv: CvDocument) -> bytes:
    """Return a CV as PDF. System fonts are searched only if the embedded ones lack a letter."""
    try:
        return _compiled(cv, system_fonts=False)
    except typst.TypstError:
        pass
    try:
        return _compiled(cv, system_fonts=True)
    except typst.TypstError as error:
        cause = error.message.split("\n")[0].removeprefix("PDF/A-2u error: ")
        remedy = "Install a font that has these letters, such as Noto"
        raise TypesettingError(f"{cause}. {remedy}") from None


def page_count(cv: CvDocument) -> int:
    """Return how many pages a CV has, whether or not the fonts have all its letters."""
    with closing(pypdfium2.PdfDocument(_compiled(cv, system_fonts=False, standard="1.7"))) as pdf:
        return len(pdf)


# PDF/A-2u refuses a letter that would be a box, or could not be copied.
def _compiled(
    cv: CvDocument, *, system_fonts: bool, standard: Literal["a-2u", "1.7"] = "a-2u"
) -> bytes:
    data = vars(cv) | {
        "blocks": list(_elements(cv.blocks)),
        "paper": _PAPERS[cv.paper],
        "accent": ACCENT,
        "muted": MUTED,
    }
    return typst.compile(
        str(_LAYOUT),
        font_paths=typst.Fonts(include_system_fonts=system_fonts),
        sys_inputs={"cv": json.dumps(data)},
        pdf_standards=standard,
        timestamp=datetime.now(UTC).replace(hour=0, minute=0, second=0, microsecond=0),
    )


def _elements(blocks: list[TextBlock]) -> Iterator[dict[str, object]]:
    runs = groupby(with_neighbours(blocks), key=lambda each: (each[0].kind, each[0].level))
    for (kind, level), run in runs:
        if kind in ("bullet", "numbered"):
            yield {"kind": kind, "level": level, "items": [block.spans for block, *_ in run]}
            continue
        for block, is_subtitle, sticky in run:
            spans, aside = split_aside(block)
            role = "subtitle" if is_subtitle else kind
            yield {"kind": role, "level": level, "spans": spans, "aside": aside, "sticky": sticky}
