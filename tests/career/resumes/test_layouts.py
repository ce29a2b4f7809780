"""Written CVs without a model: a role is right, or it is not proposed."""

from pathlib import Path

import pytest
import typst

from mkdocs_knowledge.career.language.periods import PERIOD, readings
from mkdocs_knowledge.career.reading.fetching import fetch
from mkdocs_knowledge.career.reading.lines import text_lines
from mkdocs_knowledge.career.resumes.parser import parse_resume

CVS = Path(__file__).with_name("cvs")


def roles(lines):
    resume = parse_resume(lines, lambda name: name == "Known")
    found = [draft.readings[0] for draft in resume.drafts if draft.type == "experience"]
    rows = [(r["title"], r["organization"]["name"], r["start"], r["end"]) for r in found]
    return list(map(" | ".join, rows)), found, resume.unread


@pytest.mark.parametrize(
    "header",
    [
        "Analyst at Acme Ltd\t2020 - 2021",
        "Analyst | Acme Ltd | Leeds | 2020 - 2021",
        "Acme Ltd\tLeeds, UK\nAnalyst\t2020 \xad 2021",
        "Analyst\t2020 - 2021\nAcme Ltd\tLeeds",
    ],
)
def test_a_role_with_a_plain_title_employer_and_period_is_read(header):
    rows, found, _ = roles(text_lines(f"Experience\n{header}\n- A low\xadlatency queue"))
    assert rows == ["Analyst | Acme Ltd | 2020 | 2021"]
    assert found[0]["achievements"] == ["A low-latency queue"]


@pytest.mark.parametrize(
    "text",
    [
        "Experience\nData Analyst, Fernhill Labs – Leeds, UK\tMay 2021 – Aug 2023",
        "Experience\nAnalyst at Acme, Leeds\t2020 - 2021",
        "Experience\nAnalyst\tLeeds\t2020 - 2021",
        "Experience\nAnalyst | Known | Acme Ltd | 2020 - 2021",
        "Experience\nAnalyst | Acme Ltd | 2020",
        "Experience\n2020 - 2021\nAnalyst | Acme Ltd",
        "Experience\nAnalyst | Acme Ltd | 2020 - 2021\nEngineer | Known | 2018 - 2019",
        "Education\nEngineer | Acme Ltd | 2020 - 2021",
        "## Experience\n## Courses\nEngineer | Acme Ltd | 2020 - 2021",
    ],
)
def test_a_doubtful_role_is_listed_and_not_proposed(text):
    rows, _, unread = roles(text_lines(text))
    assert rows == []
    assert text.splitlines()[-1] in unread


@pytest.mark.parametrize("name", sorted(file.name for file in CVS.iterdir()))
def test_no_layout_gives_a_wrong_role(name, tmp_path):
    if (file := CVS / name).suffix == ".typ":
        typst.compile(str(file), output=(file := tmp_path / "cv.pdf"))
    plain = {"classic.txt": ["Staff Software Engineer | Larkspur Payments Ltd | 2021-03 | present"]}
    assert roles(fetch(str(file)).lines())[0] == plain.get(name, [])


@pytest.mark.parametrize(
    ("text", "wanted"),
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
def test_date_styles(text, wanted):
    assert readings(PERIOD.search(text)) == wanted
