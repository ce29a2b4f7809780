"""The manual's walk-through, as it is written there."""

import json
import re
import shlex
from pathlib import Path

import pytest

from sites import Site, knowledge, snapshot, write

PAGE = (Path(__file__).parents[2] / "docs/agents.md").read_text(encoding="utf-8")
STEPS = PAGE.partition("## From three lessons")[2]
OTHER_LESSONS = {
    "Slow page": ("The report page made one database query for each row.", "Use a join."),
    "Flaky test": ("A test failed at midnight because it read the real clock.", "Freeze time."),
    "Cart layout": ("The button overlapped the footer on small screens.", "Let the row wrap."),
}


def calls(tool):
    return list(map(json.loads, re.findall(rf'```json title="{tool}"\n(.*?)```', STEPS, re.DOTALL)))


def run(line):
    result = knowledge(*shlex.split(line))
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.usefixtures("model")
def test_three_lessons_become_a_published_pattern(tmp_path, monkeypatch, agent):
    monkeypatch.chdir(vault := write(tmp_path / "vault", {"index.md": "Our team's wiki."}))
    suggest, promote, build = re.findall(r"^knowledge (.+)", STEPS, re.MULTILINE)
    writer, reader = agent(vault, "--write"), agent(vault, "--private")
    for title, (problem, fix) in OTHER_LESSONS.items():
        writer("add_lesson", category="backend", title=title, problem=problem, solution=fix)
    ids = {writer("add_lesson", **lesson)["id"] for lesson in calls("add_lesson")}
    assert len(ids) == 3

    (question,) = calls("lessons")
    by_words = reader("lessons", **question | {"mode": "keyword", "limit": 10})
    assert ids.isdisjoint(lesson["id"] for lesson in by_words)
    assert {lesson["id"] for lesson in reader("lessons", **question)} == ids

    suggested = run(suggest)
    assert all(name in suggested for name in ids)
    assert not any(title in suggested for title in OTHER_LESSONS)
    pattern = vault / run(promote).strip()
    assert writer("patterns") == []
    pattern.write_text(pattern.read_text().replace("shareable: false", "shareable: true"))
    assert [found["title"] for found in writer("patterns")] == ["Idempotent retries"]

    run(build)
    site = Site(tmp_path / "site")
    assert "Idempotent retries" in site.text("patterns/backend/")
    for name in [*ids, *(lesson["title"] for lesson in calls("add_lesson")), *OTHER_LESSONS]:
        assert site.holding(Path(name).stem) == []
    published = snapshot(site.root)
    for lesson in (vault / "lessons").rglob("*.md"):
        lesson.unlink()
    run(build)
    assert snapshot(site.root) == published
