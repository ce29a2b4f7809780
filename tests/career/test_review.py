"""Completeness, the ranking, and what a review suggests."""

import json
from datetime import date, timedelta
from itertools import permutations
from typing import get_args

from hypothesis import given, settings
from hypothesis import strategies as st

from careers import SAMPLE, files_of, graph_of, graphs, sample_vault
from mkdocs_knowledge.career.changes import validated
from mkdocs_knowledge.career.completeness import ATTRIBUTES, by_priority, score_entity
from mkdocs_knowledge.career.index import RelationType, relationships
from mkdocs_knowledge.career.review import review, suggestions
from mkdocs_knowledge.career.store import open_store
from mkdocs_knowledge.project.project import Project
from sites import knowledge, snapshot, write

TODAY = date(2027, 1, 1)
FILLED = {
    "headline": "a",
    "summary": "a",
    "languages": ["German"],
    "education": [{"institution": "a"}],
    "publications": ["a"],
    "experiences": ["windfeld-developer"],
    "skills": ["go"],
    "projects": ["arrival-forecast"],
    "certifications": ["product-owner"],
}
CONTACT = dict.fromkeys(["email", "phone", "location", "linkedin", "website"], "a@example.org")


def score(filled):
    values = {key: value for key, value in FILLED.items() if key in filled}
    values["contact"] = {key: value for key, value in CONTACT.items() if key in filled}
    values.setdefault("skills", ["one-that-does-not-exist"])
    ada = validated({"id": "ada", "type": "person", "name": "Ada", **values})
    graph = graph_of(SAMPLE | files_of([ada]))
    return score_entity(graph.records["ada"], graph, TODAY).completeness


def reviewed(vault, *options):
    return json.loads(knowledge("career", "review", "--vault", vault, "--json", *options).stdout)


@given(st.sets(st.sampled_from([*FILLED, *CONTACT])))
def test_property_13_completeness_is_the_share_that_is_filled(filled):
    assert score(filled) == (1 + len(filled)) / len(ATTRIBUTES["person"])


def test_property_13_from_almost_nothing_to_one():
    assert score([]) < 0.1
    assert score([*FILLED, *CONTACT]) == 1


@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4000)), max_size=8))
def test_property_14_thinner_and_older_comes_first(shapes):
    fields = [("category", "tool"), ("level", "expert"), ("years", 1), ("context", "a")]
    skills = [
        {"id": f"s{n}", "type": "skill", "name": "a", "modified": str(TODAY - timedelta(days))}
        | dict(fields[:filled])
        for n, (filled, days) in enumerate(shapes)
    ]
    graph = graph_of(files_of(map(validated, skills)))
    order = [each.id for each in by_priority(score_entity(r, graph, TODAY) for r in graph.files)]
    wanting = {f"s{n}": shape for n, shape in enumerate(shapes) if shape[0] < 4 or shape[1] > 365}
    assert sorted(order) == sorted(wanting)
    for (one, (filled, days)), (other, (more, fewer)) in permutations(wanting.items(), 2):
        if filled <= more and days >= fewer and (filled, days) != (more, fewer):
            assert order.index(one) < order.index(other)


@settings(max_examples=20)
@given(graphs)
def test_a_suggestion_is_a_valid_relation_that_is_missing(graph):
    known = {relationship[:3] for relationship in relationships(graph)}
    for suggestion in suggestions(graph):
        assert suggestion.type in get_args(RelationType)
        assert {suggestion.source, suggestion.target} <= graph.entities.keys()
        assert (suggestion.source, suggestion.target, suggestion.type) not in known


def test_suggestions_are_written_only_when_accepted(tmp_path):
    project = """
        id: depot
        type: project
        name: Depot
        organization: signalwerk
        description: Written in Golang for the go-live, by R. Smith.
    """
    before = snapshot(write(sample_vault(tmp_path), {"kb/projects/depot.yaml": project}))
    offered = [suggestion["id"] for suggestion in reviewed(tmp_path)["suggestions"]]
    assert offered == [
        "tobias-lindqvist:worked_on:depot",
        "depot:uses_skill:go",
        "maren-oduya:has_skill:product-management",
        "tobias-lindqvist:has_skill:machine-learning",
        "nordkai-product-lead:includes_project:arrival-forecast",
    ]
    assert knowledge("career", "review", "--vault", tmp_path, "--accept", "a:b:c").exit_code == 2
    assert snapshot(tmp_path) == before
    accepted = reviewed(tmp_path, *(f"--accept={id_}" for id_ in offered))
    assert accepted["suggestions"] == accepted["problems"] == []


def test_a_person_s_review_keeps_to_their_entities(tmp_path):
    write(sample_vault(tmp_path), {"kb/skills/bad.yaml": "id: bad"})
    own = reviewed(tmp_path, "tobias-lindqvist")
    assert [profile["id"] for profile in own["profiles"]] == ["tobias-lindqvist"]
    assert "windfeld-developer" not in {entry["id"] for entry in own["ranking"]}
    assert not own["problems"]
    everyone = knowledge("career", "review", "--vault", tmp_path)
    assert everyone.exit_code == 1
    assert "kb/skills/bad.yaml:1: `type` is missing" in everyone.stdout
    assert "knowledge career interview tobias-lindqvist --topic " in everyone.stdout


def test_expiry_and_a_level_without_an_owner_are_noticed(tmp_path):
    ada = "id: ada\ntype: person\nname: Ada\nskills: [go]"
    store = open_store(Project.find(write(sample_vault(tmp_path), {"kb/profiles/ada.yaml": ada})))
    (level,) = review(store, None, TODAY).notices
    assert level.startswith("Several people have the skill go,")
    for day, verb in ((date(2030, 3, 31), "expires"), (date(2030, 4, 1), "expired")):
        notice = review(store, None, day).notices[0]
        assert notice == f"The certification cloud-architect {verb} in 2030-03."
