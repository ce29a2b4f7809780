"""Writes a mix of documents for the ingestion benchmark. The tests borrow its writers."""

import json
import random
import zipfile
from collections.abc import Mapping, Sequence
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime
from html import escape
from io import BytesIO
from pathlib import Path
from textwrap import wrap

PEOPLE = ("Ada Lindqvist", "Bruno Okafor", "Chiara Novak", "Deniz Albrecht", "Emeka Sato")
WORDS = (
    "the a of for with after before budget migration review release schedule supplier contract "
    "server backup network design decision risk customer invoice report quarter roadmap test "
    "timetable platform signal depot needs covers delays improves replaces confirms measures"
).split()
WORD = "http://schemas.openxmlformats.org/wordprocessingml/2006/main"
FIRST_DAY = datetime(2026, 1, 13, 9, tzinfo=UTC)
PER_FOLDER = 100

Placed = tuple[float, float, float, str]
"""Text on a PDF's page: from the left, from the bottom, its size, and its words."""


def make_corpus(folder: Path, count: int) -> list[Path]:
    """The same files for the same count. Each gives one item, and none needs OCR."""
    paths = []
    for number in range(count):
        suffix, write = MIX[number % len(MIX)]
        path = folder / f"{number // PER_FOLDER:03}" / f"document-{number:05}.{suffix}"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(write(Draft(number)))
        paths.append(path)
    return paths


class Draft:
    """About 350 words, with one action item."""

    def __init__(self, number: int) -> None:
        self._random = random.Random(number)
        self.number, self.date = number, FIRST_DAY + timedelta(days=number % 300)
        self.author, self.reader = self._random.sample(PEOPLE, 2)
        self.title = f"{self._words(4)} {number}"
        self.paragraphs = [" ".join(f"{self._words(12)}." for _ in range(5)) for _ in range(6)]
        self.paragraphs.append(f"TODO: {self.reader} sends the report by {self.date:%Y-%m-%d}.")
        self.text = "\n\n".join(self.paragraphs)

    def _words(self, count: int) -> str:
        return " ".join(self._random.choices(WORDS, k=count)).capitalize()


def pdf(pages: Sequence[Sequence[Placed]], title: str = "") -> bytes:
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    kids = " ".join(f"{5 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 595 842]>>",
        font,
        f"<</Title{_pdf_string(title)}>>",
    ]
    for page in pages:
        stream = "\n".join(
            f"BT /F {size} Tf {left} {up} Td {_pdf_string(words)} Tj ET"
            for left, up, size, words in page
        )
        contents = f"/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>{contents}>>")
        objects.append(f"<</Length {len(stream)}>>\nstream\n{stream}\nendstream")
    body, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R/Info 4 0 R>>"
    return f"{body}{index}{trailer}\nstartxref\n{len(body)}\n%%EOF\n".encode()


def _pdf_string(text: str) -> str:
    return f"<{text.encode('cp1252').hex()}>"


def docx(body: str, parts: Mapping[str, str | bytes] | None = None) -> bytes:
    document = f'<w:document xmlns:w="{WORD}"><w:body>{body}</w:body></w:document>'
    return archive({"word/document.xml": document, **(parts or {})})


def word_paragraph(text: str, style: str = "") -> str:
    properties = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{properties}<w:r><w:t>{escape(text)}</w:t></w:r></w:p>"


def archive(members: Mapping[str, str | bytes]) -> bytes:
    file = BytesIO()
    with zipfile.ZipFile(file, "w") as packed:
        for name, content in members.items():
            packed.writestr(zipfile.ZipInfo(name), content, zipfile.ZIP_DEFLATED)
    return file.getvalue()


def _markdown(draft: Draft) -> bytes:
    head = f"---\ntags: [notes]\ncreated: {draft.date:%Y-%m-%d}\n---"
    return f"{head}\n# {draft.title}\n\n{draft.text}\n".encode()


def _text(draft: Draft) -> bytes:
    return draft.text.encode()


def _html(draft: Draft) -> bytes:
    paragraphs = "".join(f"<p>{paragraph}</p>" for paragraph in draft.paragraphs)
    rows = "".join(f"<tr><td>{person}<td>{len(person)}" for person in PEOPLE)
    article = f"<h1>{draft.title}</h1>{paragraphs}<table><tr><th>Name<th>Days{rows}</table>"
    menu = '<nav><a href="/">Home</a></nav>'
    return f"<!doctype html><title>{draft.title}</title>{menu}<main>{article}</main>".encode()


def _pdf(draft: Draft) -> bytes:
    lines = [line for paragraph in draft.paragraphs for line in [*wrap(paragraph, 90), ""]]
    placed = [(60, 750 - 14 * number, 11, line) for number, line in enumerate(lines)]
    return pdf([[(60, 780, 18, draft.title), *placed]])


def _docx(draft: Draft) -> bytes:
    heading = word_paragraph(draft.title, "Heading1")
    return docx(heading + "".join(map(word_paragraph, draft.paragraphs)))


def _mail(draft: Draft) -> bytes:
    mail = EmailMessage()
    mail["From"] = f"{draft.author} <sender@example.org>"
    mail["To"] = f"{draft.reader} <reader@example.org>"
    mail["Subject"], mail["Date"] = draft.title, format_datetime(draft.date)
    mail["Message-ID"] = f"<{draft.number}@example.org>"
    mail.set_content(draft.text)
    return mail.as_bytes()


def _whatsapp(draft: Draft) -> bytes:
    lines = (
        f"{draft.date:%d.%m.%y}, 09:{minute:02} - {PEOPLE[minute % 2]}: {paragraph}\n"
        for minute, paragraph in enumerate(draft.paragraphs)
    )
    return "".join(lines).encode()


def _slack(draft: Draft) -> bytes:
    messages = [
        {"user": "U1", "text": paragraph, "ts": f"{draft.date.timestamp() + second:.6f}"}
        for second, paragraph in enumerate(draft.paragraphs)
    ]
    members = {
        "users.json": [{"id": "U1", "real_name": draft.author}],
        "channels.json": [{"id": f"C{draft.number}", "name": f"team-{draft.number}"}],
        f"team-{draft.number}/{draft.date:%Y-%m-%d}.json": messages,
    }
    return archive({name: json.dumps(content) for name, content in members.items()})


MIX = (
    ("md", _markdown),
    ("pdf", _pdf),
    ("eml", _mail),
    ("docx", _docx),
    ("html", _html),
    ("txt", _text),
    ("pdf", _pdf),
    ("eml", _mail),
    ("txt", _whatsapp),
    ("zip", _slack),
)
