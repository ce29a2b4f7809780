"""Filters on properties and dates, lessons in one file, and likeness without a model."""

import json
import subprocess
from datetime import date

import pytest

from mkdocs_knowledge import api
from sites import knowledge, write

NOTES = {
    "a.md": "---\ndate: 2026-03-01\nOwner: Ada  Reed\nsize: 3\nreview: {by: [Bo, Cy]}\n---\nKiln.",
    "b.md": "---\ndate: 2026-04-15T23:30:00-05:00\nowner: '[[people/Bo]]'\ndone: true\n---\nKiln.",
    "c.md": "---\ndate: 2025\nstatus: open\nowner:\n---\nKiln.",
    "d.md": "Kiln.",
    "e.md": f"---\ndate: {date.today()}\n---\nGlaze.",
}


def found(vault, *arguments):
    result = knowledge(*arguments, "--vault", vault, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["kiln", "--where", "owner=ada reed"], "a"),
        (["kiln", "--where", "owner = Bo"], "b"),
        (["kiln", "--where", "owner"], "ab"),
        (["kiln", "--where", "owner="], "cd"),
        (["kiln", "--where", "owner!=Bo", "--where", "status!=open"], "ad"),
        (["kiln", "--where", "review.by=cy", "--where", "size=3"], "a"),
        (["kiln", "--where", "done=true"], "b"),
        (["kiln", "--since", "2026-03-01", "--until", "2026-03"], "a"),
        (["kiln", "--since", "2026-03-02", "--until", "15.04.2026"], "b"),
        (["kiln", "--until", "2025-06-01"], "c"),
        (["", "--since", "2d"], "e"),
        (["--where", "status=open"], "c"),
        (["kiln", "--shareable", "--where", "size=3"], ""),
        (["kiln", "--shareable", "--where", "status=open"], "c"),
    ],
)
def test_conditions(tmp_path, arguments, expected):
    for command in ("search", "context"):
        results = found(write(tmp_path, NOTES), command, *arguments)
        assert "".join(sorted(result["path"][0] for result in results)) == expected


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["x", "--since", "3/4/2026"], "day or the month"),
        (["x", "--where", "=1"], "KEY=VALUE"),
        ([], "Give a query"),
    ],
)
def test_a_wrong_condition_is_named(tmp_path, arguments, cause):
    result = knowledge("search", *arguments, "--vault", tmp_path)
    assert (result.exit_code, cause in result.stderr) == (2, True)


def test_a_commit_dates_a_note(tmp_path):
    write(tmp_path, {"d.md": "Kiln."})
    assert api.search("kiln", tmp_path, since="2020") == []
    for command in ("init", "add .", "-c user.name=A -c user.email=a@example.org commit -m Add"):
        subprocess.run(["git", *command.split()], cwd=tmp_path, check=True, capture_output=True)
    assert len(api.search("kiln", tmp_path, since="2020")) == 1


@pytest.mark.parametrize("label", ["**Problem:** {}", "#### Problem\n\n{}"])
def test_each_lesson_of_one_file_is_a_result(tmp_path, label):
    lessons = {"Slow start": "The cache was cold.", "Stale page": "The cache was never cleared."}
    text = "".join(f"### {title}\n\n{label.format(p)}\n\n" for title, p in lessons.items())
    write(tmp_path, {"Lessons Learned.md": f"# Lessons\n\nOur log.\n\n## Backend\n\n{text}"})
    assert {(r.title, r.heading, r.url) for r in api.search("cache", tmp_path)} == {
        ("Slow start", "Slow start", "Lessons-Learned/#slow-start"),
        ("Stale page", "Stale page", "Lessons-Learned/#stale-page"),
    }
    assert [result.title for result in api.search("log", tmp_path)] == ["Lessons"]


def test_related_notes_share_words_or_links(tmp_path, monkeypatch):
    notes = {
        "Raku.md": "---\naliases: [Quick firing]\n---\nCrackle glaze in the kiln. See [[Smoke]].",
        "Celadon.md": "A green crackle glaze from the kiln.",
        "Smoke.md": "Sawdust burns.",
        "Barrel.md": "[[Smoke]]",
        "Taxes.md": "Forms are due.",
    }
    monkeypatch.chdir(write(tmp_path / "vault", notes).parent)
    for name in ("Raku.md", "raku", "Quick firing", "vault/Raku.md"):
        related = found("vault", "related", name, "--mode", "keyword")
        assert {note["path"] for note in related} == {"Celadon.md", "Smoke.md", "Barrel.md"}
        assert related[0]["path"] == "Celadon.md"
    missing = knowledge("related", "Porcelain", "--vault", "vault")
    assert (missing.exit_code, "no note `Porcelain`" in missing.stderr) == (2, True)


def test_duplicates_pair_each_copy_with_the_first(tmp_path):
    text = " ".join(f"step{number}" for number in range(60))
    notes = {
        "a.md": text,
        "b.md": f"---\ntitle: Copy\n---\n**{text.upper()}**",
        "c.md": text.replace("step30", "other"),
        "d.md": text[:200],
        **{f"stub{number}.md": "To do." for number in range(3)},
    }
    pairs = found(write(tmp_path, notes), "duplicates", "--mode", "keyword")
    assert [(pair["path"], pair["other_path"], pair["score"]) for pair in pairs] == [
        ("a.md", "b.md", 1),
        ("a.md", "c.md", round(55 / 61, 4)),
    ]
    assert len(found(tmp_path, "duplicates", "--mode", "keyword", "--threshold", "0.95")) == 1
