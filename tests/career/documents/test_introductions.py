"""`knowledge career intro` and `verify`."""

import json
import re
from pathlib import Path

import pytest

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


def test_the_plain_versions_grow_and_do_not_repeat_themselves(intro):
    made = intro("Kubernetes")
    assert made["short"] == (
        "Maren Oduya, Head of Data Platforms at Nordkai Freight GmbH, speaks on “Kubernetes”."
    )
    assert made["short"] in Path(made["file"]).read_text(encoding="utf-8")
    assert [made["long"].count(words) for words in ("Maren", "Nordkai", "Moved 140")] == [1, 1, 1]


@pytest.mark.parametrize("tone", TONES)
def test_only_facts_that_bear_on_the_topic_are_told(intro, tone):
    text = intro("Kubernetes", tone)["long"]
    assert not re.search("Python|forecast|Windfeld|department|machine", text, re.IGNORECASE)


def test_each_tone_leads_with_its_own_facts(intro):
    marks = ("Python", "Grew the department", "M.Sc.")
    for tone, own in zip(TONES, marks, strict=True):
        assert [mark for mark in marks if mark in intro("", tone)["medium"]] == [own]


def test_a_role_that_has_ended_is_told_in_the_past(intro, vault):
    role = vault / "kb/experiences/nordkai-head-of-data.yaml"
    role.write_text(role.read_text().replace("end: present", "end: 2024-06"))
    text = intro("")["long"]
    assert "most recently Head of Data Platforms" in text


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
    ("text", "unsupported"),
    [
        ("Maren Oduya is Head of Data Platforms at Nordkai Freight, since April 2021.", []),
        ("At Nordkai, Maren's team cut costs by 32 percent. She has twelve years of Python.", []),
        ("Runs K8s. Her service answers 4000 requests a second.", []),
        (
            "She is Head of Logistics at Nordkai Shipping.",
            ["Head of Logistics", "Nordkai Shipping"],
        ),
        ("Google hired Dr Oduya, a professor.", ["Google", "Dr Oduya", "professor"]),
        ("She has 19 years of Python, and cut 140% or $32.", ["19 year", "140%", "$32"]),
        ("She leads seventeen teams and thousands of people.", ["seventeen", "thousands"]),
        ("She joined in March 2018, and left in 1999.", ["March 2018", "1999"]),
        ("She works with Tobias.", ["Tobias"]),
    ],
)
def test_names_titles_numbers_and_dates_are_checked(vault, tmp_path, text, unsupported):
    file = write(tmp_path, {"bio.md": text}) / "bio.md"
    result = knowledge("career", "verify", "maren-oduya", file, "--vault", vault, "--json")
    assert json.loads(result.stdout) == {"unsupported": unsupported}
    assert result.exit_code == bool(unsupported)


@pytest.mark.parametrize(("title", "status"), [("Head of Data Platforms", 0), ("CTO", 2)])
def test_an_agents_text_is_saved_only_if_the_graph_bears_it_out(vault, tmp_path, title, status):
    versions = {"short": "Maren speaks on Zig.", "medium": "Maren.", "long": f"Maren is {title}."}
    file = write(tmp_path, {"text.json": json.dumps(versions)}) / "text.json"
    result = knowledge(
        "career", "intro", "maren-oduya", "--topic=Zig", "--text", file, "--vault", vault
    )
    assert (result.exit_code, title in result.output) == (status, True)
    assert (vault / "output").exists() != bool(status)
