"""What a CV leaves out to fit its pages, an agent's plan, and a model's verdicts."""

import json
from pathlib import Path

import pypdfium2
import pytest
import yaml

from sites import write

FIRST = {"text": "6+ years of Golang", "status": "partly met", "evidence": ["go"]}


def text_of(made):
    return made["documents"][0].read_text(encoding="utf-8")


@pytest.fixture
def plan(tmp_path):
    return lambda **values: ("--plan", write(tmp_path, {"p.json": json.dumps(values)}) / "p.json")


@pytest.mark.parametrize(("skill", "other", "pages"), [("Rust", "Java", 2), ("Java", "Rust", 1)])
def test_the_least_relevant_facts_go_and_are_reported(cv, vault, tmp_path, skill, other, pages):
    points = [f"Wrote service {n} in {name}" for name in ("Rust", "Java") for n in range(60)]
    role = {"id": "r", "type": "experience", "title": "Fitter", "organization": "signalwerk"}
    role |= {"start": 2001, "end": 2002, "person": "maren-oduya", "achievements": points}
    write(vault, {"kb/experiences/r.yaml": yaml.safe_dump(role)})
    posting = write(tmp_path, {"job.txt": f"Requirements\n- {skill}"}) / "job.txt"
    made = cv(*["--pages=1"] * (pages == 1), posting=posting, formats=["md", "pdf"])
    text, gone = text_of(made), [each["text"] for each in made["left_out"]]
    assert len(pypdfium2.PdfDocument(made["documents"][1])) == pages
    assert (f"service 0 in {skill}" in text, f"in {other}" in text) == (True, False)
    assert all((f"- {point}\n" in text) != (point in gone) for point in points)
    assert text.count("\n### ") >= 5  # Every role, and the degree.
    assert f"service 59 in {other} (no room)" in Path(made["report"]).read_text(encoding="utf-8")


def test_a_plan_gives_the_summary_the_facts_and_their_order(cv, plan):
    facts = ["sql", "go", "windfeld-developer", "nordkai-head-of-data#3", "nordkai-head-of-data#1"]
    made = cv(*plan(facts=facts, summary="She has 14 years of SQL."))
    text = text_of(made)
    parts = ("14 years of SQL.", "SQL (14 years), Go (4 years)\n", "Windfeld", "Brought", "Grew")
    assert sorted(parts, key=text.index) == list(parts)
    assert not any(words in text for words in ("Python", "Moved 140", "Engineering leader"))
    assert {each["reason"] for each in made["left_out"]} == {"not chosen"}


def test_a_plan_judges_requirements_and_adds_those_that_were_missed(cv, plan):
    missed = {"text": "Own the budget", "status": "not met", "optional": True}
    rows = cv(*plan(requirements=[FIRST, missed]))["requirements"]
    judged = [(row["text"], row["status"], row["optional"]) for row in rows if row["judge"]]
    assert judged == [(FIRST["text"], "partly met", False), ("Own the budget", "not met", True)]


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"facts": ["scrum"]}, "`scrum` is not among"),
        ({"summary": "Former CTO."}, "CTO"),
        ({"requirements": [FIRST | {"evidence": ["nordkai-product-lead"]}]}, "none of the"),
        ({"requirements": [FIRST | {"evidence": []}]}, "cites no fact"),
        ({"requirements": [FIRST | {"text": "Cobol"}]}, "does not quote"),
        ({"fact": []}, "unknown field"),
    ],
)
def test_a_plan_that_the_graph_does_not_bear_out_is_refused(cv, plan, vault, values, message):
    assert message in cv(*plan(**values), status=2)
    assert not (vault / "output").exists()


def test_a_models_verdict_counts_only_with_real_evidence(cv, model):
    invented = {"text": "Java or Scala", "status": "met", "evidence": ["java"]}
    server = model({"requirements": [FIRST, invented]})
    assert not any(row["judge"] for row in cv("--no-model")["requirements"])
    assert not server.requests
    made = cv()
    assert [row["text"] for row in made["requirements"] if row["judge"]] == [FIRST["text"]]
    assert "cites `java`" in made["warnings"][0]
