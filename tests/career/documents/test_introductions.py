"""`knowledge career intro`, and the grammar behind it."""

import json
import re
from pathlib import Path

import pytest

from mkdocs_knowledge.career.language import grammar
from sites import knowledge, write

TONES = ("technical", "business", "academic")


@pytest.fixture
def intro(vault):
    def run(topic, tone="technical", who="maren-oduya"):
        arguments = (who, "--topic", topic, "--tone", tone, "--vault", vault, "--json")
        result = knowledge("career", "intro", *arguments)
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return run


def add(file, text):
    file.write_text(file.read_text(encoding="utf-8") + text, encoding="utf-8")


def test_the_short_version_is_prose_about_the_topic(intro):
    made = intro("Kubernetes")
    assert made["short"] == (
        "Maren Oduya is Head of Data Platforms at Nordkai Freight and has five years of hands-on "
        "experience with Kubernetes. Today’s talk goes into the details of Kubernetes."
    )
    assert made["short"] in Path(made["file"]).read_text(encoding="utf-8")


@pytest.mark.parametrize("tone", TONES)
def test_only_facts_that_bear_on_the_topic_are_told(intro, tone):
    text = intro("Kubernetes", tone)["long"]
    assert "moved 140 data pipelines" in text
    assert not re.search("Python|forecast|Windfeld|department|machine", text, re.IGNORECASE)


@pytest.mark.parametrize("tone", TONES)
def test_a_result_stands_with_its_own_role_and_before_the_earlier_ones(intro, tone):
    text = intro("", tone)["long"]
    told, earlier = text.split("Earlier experience includes work as ")
    assert "As Head of Data Platforms, " in told
    assert not re.search("grew the department|moved 140", earlier)


def test_each_tone_chooses_its_own_facts(intro):
    marks = ("hands-on experience", "years of experience, most recently in logistics", "an M.Sc.")
    for tone, own in zip(TONES, marks, strict=True):
        text = intro("machine learning", tone)["long"]
        assert [mark for mark in marks if mark in text] == [own]


@pytest.mark.parametrize("tone", TONES)
def test_pronouns_come_only_from_the_profile(intro, vault, tone):
    gendered = r"(?i)\b(?:s?he|his|him|her)\b"
    assert not re.search(gendered, intro("", tone)["long"])
    add(vault / "kb/profiles/maren-oduya.yaml", "pronouns: she/her\n")
    assert set(re.findall(gendered, intro("", tone)["long"].lower())) in ({"she"}, {"she", "her"})
    add(vault / "kb/profiles/tobias-lindqvist.yaml", "pronouns: they/them\n")
    text = intro("", tone, "tobias-lindqvist")["long"].lower()
    assert "they " in text
    assert not re.search(r"they (?:is|has|was|owns)\b", text)


def test_a_role_that_has_ended_is_told_in_the_past(intro, vault):
    role = vault / "kb/experiences/nordkai-head-of-data.yaml"
    role.write_text(role.read_text().replace("end: present", "end: 2024-06"))
    text = intro("")["long"]
    assert "was most recently Head of Data Platforms" in text
    assert "leads" not in text


def test_a_topic_that_fits_nothing_is_a_warning_and_an_empty_profile_an_error(intro, vault):
    assert "Nothing in the profile bears on" in intro("beekeeping")["warnings"][0]
    write(vault, {"kb/profiles/ada.yaml": "id: ada\ntype: person\nname: Ada Quill"})
    result = knowledge("career", "intro", "ada", "--vault", vault)
    assert (result.exit_code, "career interview ada" in result.stderr) == (2, True)


def test_a_template_arranges_the_file(intro, vault):
    write(vault, {"templates/intro-speaker.md": "{{ topic }} ({{ tone }}): {{ short | length }}"})
    text = Path(intro("*Go*")["file"]).read_text()
    assert text.endswith("\\*Go\\* (technical): 1\n")


@pytest.mark.parametrize(
    "phrase",
    [
        "an Engineer", "a Developer", "a UX Designer", "an SRE", "an ML Engineer", "an MBA",
        "an M.Sc.", "a B.Eng.", "a PhD", "an Honorary Fellow", "a University Lecturer",
        "a User Researcher", "an Underwriter", "a European Affairs Officer", "an iOS Developer",
        "an HR Partner", "a NASA Fellow", "an MLOps Engineer", "Head of Sales", "CTO",
        "Professor of Physics", "Vice President",
    ],
)  # fmt: skip
def test_articles(phrase):
    assert grammar.as_office(re.sub("^an? ", "", phrase)) == phrase


@pytest.mark.parametrize(
    ("text", "current", "past"),
    [
        ("Cut costs by a third.", "cut costs by a third", "cut costs by a third"),
        ("I led the move", "led the move", "led the move"),
        ("Promoted to lead", "was promoted to lead", "was promoted to lead"),
        ("Responsible for sales", "is responsible for sales", "was responsible for sales"),
        ("Leads three teams", "leads three teams", None),
        ("Distributed systems for banks", None, None),
        ("Doubled our revenue", None, None),
        ("Aufbau eines Teams", None, None),
    ],
)
def test_a_fragment_is_spoken_only_if_it_makes_a_sentence(text, current, past):
    assert grammar.predicate(text, is_current=True) == current
    assert grammar.predicate(text, is_current=False) == past


def test_lists():
    lists = (["A"], ["A", "B"], ["A", "B", "C"], ["A and B", "C"])
    assert list(map(grammar.listed, lists)) == ["A", "A and B", "A, B and C", "A and B, and C"]
