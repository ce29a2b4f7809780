"""Frontmatter, in the shapes that people give it."""

import pytest

from mkdocs_knowledge import limits
from mkdocs_knowledge.text.dates import read_date

BOMB = "\n".join(["k0: &k0 [a]", *(f"k{n + 1}: &k{n + 1} [{f'*k{n},' * 9}]" for n in range(12))])


@pytest.mark.parametrize(
    ("head", "name", "value"),
    [
        ("title: 1.10", "title", "1.10"),
        ("Title: yes", "title", "yes"),
        ("title: >\n  Two\n  lines", "title", "Two lines"),
        ("title: null", "title", ""),
        ("summary: Short", "description", "Short"),
        ("tags: a, b c", "tags", ("a", "b c")),
        ("tags: '#a #b/c/'", "tags", ("a", "b/c")),
        ("tag: [2020, null, [a], a]", "tags", ("2020", "a")),
        ("aliases: ['Li, Bo', 7]", "aliases", ("Li, Bo", "7")),
        ("alias: a, b", "aliases", ("a", "b")),
        ("type: A", "categories", ("A",)),
        ("type: A\ncategories: [B]", "categories", ("B",)),
        ("type: Untyped", "categories", ()),
        ("flavor: lemon", "flavor", None),
        ("search: {exclude: true}", "searchable", False),
        ("odd: {a: [1]}", "data", {"odd": {"a": [1]}}),
    ],
)
def test_a_property_is_normalised(note, head, name, value):
    read = note(head)
    assert getattr(read.properties, name) == value
    assert not read.problems


@pytest.mark.parametrize(
    ("head", "targets"),
    [
        ("person: Bo, [[Li, A]]", ["Bo", "[[Li, A]]"]),
        ("project: [[Unquoted]]", ["[[Unquoted]]"]),
        ("projects:\n  - [[A]]\n  - [[B]]", ["[[A]]", "[[B]]"]),
        ("links: [A, {target: B}, {relation: c}]", ["A", "B"]),
        ("seen: at [[A]] and [[B]]", ["[[A]]", "[[B]]"]),
    ],
)
def test_relations(note, head, targets):
    assert [relation.target for relation in note(head).properties.relations] == targets


@pytest.mark.parametrize(
    ("head", "created", "updated"),
    [
        ("date: {created: 2020-01-02, updated: 2021-01-02}", "2020-01-02", "2021-01-02"),
        ("Date Created: 2020\nlastmod: 2021-05", "2020", "2021-05"),
        ("published: 2020-01-02\ngenerated: {at: 2021-01-02}", "2020-01-02", "2021-01-02"),
    ],
)
def test_dates_have_many_keys(note, head, created, updated):
    properties = note(head).properties
    assert (str(properties.created), str(properties.updated)) == (created, updated)


@pytest.mark.parametrize(
    "text",
    [
        *("2021-11-14", "2021/11/14", "2021_11_14", "20211114", "202111140930", "14.11.2021"),
        *("14/11/2021", "11/14/2021", "14. November 2021", "Sunday, November 14th 2021, 9:30 pm"),
        *("2021年11月14日", "2021년 11월 14일", "[[Daily/2021-11-14|then]]", "1636882200000"),
        *("2021-11-14T23:30:00-08:00", "2021-11-14 09:30 CET"),
    ],
)
def test_a_date_as_people_write_it(text):
    assert str(read_date(text)) == "2021-11-14"


def test_an_offset_after_gmt_keeps_its_sign():
    assert read_date("Nov 14 2021 09:30 GMT+0100") == read_date("2021-11-14T08:30Z")


@pytest.mark.parametrize(
    "text",
    [
        *("2021-02-30", "1/2/2021", "Mon 1/2/2021", "soon", "14.11.21", "2021-11-14 09:30 +99:00"),
        "10:" + "2021" * 8,
    ],
)
def test_a_date_is_never_guessed(text):
    with pytest.raises(ValueError, match=r"not a date|day or the month"):
        read_date(text)


def test_one_mistake_costs_one_value(note):
    read = note("title: Kept\nbad: a: b\ntags: [kept]")
    assert (read.properties.title, read.properties.tags, read.body) == ("Kept", ("kept",), "Body")
    assert [problem.line for problem in read.problems] == [3]


@pytest.mark.parametrize(
    ("text", "title", "body"),
    [
        ('+++\ntitle = "A"\n+++\nB', "A", "B"),
        ('{\n  "title": "A"\n}\nB', "A", "B"),
        ('{\n  "title": "A"\n}\n', "", '{\n  "title": "A"\n}\n'),
        ("{\n  not: json\n}\nB", "", "{\n  not: json\n}\nB"),
        ("---\n---\nB", "", "B"),
        ("---\ntitle: A\n\nB", "A", "B"),
        ("---\nJust words.\n---\nB", "", "---\nJust words.\n---\nB"),
        ("Title: A\n\nB", "", "Title: A\n\nB"),
        ("---\ntitle: A\n---\nnote: B", "A", "note: B"),
    ],
)
def test_where_the_body_starts(read, text, title, body):
    note = read({"a.md": text}).notes["a.md"]
    assert (note.properties.title, note.body) == (title, body)


@pytest.mark.parametrize(
    ("head", "cause"),
    [
        (BOMB, "expands to more than"),
        ("a: &a [*a]", "nested more than"),
        ("a: " + "[" * 40 + "]" * 40, "nested more than"),
        ("a: " + "[" * 100_000, "frontmatter"),
        ("a: " + "b" * limits.FRONTMATTER_CHARACTERS, "longer than"),
    ],
    ids=["aliases", "cycle", "deep", "very deep", "long"],
)
def test_frontmatter_beyond_a_limit_is_ignored(note, head, cause):
    read = note(head)
    assert cause in read.problems[0].cause
    assert (read.properties.data, read.body) == ({}, "Body")
