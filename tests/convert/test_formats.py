"""Office files, notebooks, subtitles, exports and archives, and what is said of a doubtful read."""

import json
from base64 import b64encode
from hashlib import md5

import pytest
from PIL import ImageFilter

from benchmarks.ingest_corpus import archive, docx, pdf
from convert.samples import picture, saved
from ingest.intake import Vault
from mkdocs_knowledge.convert import limits
from sites import write

PROSE = "The keeper wrote it down in the log, as she did every evening, and trimmed the wick."
ODT = {
    "mimetype": "application/vnd.oasis.opendocument.text",
    "content.xml": '<o:document-content xmlns:o="urn:oasis:names:tc:opendocument:xmlns:office:1.0"'
    ' xmlns:t="urn:oasis:names:tc:opendocument:xmlns:text:1.0"><o:body><o:text>'
    "<t:p>Ash glaze</t:p></o:text></o:body></o:document-content>",
}
NOTEBOOK = {
    "metadata": {"language_info": {"name": "python"}},
    "cells": [
        {"cell_type": "markdown", "source": ["# Kiln"]},
        {"cell_type": "code", "source": "1 + 1", "outputs": [{"data": {"text/plain": ["2"]}}]},
    ],
}
VTT = "WEBVTT\n\nNOTE no\n\n00:01.000 --> 00:02.000\n<v Ada>It is <i>hot</i>\n\n2\n00:02.000 --> "
SRT = "1\n00:00:01,000 --> 00:00:02,000\nOne\n\n2\n00:00:02,000 --> 00:00:03,000\nOne\ntwo\n"
CHAT = "03/04/2024, 09:10 - Oda: Grüße\n04/04/2024, 09:12 - Ilka: Später\n"


@pytest.mark.parametrize(
    ("name", "content", "markdown"),
    [
        ("a.csv", "glaze;kg\nash;1,5\n", "| glaze | kg |\n| --- | --- |\n| ash | 1,5 |"),
        ("a.tsv", "glaze\tkg\n*ash*\t1\n", "| glaze | kg |\n| --- | --- |\n| \\*ash* | 1 |"),
        ("a.rtf", r"{\rtf1 Ash {\b glaze}}", "Ash **glaze**"),
        ("a.odt", archive(ODT), "Ash glaze"),
        ("a.ipynb", json.dumps(NOTEBOOK), "# Kiln\n\n```python\n1 + 1\n```\n\n```text\n2\n```"),
        ("a.vtt", f"{VTT}00:03.000\n<v Ada>&amp; dry", "**Ada** 00:01  \nIt is hot & dry"),
        ("a.srt", SRT, "00:00:01  \nOne two"),
    ],
    ids=lambda value: value[:7] if value[:2] == "a." else "",
)
def test_a_format_is_read(read, name, content, markdown):
    assert read(name, content)[0].markdown == markdown


def test_evernote_gives_a_note_each_with_its_tasks_and_pictures(read):
    content = f'<div><en-todo checked="true"/>Fire</div><en-media hash="{md5(b"1").hexdigest()}"/>'
    note = (
        f"<note><title>Kiln</title><content><![CDATA[<en-note>{content}</en-note>]]></content>"
        f"<tag>clay</tag><resource><data>{b64encode(b'1').decode()}</data><mime>image/png</mime>"
        "</resource></note>"
    )
    first, second = read("a.enex", f"<en-export>{note * 2}</en-export>")
    assert first.markdown == "- [x] Fire\n\n![attachment.png](attachment:attachment.png)"
    assert (first.tags, first.key != second.key) == (("clay",), True)


def test_a_second_notion_export_updates_the_notes_of_the_first(tmp_path):
    notes, one, two = Vault.make(tmp_path), "1" * 32, "2" * 32
    for export, words in (("a", "Old"), ("b", "New")):
        pages = {
            f"{export}/Kiln {one}.md": f"# Kiln\n\n[Glaze](Glaze%20{two}.md) ![](p.png)",
            f"{export}/Glaze {two}.md": f"# Glaze\n\n{words}",
            f"{export}/p.png": saved(picture()),
        }
        write(tmp_path, {f"{export}.zip": archive({f"{export}-Part-1.zip": archive(pages)})})
        notes.ingest(tmp_path / f"{export}.zip")
    assert notes.notes() == ["inbox/glaze.md", "inbox/kiln.md"]
    assert "[[inbox/glaze|Glaze]] ![[attachments/" in notes.body("inbox/kiln.md")
    assert "New" in notes.body("inbox/glaze.md")


def test_an_archive_stays_within_its_folder_and_the_limits(read, monkeypatch):
    item, failure = read("a.zip", archive({"d/a.txt": "Ash", "in.zip": archive({"b.txt": "x"})}))
    assert (item.key.endswith("a.zip/d/a.txt"), failure.place) == (True, "a.zip/in.zip")
    assert "outside" in read("a.zip", archive({"../a.txt": "Ash"}))[0].cause
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 5_000)
    parts = {f"a-Part-{n}.zip": archive({f"{n}.txt": "a" * 3_000}) for n in (1, 2)}
    assert "larger" in read("a.zip", archive(parts))[0].cause


def test_a_saved_page_loses_its_menu_and_a_document_loses_nothing(read):
    links = '<a href="https://example.org/1">Sport</a> <a href="https://example.org/2">Login</a>'
    text = "".join(f"<p>Day {n}. {PROSE}</p>" for n in range(6))
    page, document = (
        read("a.html", f'<div class="{name}">{links}</div><div class="post-content">{text}</div>')
        for name in ("menu", "sources")
    )
    assert (page[0].markdown.count(PROSE), "Sport" in page[0].markdown) == (6, False)
    assert "Sport" in document[0].markdown


def test_code_in_word_keeps_its_indentation(read):
    run = '<w:r><w:rPr><w:rFonts w:ascii="Consolas"/></w:rPr><w:t>{}</w:t></w:r>'
    body = "".join(f"<w:p>{run.format(line)}</w:p>" for line in ("if a:", "    b"))
    assert read("a.docx", docx(body))[0].markdown == "```\nif a:\n    b\n```"


@pytest.mark.parametrize("stated", ["(anonymous)", "Report template", "C:\\a\\b", ""])
def test_a_pdf_is_called_what_its_first_page_says(read, stated):
    page = [(60, 800, 8, "Depot news"), (60, 760, 20, "Glaze trials"), (60, 700, 10, PROSE)]
    assert read("a.pdf", pdf([page], stated))[0].title == "Glaze trials"


def test_cells_between_a_tables_columns_stay_apart(read):
    rows = {700: {60: "a", 200: "b", 400: "c"}, 686: {60: "d", 230: "2", 260: "150"}}
    page = [(left, up, 10, text) for up, row in rows.items() for left, text in row.items()]
    assert read("a.pdf", pdf([page]))[0].markdown.endswith("| d |  | 2 | 150 |  |")


def test_a_scan_that_is_hard_to_read_is_flagged(read, real_ocr):
    clear = picture("Invoice for the glazes and the kiln")
    blurred = clear.resize((135, 21)).filter(ImageFilter.GaussianBlur(0.5)).resize(clear.size)
    good, bad = (read("a.png", saved(each), real_ocr)[0] for each in (clear, blurred))
    assert (good.warning, "hard to read" in bad.markdown) == (None, True)


def test_a_mails_quotes_are_block_quotes(read):
    (mail,) = read("a.eml", "From: a@example.org\n\n>> Free?\n>\n> Yes\n>\n> Now\nGood")
    assert mail.markdown.endswith("> > Free?\n>\n> Yes\n> \n> Now\n\nGood")


def test_slacks_edit_log_is_no_message(read):
    day = [{"ts": "1", "text": "New"}, {"ts": "2", "text": "Old", "subtype": "message_changed"}]
    (item,) = read("a.zip", archive({"channels.json": "[]", "a/1970-01-01.json": json.dumps(day)}))
    assert ("New" in item.markdown, "Old" in item.markdown) == (True, False)


@pytest.mark.parametrize(
    ("name", "text", "warning"),
    [
        ("a.eml", "From: a@example.org\n\nGrüße", "cp1252"),
        ("a.eml", "Subject: Grüße\n\nHi", "cp1252"),
        ("a.eml", "Subject: A\nContent-Type: text/plain; charset=utf-8\n\nGrüße", "cp1252"),
        ("a.eml", "Subject: A\nContent-Type: text/plain; charset=latin1\n\nGrüße", ""),
        ("a.txt", CHAT, "cp1252"),
        ("WhatsApp Chat with Oda.txt", "3 Apr, 9h10 Oda: Hi", "as a chat"),
    ],
)
def test_a_doubtful_read_gives_one_warning(tmp_path, name, text, warning):
    write(tmp_path, {name: text.encode("cp1252")})
    said = Vault.make(tmp_path).run("ingest", tmp_path / name, "--date-order", "day-first").stderr
    assert (said.count("warning"), warning in said) == (int(bool(warning)), True)
