"""CVs that other programs laid out, and the dates in them."""

from pathlib import Path

import docx
import pytest
import typst
from bs4 import BeautifulSoup

from mkdocs_knowledge.career.reading.fetching import fetch
from mkdocs_knowledge.career.resumes.outline import find_period
from mkdocs_knowledge.career.resumes.parser import parse_resume

CVS = Path(__file__).with_name("cvs")


def read(file):
    """For each type, the first reading of each draft."""
    resume = parse_resume(fetch(str(file)).lines(), lambda _: False)
    found = {"unread": resume.unread}
    for draft in resume.drafts:
        found.setdefault(draft.type, []).append(draft.readings[0])
    return found


def rows(drafts, keys):
    def shown(value):
        return value["name"] if isinstance(value, dict) else value

    return [" | ".join(shown(each.get(key, "-")) for key in keys.split()) for each in drafts]


def roles(found):
    return rows(found["experience"], "title organization location start end")


def education(found):
    return rows(found["education"], "degree field institution start end")


def printed(name, folder):
    typst.compile(str(CVS / name), output=folder / "cv.pdf")
    return read(folder / "cv.pdf")


def test_plain_text_with_the_employer_above_its_roles():
    found = read(CVS / "classic.txt")
    assert found["person"][0]["name"]["display"] == "Priya Raghunathan"
    assert found["person"][0]["contact"]["phone"] == "+44 113 496 0123"
    assert roles(found) == [
        "Staff Software Engineer | Larkspur Payments Ltd | Leeds, UK | 2021-03 | present",
        "Senior Software Engineer | Larkspur Payments Ltd | - | 2018-09 | 2021-02",
        "Software Developer | Tern & Finch | Remote | 2014 | 2018",
    ]
    assert found["experience"][0]["achievements"][0].endswith("and no lost transactions")
    assert found["experience"][0]["skills-used"] == ["Go", "PostgreSQL", "Kubernetes"]
    assert education(found) == ["BSc | Mathematics | University of Aldermoor | 2011 | 2014"]
    assert found["unread"] == ["Fell running"]


def test_a_pdf_with_a_sidebar(tmp_path):
    found = printed("sidebar.typ", tmp_path)
    assert found["person"][0]["name"]["display"] == "Noor Haddad"
    assert roles(found) == [
        "Principal Product Designer | Velouria Health | Lyon, France | 2022-01 | present",
        "Interaction Designer | Atelier Brume | - | 2016-06 | 2021-12",
    ]
    assert found["experience"][1]["achievements"][0].endswith("to buy a ticket")
    assert rows(found["skill"], "name") == ["User Research", "Figma", "Accessibility"]


def test_a_german_docx_made_of_tables(tmp_path):
    document = docx.Document()
    for node in BeautifulSoup((CVS / "tabular.html").read_bytes(), "html.parser")(["h2", "tr"]):
        if node.name == "h2":
            document.add_paragraph().add_run(node.text).bold = True
            continue
        for cell, source in zip(document.add_table(1, 2).rows[0].cells, node("td"), strict=True):
            for part in source(["p", "li"]) or [source]:
                cell.add_paragraph(part.text, "List Bullet" if part.name == "li" else None)
    document.save(tmp_path / "cv.docx")
    found = read(tmp_path / "cv.docx")
    assert found["person"][0]["contact"]["location"] == "Lindenweg 4, 34117 Kassel"
    assert roles(found)[:2] == [
        "Teamleiter Softwareentwicklung | Fuldatal Systeme GmbH | Kassel | 2019-04 | present",
        "Softwareentwickler | Habichtswald Logistik AG | Baunatal | 2012-10 | 2019-03",
    ]
    assert education(found) == [
        "Master of Science | Informatik | Hochschule Werratal | 2005 | 2011",
        "Abitur | - | Goethe-Gymnasium Werratal | - | 2004",
    ]
    assert rows(found["skill"], "name level") == ["Java | advanced", "Python | beginner", "SQL | -"]
    assert found["unread"] == ["Geburtsdatum:\t12.03.1985"]


@pytest.mark.parametrize(
    ("text", "readings"),
    [
        ("Jan 2020 – Present", [("2020-01", "present")]),
        ("September 2018 to June 2019", [("2018-09", "2019-06")]),
        ("Jan '19 - Mar '21", [("2019-01", "2021-03")]),
        ("Jan – Mar 2020", [("2020-01", "2020-03")]),
        ("03/19 – 11/21", [("2019-03", "2021-11")]),
        ("2019-03 – 2021-11", [("2019-03", "2021-11")]),
        ("2015–18", [("2015", "2018")]),
        ("(2015-2018)", [("2015", "2018")]),
        ("01.04.2019 - 31.12.2020", [("2019-04-01", "2020-12-31")]),
        ("seit Okt. 2022", [("2022-10", "present")]),
        ("von März 2011 bis heute", [("2011-03", "present")]),
        ("Summer 2017", [("2017", "")]),
        ("03/04/2020 - now", [("2020-04-03", "present"), ("2020-03-04", "present")]),
        ("03/04/2020 - 12/31/2021", [("2020-03-04", "2021-12-31")]),
        ("2011-12", [("2011-12", ""), ("2011", "2012")]),
    ],
)
def test_date_styles(text, readings):
    assert find_period(f"Clerk\t{text}") == (readings, "Clerk")


@pytest.mark.parametrize("text", ["Led 2000 people", "Rolled out Office 2016", "ISO 27001:2013"])
def test_a_number_in_a_sentence_is_no_date(text):
    assert find_period(text) is None


def test_a_pdf_with_two_rows_to_each_entry(tmp_path):
    found = printed("two-rows.typ", tmp_path)
    assert found["person"][0]["name"]["display"] == "Mateo J. Okafor"
    assert roles(found) == [
        "Research Assistant | Redwater State University | Redwater, TX | 2020-06 | present",
        "Information Technology Support Specialist | Pinwheel | Austin, TX | 2018-09 | 2020-05",
    ]
    assert education(found) == [
        "Bachelor of Arts | Computer Science | Redwater State University | 2014-08 | 2018-05"
    ]
    assert "Minor in Business" in found["unread"]


def test_a_pdf_whose_dates_wrap_in_a_narrow_column(tmp_path):
    found = printed("dates-left.typ", tmp_path)
    assert roles(found) == [
        "Projektleiterin | Neckarwerk Antriebe GmbH & Co. KG | Esslingen | 2020-08 | present",
        "Wissenschaftliche Mitarbeiterin | Universität Albstadt | - | 2015-02 | 2020-07",
    ]
    assert rows(found["language"], "language level")[0] == "Deutsch | Muttersprache"
