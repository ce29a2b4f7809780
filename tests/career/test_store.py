"""Our writes keep what a person typed, and never change a value unasked."""

import re
from datetime import date

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from careers import careers, sample_vault
from mkdocs_knowledge.career import models
from mkdocs_knowledge.career.changes import (
    EntityConflictError,
    InvalidEntityError,
    change_of,
    validated,
)
from mkdocs_knowledge.career.models import Skill
from mkdocs_knowledge.career.records import entity_path, read_record
from mkdocs_knowledge.career.store import open_store
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.yamlio.editing import update_yaml
from sites import snapshot, write

TYPED = """\
# My profile.
name: Jörg Quill   # as in my passport
type: person
id: ada

Contact:
    email:  # soon
    phone: 030 5550

summary: >   # too short?
    One
    line.

# The ones I like.
skills:
- go   # new

languages: [German, {language: English, level: good}]
education:
  -   institution: Elbtal  # check
# The end.
"""
UPDATED = """\
# My profile.
name: Jörg Quill   # as in my passport
type: person
id: ada

Contact:
    email: ada@example.org  # soon
    phone: 030 5550
    location: "No"

summary: |   # too short?
  Two
  lines.

# The ones I like.
skills:
- go   # new
- sql

languages: [{language: German, level: native}, {language: English, level: fluent}]
education:
  -   institution: Elbtal  # check
      end: 2012-03
modified: TODAY
# The end.
"""
CHANGES = {
    "contact": {"email": "ada@example.org", "location": "No"},
    "summary": "Two\nlines.",
    "skills": ["sql", "go"],
    "languages": [
        {"language": "english", "level": "fluent"},
        {"language": "German", "level": "native"},
    ],
    "education": [{"institution": "Elbtal", "end": "March 2012"}],
}
LAYOUTS = [
    {},
    {"default_flow_style": None},
    {"default_flow_style": True},
    {"indent": 4, "width": 20},
    {"default_style": "|"},
    {"default_style": '"', "explicit_start": True},
]


def pairs(ours, theirs):
    others = {entity.id: entity for entity in theirs}
    return [(entity, others[entity.id]) for entity in ours if entity.id in others]


def single_values(values, prefix=""):
    found = {}
    for key, value in values.items():
        if isinstance(value, dict):
            found |= single_values(value, f"{prefix}{key}.")
        elif not isinstance(value, list):
            found[prefix + key] = value
    return found


@settings(max_examples=20)
@given(careers(), careers())
def test_property_8_exactly_the_changed_values_are_conflicts(ours, theirs):
    for known, other in pairs(ours, theirs):
        proposed = {k: v for k, v in other.as_data().items() if k not in ("created", "modified")}
        try:
            _, merged, conflicts = change_of(known, proposed)
        except InvalidEntityError:  # The other's end lies before this one's start.
            continue
        old, new = single_values(known.as_data()), single_values(proposed)
        old = {"end": "present"} | old if known.type == "experience" else old
        changed = {(k, old[k], new[k]) for k in old.keys() & new.keys() if old[k] != new[k]}
        outside_lists = [conflict for conflict in conflicts if "[" not in conflict.field]
        assert {(c.field, c.existing, c.proposed) for c in outside_lists} == changed
        assert single_values(merged) == new | old


@settings(max_examples=30)
@given(careers(), careers(), st.sampled_from(LAYOUTS))
def test_any_update_of_any_layout_gives_its_values_and_keeps_the_comments(ours, theirs, layout):
    for known, other in pairs(ours, theirs):
        try:
            old, new, _ = change_of(known, other.as_data(), overwrite=True)
            wanted = validated(new)
        except InvalidEntityError:
            continue
        text = yaml.safe_dump(known.as_data(), allow_unicode=True, **layout)
        text = re.sub(r"(?m)^(?=[a-z])", lambda at: f"# remark {at.start()}\n", text)
        data = update_yaml(f"{text}# remark last".encode(), old, new)
        assert read_record(entity_path(known.type, known.id), data).entity == wanted
        assert re.findall(r"# remark \w+", data.decode())[:-1] == re.findall(r"# remark \w+", text)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_an_update_changes_no_other_byte(tmp_path, encoding, line_end):
    def saved(text):
        return text.replace("TODAY", str(date.today())).replace("\n", line_end).encode(encoding)

    write(tmp_path, {"kb/profiles/ada.yaml": saved(TYPED)})
    open_store(Project.find(tmp_path)).update("ada", CHANGES, overwrite=True)
    assert (tmp_path / "kb/profiles/ada.yaml").read_bytes() == saved(UPDATED)


@pytest.mark.parametrize(
    ("entity", "changes", "expected"),
    [
        ("maren-oduya", {"languages": [{"language": "english", "level": "basic"}]}, "fluent"),
        ("nordkai-head-of-data", {"end": "2026"}, "present"),
        ("windfeld-developer", {"end": "present"}, "2017-01"),
    ],
)
def test_a_conflict_writes_nothing(tmp_path, entity, changes, expected):
    before = snapshot(sample_vault(tmp_path))
    with pytest.raises(EntityConflictError) as raised:
        open_store(Project.find(tmp_path)).update(entity, changes | {"tags": ["new"]})
    assert [conflict.existing for conflict in raised.value.conflicts] == [expected]
    assert snapshot(tmp_path) == before


def test_the_same_facts_in_other_words_write_nothing(tmp_path):
    before = snapshot(sample_vault(tmp_path))
    changes = {"start": "April 2021", "end": "now", "skills-used": ["aws"]}
    open_store(Project.find(tmp_path)).update("nordkai-head-of-data", changes)
    assert snapshot(tmp_path) == before


def test_a_new_entity_is_private_indexed_and_points_to_its_schema(tmp_path):
    store = open_store(Project.find(tmp_path))
    file = tmp_path / store.create(Skill(id="go", name="Go"))
    schema = file.read_text().split("\n")[0].partition("$schema=")[2]
    assert (file.parent / schema).is_file()
    assert not store.graph.entities["go"].shareable
    assert open_store(Project.find(tmp_path)).index_is_current()


def test_a_taken_id_is_refused_with_its_place(tmp_path):
    store = open_store(Project.find(tmp_path))
    assert not store.graph.entities
    write(tmp_path, {"kb/skills/go.yml": "id: go\nname: [broken"})
    with pytest.raises(UsageError, match=r"taken, by kb/skills/go\.yml"):
        store.create(models.ProjectEntity(id="go", name="Go"))


def test_an_edit_made_meanwhile_is_kept(tmp_path):
    store = open_store(Project.find(sample_vault(tmp_path)))
    assert not store.graph.entities["r"].context
    with (tmp_path / "kb/skills/r.yaml").open("a") as file:
        file.write("context: By hand\n")
    assert store.update("r", {"years": 2}).context == "By hand"


def test_an_edit_that_an_anchor_would_spread_is_refused(tmp_path):
    files = {"kb/skills/go.yaml": b"id: go\ntype: skill\nname: Go\ntags: &a [x]\naliases: *a\n"}
    with pytest.raises(UsageError, match="cannot be changed safely"):
        open_store(Project.find(write(tmp_path, files))).update("go", {"tags": ["y"]})
    assert snapshot(tmp_path) == files


def test_a_comment_above_a_replaced_value_stays_a_comment():
    assert update_yaml(b"a:\n# why\n  old\n", {"a": "old"}, {"a": "new"}) == b"a: new # why\n"
