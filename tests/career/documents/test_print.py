"""The PDF and the DOCX, read back as an applicant-tracking system would."""

import docx
import pypdfium2
import pytest
import typst
import yaml

from careers import AWKWARD
from mkdocs_knowledge.career.reading.lines import markdown_blocks
from sites import write

MARKUP = [*AWKWARD, '#read("/x")', "= Title", "@label", "a // b", "office affluent -- ..."]
MARKUP.remove("日本語")


def pdf_text(file):
    return "\n".join(page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(file))


def letters(text):
    return "".join(text.replace("•", "").replace("\ufffe", "-").split())


def person(vault, name, achievements=()):
    role = {"id": "role", "type": "experience", "title": "Fitter", "start": 2020, "person": "ada"}
    role |= {"organization": "signalwerk", "achievements": list(achievements)}
    profile = {"id": "ada", "type": "person", "name": name}
    files = {"kb/profiles/ada.yaml": profile, "kb/experiences/role.yaml": role}
    write(vault, {path: yaml.safe_dump(values).encode() for path, values in files.items()})


def test_all_three_formats_hold_the_same_text_in_the_same_order(cv, vault):
    person(vault, "Ada *Quill*", MARKUP)
    text, pdf, word = cv(who="ada", posting=None, formats=())["documents"]
    blocks = markdown_blocks(text.read_text(encoding="utf-8").split("---\n", 2)[2])
    assert blocks[0].text == "Ada *Quill*"
    assert [block.text for block in blocks if block.kind == "bullet"] == MARKUP
    wanted = letters("".join(block.text for block in blocks))
    assert letters(pdf_text(pdf)) == wanted
    assert letters("".join(each.text for each in docx.Document(word).paragraphs)) == wanted


def test_both_have_real_headings_lists_and_metadata(cv):
    pdf, word = cv(formats=["pdf", "docx"], posting="teamleitung.txt")["documents"]
    document, content = pypdfium2.PdfDocument(pdf), pdf.read_bytes()
    metadata = document.get_metadata_dict()
    assert (metadata["Title"], metadata["Author"]) == ("Maren Oduya – Lebenslauf", "Maren Oduya")
    assert "Python" in metadata["Keywords"]
    assert "Ausbildung" in [each.get_title() for each in document.get_toc()]
    assert all(tag in content.replace(b" ", b"") for tag in (b"/S/H2", b"/S/LI", b"/Lang(de)"))

    document = docx.Document(word)
    styles = {each.text.split("\t")[0]: each.style.name for each in document.paragraphs}
    assert styles["Ausbildung"] == "Heading 1"
    assert styles["Software Developer"] == "Heading 2"
    assert styles["Grew the department from 6 to 19 engineers"] == "List Bullet"
    assert not document.tables
    assert document.core_properties.title == "Maren Oduya – Lebenslauf"


@pytest.mark.parametrize("name", ["Ольга Ковальчук", "Νίκος Παπαδάκης", "Nguyễn Thị Łucja"])
def test_names_in_other_alphabets_are_printed(cv, vault, name):
    person(vault, name)
    assert name in pdf_text(cv(who="ada", formats=["pdf"])["documents"][0])


def test_a_letter_that_no_font_has_fails_the_pdf_and_not_the_rest(cv, vault, monkeypatch):
    embedded = typst.Fonts(include_system_fonts=False)
    monkeypatch.setattr(typst, "Fonts", lambda **_: embedded)
    person(vault, "山田 花子")
    made = cv(who="ada", formats=(), status=1)
    assert [file.suffix for file in made["documents"]] == [".md", ".docx"]
    assert "山" in made["warnings"][-1]
    assert "Install a font" in made["warnings"][-1]


def test_a_few_lines_too_many_do_not_start_a_page(cv, vault):
    person(vault, "Ada Quill", [f"Result {number}" for number in range(48)])
    pdf = cv("--paper", "a4", who="ada", formats=["pdf"])["documents"][0]
    assert len(pypdfium2.PdfDocument(pdf)) == 1


def test_a_partner_starts_on_the_page_of_their_first_role(cv):
    made = cv(who="oduya-lindqvist", posting="dotnet.html", formats=["pdf"])
    joint = next(file for file in made["documents"] if file.stem == "oduya-lindqvist-cv")
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(joint)]
    assert len(pages) == 2
    assert pages[1].startswith("Tobias Lindqvist, Product and Delivery Lead")


def test_control_characters_break_no_format(cv, vault):
    person(vault, "Ada\x01 Quill\n", ["Rang the \x07bell"])
    _, pdf, word = cv(who="ada", formats=())["documents"]
    assert "Rang the bell" in pdf_text(pdf)
    assert docx.Document(word).core_properties.author == "Ada Quill"
