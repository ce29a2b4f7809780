"""What makes an entity valid, and how `career validate` names what is not."""

import json

import jsonschema
import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from careers import SAMPLE, careers, dates, files_of, graph_of, sample_vault
from mkdocs_knowledge.career.changes import validated
from mkdocs_knowledge.career.entities.kinds import ID, KINDS
from mkdocs_knowledge.career.models import MODELS, Person, Skill, Tandem
from mkdocs_knowledge.career.records import entity_path, read_record
from mkdocs_knowledge.career.store import entity_text, open_store, schema_text
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.yamlio.dumping import as_compact_yaml
from sites import knowledge, write

REQUIRED = {
    "person": {"name"},
    "experience": {"title", "organization", "start"},
    "skill": {"name"},
    "organization": {"name"},
    "project": {"name"},
    "certification": {"name"},
    "tandem": {"partners", "shared-vision", "complementary-skills", "collaboration-model"},
}
SKILL = "id: go\ntype: skill\nname: Go\n"


def record_of(values, type_name=None, name=None):
    path = entity_path(type_name or values["type"], name or values["id"])
    return read_record(path, as_compact_yaml(values).encode())


def named_in(record):
    return {problem.cause.split("`")[1] for problem in record.problems}


def mistakes(tmp_path, files):
    result = knowledge("career", "validate", "--vault", write(tmp_path, files))
    assert result.exit_code == (1 if result.stdout else 0), result.output
    return result.stdout.splitlines()


@settings(max_examples=30)
@given(careers())
def test_property_1_an_entity_survives_its_file(entities):
    graph = graph_of(files_of(entities))
    assert graph.entities == {entity.id: entity for entity in entities}
    assert not graph.problems


@settings(max_examples=200)
@given(st.text(min_size=1).map(str.strip).filter(bool))
def test_property_1_any_text_survives_for_us_and_for_other_yaml_readers(text):
    values = {"id": "a", "type": "skill", "name": text, "context": f"{text}\n{text}"}
    try:
        entity = validated(values | {"aliases": [text]})
    except UsageError:  # Such as a lone surrogate.
        assert not text.isprintable()
        return
    assert read_record("kb/skills/a.yaml", entity_text(entity).encode()).entity == entity
    assert yaml.safe_load(entity_text(entity))["aliases"] == [text]


@settings(max_examples=30)
@given(careers(), st.randoms())
def test_property_2_exactly_the_missing_and_mistyped_fields_are_named(entities, chance):
    for entity in entities:
        values = entity.as_data()
        dropped = {key for key in values if chance.random() < 0.25}
        texts = [k for k, v in values.items() if isinstance(v, str) and k not in {*dropped, "type"}]
        mistyped = {key for key in texts if chance.random() < 0.1}
        typed = {k: [{"a": "b"}] if k in mistyped else values[k] for k in values.keys() - dropped}
        record = record_of(typed | {"x-own": "kept"}, entity.type, entity.id)
        wrong = mistyped | (dropped & (REQUIRED[entity.type] | {"id", "type"}))
        assert named_in(record) == wrong
        assert bool(record.entity) == (not wrong)


@given(st.sampled_from(["experience", "project", "certification", "education"]), dates, dates)
def test_property_3_nothing_ends_before_it_starts(kind, start, end):
    values = {
        "experience": {"title": "a", "organization": "b", "start": start, "end": end},
        "project": {"name": "a", "start": start, "end": end},
        "certification": {"name": "a", "date": start, "expires": end},
        "education": {"name": "a", "education": [{"institution": "b", "start": start, "end": end}]},
    }[kind]
    record = record_of({"id": "a", "type": kind.replace("education", "person"), **values})
    earliest, latest = start + "-01-01"[len(start) - 4 :], end + "-12-31"[len(end) - 4 :]
    assert bool(record.entity) == (earliest <= latest)


@given(
    st.lists(st.sampled_from(["maren-oduya", "tobias-lindqvist", "python", "nobody"]), max_size=3),
    st.sampled_from([None, None, None, *sorted(REQUIRED["tandem"])]),
)
def test_property_5_a_tandem_is_two_people_with_a_plan(partners, dropped):
    values = dict.fromkeys(REQUIRED["tandem"], "Text") | {"partners": partners}
    values = {"id": "two", "type": "tandem"} | {k: v for k, v in values.items() if k != dropped}
    graph = graph_of(SAMPLE | {"kb/tandems/two.yaml": as_compact_yaml(values).encode()})
    is_whole = sorted(partners) == ["maren-oduya", "tobias-lindqvist"] and not dropped
    assert (not graph.problems) == is_whole
    if is_whole:
        assert [person.id for person in graph.partners_of(graph.get("two", Tandem))] == partners


@settings(max_examples=30)
@given(st.lists(st.text(min_size=1).filter(str.isprintable).filter(str.strip), max_size=3))
def test_property_15_a_new_file_is_named_after_its_kebab_case_id(tmp_path_factory, names):
    store = open_store(Project.find(tmp_path_factory.mktemp("vault")))
    for name in names * 2:
        entity = Skill(id=store.graph.free_id(name), name=name)
        assert ID.fullmatch(entity.id)
        assert store.create(entity) == f"kb/skills/{entity.id}.yaml"
    assert len(open_store(Project.find(store.context.root)).graph.entities) == len(names) * 2


@given(st.text("aB1-_ .", min_size=1, max_size=4).filter(str.strip), st.booleans())
def test_property_15_any_other_id_or_name_is_reported(typed, is_named_after_it):
    entity_id = typed.strip()
    name = entity_id if is_named_after_it and entity_id[0] != "." else "other"
    record = record_of({"id": entity_id, "type": "skill", "name": "a"}, name=name)
    is_kebab = all(part and set(part) <= set("a1") for part in entity_id.split("-"))
    assert (not record.problems) == (is_kebab and name == entity_id)


def test_the_sample_is_valid(tmp_path):
    assert mistakes(tmp_path, SAMPLE) == []


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (SKILL + "level: guru", "4: `level` (guru) is not a known value. Write `beginner`, "),
        (SKILL + "years: many", "4: `years` (many) is not a number from 0 to 80."),
        (SKILL + "years: .nan", "4: `years` (.nan) is not a number from 0 to 80."),
        (SKILL + "levl: expert", "4: `levl` is not a known key. Did you mean `level`?"),
        (SKILL + "Name: Golang", "4: `Name` is given twice, here and on line 3. Keep one."),
        (SKILL + "context: a: b", "4: the file is not valid YAML (mapping values are not"),
        (SKILL + "created: 2023-02-30", "4: `created` (2023-02-30) is not a date."),
        (SKILL + "created: 03/04/2023", "4: `created` (03/04/2023) could have the day or the"),
        (SKILL + "created: 2024\nmodified: 2023", "5: `modified` (2023) lies before `created`"),
        (SKILL + "format: 2", "4: `format` (2) is not a format that this version reads. Upgrade"),
        (SKILL + "x-loop: &a [*a]", "1: the file is nested more than 32 deep"),
        (SKILL.replace("id: go", "id: golang"), "1: the file's name differs from its id"),
        (SKILL.replace("skill", "person"), "2: the entity does not belong here. Move it to kb/pr"),
        ("", "1: the file describes no entity"),
    ],
)
def test_a_mistake_is_named_with_its_line(tmp_path, text, expected):
    (found,) = mistakes(tmp_path, {"kb/skills/go.yaml": text})
    assert found.startswith(f"kb/skills/go.yaml:{expected}")


def test_references_duplicates_and_strays_are_reported(tmp_path):
    person = "id: ada\ntype: person\nname: Ada\nskills:\n  - go\n  - rust\n  - ada\n  - bad"
    files = {
        "kb/profiles/ada.yaml": person,
        "kb/skills/go.yaml": SKILL,
        "kb/projects/go.yaml": "id: go\ntype: project\nname: Go",
        "kb/skills/bad.yaml": "id: bad\ntype: skill",
        "kb/people/bo.yaml": "id: bo\ntype: person\nname: Bo",
        "kb/projects/compose.yml": "services: {}\nvolumes: {}",
        "kb/skills/go.sync-conflict-20260102-101500-ABCDEFG.yaml": SKILL,
    }
    assert [line.partition(". ")[0] for line in mistakes(tmp_path, files)] == [
        "kb/people/bo.yaml:2: the entity does not belong here",
        "kb/profiles/ada.yaml:5: `skills` names `go`, which is of type project",
        "kb/profiles/ada.yaml:6: `skills` names `rust`, which does not exist",
        "kb/profiles/ada.yaml:7: `skills` names `ada`, which is of type person",
        "kb/profiles/ada.yaml:8: `skills` names `bad`, which has mistakes",
        "kb/skills/bad.yaml:1: `name` is missing",
        "kb/skills/go.yaml:1: the id `go` is also that of kb/projects/go.yaml",
    ]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
def test_yaml_is_read_as_people_type_it(tmp_path, encoding):
    text = (
        "---\nid: 2023\nType: Experience\ntitle: No  \norganization: 007\nlocation: Köln\n"
        "start: 2023\nend: Present\ncreated: März 2024\nskills_used: go, 1\nprojects:\n"
        "achievements: 1.10\n---\n"
    )
    write(tmp_path, {"kb/experiences/2023.yml": text.replace("\n", "\r\n").encode(encoding)})
    record = open_store(Project.find(tmp_path)).graph.records["2023"]
    assert not record.problems
    assert record.entity.as_data() == {
        "id": "2023",
        "type": "experience",
        "created": "2024-03",
        "title": "No",
        "organization": "007",
        "location": "Köln",
        "start": "2023",
        "achievements": ["1.10"],
        "skills-used": ["go", "1"],
    }


def test_an_unknown_id_says_where_its_file_would_be():
    with pytest.raises(UsageError, match=r"kb/profiles/maren\.yaml\. Known: maren-oduya"):
        graph_of(SAMPLE).get("maren", Person)


def test_an_empty_vault_is_not_called_valid(tmp_path):
    result = knowledge("career", "validate", "--vault", tmp_path)
    assert result.exit_code == 2
    assert "There is no entity in" in result.stderr


def test_a_graph_beside_the_vault_is_not_started_a_second_time(tmp_path):
    write(sample_vault(tmp_path), {"mkdocs.yml": "site_name: a", "docs/index.md": ""})
    for vault in (tmp_path, tmp_path / "kb", tmp_path / "kb/skills"):
        result = knowledge("career", "interview", "maren-oduya", "--json", "--vault", vault)
        assert result.exit_code == 2
        assert f"but lie in {tmp_path / 'kb'}." in result.stderr


def test_each_context_has_its_own_graph(tmp_path):
    settings = "site_name: a\nplugins: [{knowledge: {contexts: {work: job, home: own}}}]"
    sample_vault(write(tmp_path, {"mkdocs.yml": settings}) / "docs/job")
    write(tmp_path / "docs/own", {"kb/skills/go.yaml": SKILL + "level: guru"})
    command = ("career", "validate", "--vault", tmp_path, "--json")
    assert knowledge(*command).exit_code == 2
    assert json.loads(knowledge(*command, "--context", "work").stdout) == []
    (found,) = json.loads(knowledge(*command, "--context", "home").stdout)
    assert (found["path"], found["line"]) == ("own/kb/skills/go.yaml", 4)


def test_the_wiki_knows_the_keys_of_the_models():
    keys = {t: {f.alias for f in model.model_fields.values()} for t, model in MODELS.items()}
    assert keys == {name: kind.keys for name, kind in KINDS.items()}


def test_the_schemas_accept_the_sample_and_find_slips(tmp_path):
    class Editor(yaml.SafeLoader):
        """An editor's YAML has no dates."""

    Editor.add_constructor("tag:yaml.org,2002:timestamp", Editor.construct_yaml_str)
    paths = json.loads(knowledge("career", "schemas", "--vault", tmp_path, "--json").stdout)
    assert (tmp_path / paths["skill"]).read_text() == schema_text("skill") + "\n"
    schemas = {t: json.loads((tmp_path / path).read_text()) for t, path in paths.items()}
    for values in (yaml.load(data, Editor) for data in SAMPLE.values()):
        checker = jsonschema.Draft202012Validator(schemas[values["type"]])
        checker.validate(values | {"tags": None, "x-own": 1})
        assert not checker.is_valid(values | {"skils": []})
        assert not checker.is_valid(values | {"created": "soon"})
        assert not checker.is_valid(values | {"id": "Not Kebab"})
