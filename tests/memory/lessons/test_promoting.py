import codecs
import random
import shlex
from itertools import combinations
from statistics import fmean

import pytest

from mkdocs_knowledge.contexts import find_context
from mkdocs_knowledge.memory import state
from mkdocs_knowledge.memory.events import read_events
from mkdocs_knowledge.memory.lessons import similarity
from mkdocs_knowledge.memory.lessons.parser import parse_lessons
from mkdocs_knowledge.memory.lessons.similarity import SimilarityMeasure
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.vault.privacy.markers import marking_of
from sites import knowledge, snapshot

SECTION = "missing-configyml"


def forgetful(vault):
    return [
        vault.add(
            f"No event was logged when the {thing} was created.",
            f"Log the event after inserting the {thing}.",
            f"--title=Canary {thing}",
            "--tags=canary",
            "--pattern=Log each insert.",
            f"--example=```python\nkey = insert('{thing}')\nlog(f'{thing}_created {{key}}')\n```",
        )["id"]
        for thing in ("course", "invoice", "team")
    ]


def groups(vault, *arguments):
    found = vault.json("pattern", "suggest", *arguments)
    return found["mode"], [{each["id"] for each in group["lessons"]} for group in found["groups"]]


def test_three_of_a_kind_are_suggested_until_they_are_promoted(vault, monkeypatch):
    monkeypatch.setattr(similarity, "is_ready", lambda _: False)
    assert groups(vault) == ("keyword", [])
    three = set(forgetful(vault))
    two = {vault.add("The disk filled up.", "Rotate files.")["id"] for _ in range(2)}
    assert groups(vault) == ("keyword", [three])
    assert groups(vault, "--at-least=2") == ("keyword", [two, three])
    result = vault.run("pattern", "suggest")
    assert result.stderr == "Lessons compared by their words: 5.\n"
    assert knowledge(*shlex.split(result.stdout.strip().splitlines()[-1])[1:]).exit_code == 0
    assert groups(vault) == ("keyword", [])


@pytest.mark.parametrize("solution", ["Fixed.", "It works now, see above.", "Behoben"])
@pytest.mark.parametrize("mode", ["keyword", "semantic"])
def test_a_solution_that_says_nothing_joins_no_lessons(vault, request, mode, solution):
    if mode == "semantic":
        request.getfixturevalue("model")
    for problem in ("The certificate expired.", "The dialog lost focus.", "Invoices were late."):
        vault.add(problem, solution)
    full = {vault.add(f"The {each} disk filled up.", solution)["id"] for each in ("log", "a", "b")}
    assert groups(vault, f"--mode={mode}") == (mode, [full])


@pytest.mark.usefixtures("model")
def test_the_model_finds_one_problem_in_other_words(vault):
    assert groups(vault) == ("semantic", [])
    same = {
        vault.add("The importer ran out of RAM on a huge file.", "Stream it.")["id"],
        vault.add("Big uploads exhausted the server's memory.", "Read in chunks.")["id"],
        vault.add("OOM kill while loading a large CSV.", "Process row by row.")["id"],
    }
    vault.add("The TLS certificate expired.", "Renew it automatically.")
    vault.add("The dialog lost keyboard focus.", "Trap the focus.")
    assert groups(vault) == ("semantic", [same])
    assert groups(vault, "--mode=keyword") == ("keyword", [])


@pytest.mark.parametrize("seed", range(10))
def test_groups_are_those_of_plain_average_linkage(seed):
    draw, size = random.Random(seed).random, 14
    scores = {pair: draw() for pair in map(frozenset, combinations(range(size), 2))}
    expected = [frozenset([number]) for number in range(size)]

    def mean(pair):
        return fmean(scores[frozenset([a, b])] for a in pair[0] for b in pair[1])

    while mean(best := max(combinations(expected, 2), key=mean)) >= 0.6:
        expected = [*(group for group in expected if group not in best), best[0] | best[1]]
    text = "".join(f"## {n}\n**Problem:** a\n**Solution:** b\n" for n in range(size))
    measure = SimilarityMeasure(
        "", lambda a: [scores.get(frozenset([a, b]), 1) for b in range(size)], 0.6
    )
    found = similarity.recurring(parse_lessons("lessons-learned.md", text).entries, measure, 2)
    assert {frozenset(int(each.title) for each in group.lessons) for group in found} == {
        group for group in expected if len(group) > 1
    }


def test_the_draft_can_be_applied_and_is_linked_both_ways(vault):
    ids = forgetful(vault)
    pattern = vault.json("pattern", "promote", *ids)
    assert pattern["id"] == "patterns/backend/log-each-insert.md"
    assert pattern["related"] == [name.removesuffix(".md") for name in ids]
    assert pattern["problem"] == "No event was logged when the course was created."
    assert "- Log the event after inserting the team." in pattern["usage"]
    filled = vault.run("pattern", "apply", "log-each-insert", "value1=user").stdout
    assert filled == "key = insert('user')\nlog(f'user_created {key}')\n"
    assert {*map(tuple, (each["related"] for each in vault.json("lesson", "list")))} == {
        ("patterns/backend/log-each-insert",)
    }
    assert not any(note["shareable"] for note in vault.json("list"))
    event = read_events(find_context(Project.find(vault.root), ()))[-1]
    assert (event.event, event.details["lessons"]) == ("pattern created", ids)


def test_lessons_without_code_give_a_checklist(vault):
    ids = [vault.add("It broke.", fix)["id"] for fix in ("Stop {it}.", "Start.", "Start.")]
    own = ["--title=Restart", "--category=Ops", "--problem=Stuck", "--solution=![[x]]"]
    pattern = vault.json("pattern", "promote", *ids, *own)
    assert pattern["id"] == "patterns/ops/restart.md"
    assert (pattern["template"], pattern["variables"]) == ("- [ ] Stop {it}.\n- [ ] Start.", [])
    assert (pattern["problem"], pattern["solution"]) == ("Stuck", "![[x]]")


def test_links_become_labels_but_the_brackets_of_code_stay(vault):
    problem = 'handlers[name](event), f[x]() and table[["a"]] broke '
    vault.write({"lessons/x.md": f"**Problem:** {problem}[[db/Redis]]\n**Solution:** Mend it"})
    assert vault.json("pattern", "promote", "x")["problem"] == f"{problem}Redis"


def test_a_shared_pattern_shows_no_trace_of_its_private_lessons(vault, build):
    ids = forgetful(vault)
    by_hand = (
        f"---\nshareable: false\n---\n**Problem:** As in [[{ids[0]}|canary]], ![[Canary team]] and "
        f"[canary](../{ids[1]}). %% canary %%\n**Solution:** See `{ids[2]}` and [[canary|Redis]]."
        f"\n**Example:** [[Canary course]]\n**Context:** [[#canary]]"
    )
    vault.write({"lessons/canary-by-hand.md": by_hand, "index.md": "# Home"})
    path = vault.json("pattern", "promote", "canary-by-hand", *ids)["id"]
    vault.share(path)
    site = build(snapshot(vault.root), "--strict")
    assert "As in another lesson" in site.text("patterns/backend/log-each-insert/")
    assert not site.holding("canary") + site.holding("Canary") + site.holding("lessons/")
    alone = build({name: (vault.root / name).read_bytes() for name in (path, "index.md")})
    assert snapshot(site.root) == snapshot(alone.root)


def test_a_published_lesson_shows_no_trace_of_its_private_pattern(vault, build, collection):
    vault.write({"lessons-learned.md": collection})
    before = build(snapshot(vault.root))
    path = vault.json("pattern", "promote", f"lessons-learned.md#{SECTION}")["id"]
    assert snapshot(build(snapshot(vault.root), "--strict").root) == snapshot(before.root)
    vault.share(path)
    page = build(snapshot(vault.root)).content(f"{path[:-3]}/")
    assert page.select(f"a[href$='lessons-learned/#{SECTION}']")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("", '---\nrelated: ["[[patterns/general/t]]"]\n---\n'),
        (
            "---\nrelated:\n  - '[[a]]' # Why\nz: é\n---\n",
            "---\nrelated:\n  - '[[a]]' # Why\n  - \"[[patterns/general/t]]\"\nz: é\n---\n",
        ),
        ('+++\nrelated = "a"\n+++\n', '+++\nrelated = ["a", "[[patterns/general/t]]"]\n+++\n'),
    ],
)
def test_a_persons_file_keeps_every_other_byte(vault, before, after):
    def saved(head):
        text = f"{head}**Problem:** a  \n**Solution:** b"
        return codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le")

    vault.write({"lessons/x.md": saved(before)})
    vault.run("pattern", "promote", "x", "--title=T")
    assert (vault.root / "lessons/x.md").read_bytes() == saved(after)


def test_a_lesson_with_a_bare_marker_stays_private_when_it_is_linked(vault):
    vault.write({"lessons/x.md": "\n\ndraft: true\n\n**Problem:** a\n**Solution:** b"})
    vault.run("pattern", "promote", "x")
    assert marking_of((vault.root / "lessons/x.md").read_text()).shareable is False


def test_a_file_that_an_edit_would_harm_is_left_alone(vault):
    content = b"---\nrelated: {a: b}\n---\n**Problem:** a\n**Solution:** b"
    vault.write({"lessons/x.md": content})
    result = vault.run("pattern", "promote", "x", status=1)
    assert "lessons/x.md:1: it cannot be edited" in result.stderr
    assert (vault.root / "lessons/x.md").read_bytes() == content


def test_a_promotion_that_cannot_be_made_changes_nothing(vault):
    name = vault.add()["id"]
    vault.write({"patterns/backend/taken.md": "Mine"})
    vault.write({"lessons/drawn.md": "**Problem:** a\n**Solution:** ![[sketch.png]]"})
    before = snapshot(vault.root)
    assert "neither code" in vault.run("pattern", "promote", "drawn", "--title=T", status=2).stderr
    assert "`a`, `b`" in vault.run("pattern", "promote", name, "a", "b", status=2).stderr
    assert "exists" in vault.run("pattern", "promote", name, "--title=Taken", status=2).stderr
    assert snapshot(vault.root) == before


def test_the_wiki_lists_lessons_by_category_and_newest_first(vault, build):
    for title, category in (("B", "backend"), ("C", "testing"), ("A", "backend"), ("D", "backend")):
        vault.share(vault.add(title, category=category)["id"])
    piano = "---\ntype: lesson\ndate: 2025-01-0{}\n---\nScales"
    vault.write({f"piano/week {number}.md": piano.format(number) for number in (1, 2)})
    site = build(snapshot(vault.root))
    assert list(site.links("lessons/")) == ["backend", "testing"]
    assert list(site.links("lessons/backend/")) == ["D", "A", "B"]
    assert list(site.links("categories/lesson/")) == ["D", "A", "C", "B", "week 1", "week 2"]


def test_promoting_waits_for_whoever_is_tagging(vault, monkeypatch):
    lesson = vault.add()["id"]
    monkeypatch.setattr(state, "LOCK_TIMEOUT", 0)
    with state.locked(find_context(Project.find(vault.root), ())):
        result = vault.run("pattern", "promote", lesson, "--title", "Mending", status=2)
    assert "Another command" in result.stderr
    assert "related" not in (vault.root / lesson).read_text()
