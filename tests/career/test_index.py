"""`graph-index.yaml`, and who is credited with what."""

from typing import get_args

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from careers import SAMPLE, careers, files_of, graph_of, sample_vault
from mkdocs_knowledge.career.index import RelationType, index_text
from mkdocs_knowledge.career.models import Person, Skill
from mkdocs_knowledge.career.store import open_store
from mkdocs_knowledge.project.project import Project
from sites import knowledge, snapshot, write


def level(graph, person, skill):
    return graph.proficiency(graph.get(person, Person), graph.get(skill, Skill)).level


@settings(max_examples=30)
@given(careers(), st.randoms())
def test_property_4_the_index_lists_exactly_what_exists(entities, chance):
    kept = [entity for entity in entities if chance.random() < 0.8]
    index = yaml.safe_load(index_text(graph_of(files_of(kept))))
    expected = sorted((entity.id, entity.type, entity.label) for entity in kept)
    assert [(entry["id"], entry["type"], entry["name"]) for entry in index["entities"]] == expected
    for relationship in index["relationships"]:
        assert relationship.pop("type") in get_args(RelationType)
        assert set(relationship.values()) <= {entity.id for entity in kept}


def test_relations_count_from_either_side():
    listed = yaml.safe_load(index_text(graph_of(SAMPLE)))["relationships"]
    assert {tuple(relationship.values()) for relationship in listed} >= {
        ("maren-oduya", "windfeld-energie", "worked_at", "windfeld-developer"),
        ("maren-oduya", "tobias-lindqvist", "partners_with", "oduya-lindqvist"),
        ("maren-oduya", "r", "has_skill"),
        ("maren-oduya", "cloud-architect", "holds_certification"),
        ("tobias-lindqvist", "product-owner", "holds_certification"),
        ("nordkai-freight", "nordkai-group", "part_of"),
    }


def test_check_finds_it_out_of_date_and_writes_nothing(tmp_path):
    command = ("career", "index", "--vault", sample_vault(tmp_path))
    assert knowledge(*command, "--check").exit_code == 1
    assert snapshot(tmp_path) == SAMPLE
    assert knowledge(*command).exit_code == 0
    file = tmp_path / "kb/graph-index.yaml"
    file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))  # As git does on Windows.
    assert knowledge(*command, "--check").exit_code == 0
    write(tmp_path, {"kb/skills/rust.yaml": "id: rust\ntype: skill\nname: Rust"})
    assert knowledge(*command, "--check").exit_code == 1


def test_a_newer_index_is_left_alone(tmp_path):
    write(sample_vault(tmp_path), {"kb/graph-index.yaml": "version: 2"})
    result = knowledge("career", "index", "--vault", tmp_path)
    assert (result.exit_code, (tmp_path / "kb/graph-index.yaml").read_text()) == (2, "version: 2")


def test_joint_work_gives_nobody_the_other_s_skill():
    graph = graph_of(SAMPLE)
    skills = graph.skills_of(graph.get("tobias-lindqvist", Person))
    assert "machine-learning" not in {skill.id for skill in skills}


@pytest.mark.parametrize("mistake", [b"", b"contact: 5\n"])
def test_a_level_in_a_shared_skill_s_file_is_nobody_s(mistake):
    assert level(graph_of(SAMPLE), "maren-oduya", "go") == "intermediate"
    ada = b"id: ada\ntype: person\nname: Ada\nskills: [go]\n" + mistake
    graph = graph_of(SAMPLE | {"kb/profiles/ada.yaml": ada})
    assert level(graph, "maren-oduya", "go") is None
    assert level(graph, "maren-oduya", "python") == "expert"
    assert level(graph, "tobias-lindqvist", "python") == "intermediate"


def test_a_level_stays_with_its_holder_when_we_give_the_skill_to_another(tmp_path):
    open_store(Project.find(sample_vault(tmp_path))).update(
        "tobias-lindqvist", {"skills": ["kubernetes"]}
    )
    store = open_store(Project.find(tmp_path))
    assert level(store.graph, "maren-oduya", "kubernetes") == "advanced"
    assert level(store.graph, "tobias-lindqvist", "kubernetes") is None
    assert store.index_is_current()
