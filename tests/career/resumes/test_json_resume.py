"""`knowledge career export`, and JSON Resume on its way back in."""

import json

from hypothesis import given, settings

from careers import careers, files_of, sample_vault
from mkdocs_knowledge.career.store import open_store
from mkdocs_knowledge.project.project import Project
from sites import knowledge, write

FOREIGN = {
    "basics": {
        "name": "Ilse Varga",
        "image": "https://example.org/ilse.png",
        "location": {"city": "Graz", "countryCode": "AT"},
        "x-knowledge": {"shareable": True, "share_contact": True},
    },
    "work": [
        {"company": "Murtal Rail", "position": "Planner", "startDate": "2019-03-01", "endDate": ""},
        {"name": "Backwards", "position": "Clerk", "startDate": "2018", "endDate": "2016"},
    ],
    "skills": [{"name": "Web Development", "level": "Master", "keywords": ["HTML", "CSS"]}],
    "awards": [{"title": "Best Timetable"}],
}


def export(vault, person):
    result = knowledge("career", "export", person, "--vault", vault)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def imported(resume, folder):
    write(folder, {"resume.json": json.dumps(resume).encode()})
    arguments = (folder / "resume.json", "--accept=all", "--json", "--vault", folder)
    result = knowledge("career", "import", *arguments)
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_an_export_uses_the_fields_of_the_standard(tmp_path):
    resume = export(sample_vault(tmp_path), "maren-oduya")
    assert resume["basics"]["location"] == {"city": "Hamburg", "region": "Germany"}
    current, earlier, _ = resume["work"]
    assert (current["name"], current["position"]) == (
        "Nordkai Freight GmbH",
        "Head of Data Platforms",
    )
    assert ("endDate" in current, earlier["endDate"]) == (False, "2021-03")
    assert resume["education"][0]["studyType"] == "M.Sc."
    assert "obias" not in json.dumps(resume)


def test_the_sample_comes_back_with_every_fact(tmp_path):
    before = open_store(Project.find(sample_vault(tmp_path / "old"))).graph
    assert not imported(export(tmp_path / "old", "maren-oduya"), tmp_path / "new")["unread"]
    after = open_store(Project.find(tmp_path / "new")).graph
    old, new = before.entities["maren-oduya"], after.entities["maren-oduya"]
    for key in ("name", "headline", "contact", "summary", "languages", "education", "publications"):
        assert getattr(new, key) == getattr(old, key)
    for skill in before.skills_of(old):
        assert after.proficiency(new, after.entities[skill.id]) == before.proficiency(old, skill)
    local = {"created", "modified", "person", "persons", "level", "years"}
    for entity in (e for e in before.entities_of(old) if e.type != "tandem"):
        wanted = entity.model_dump(exclude=local)
        if entity.id == "arrival-forecast":  # Its third skill is the partner's.
            wanted["skills_used"] = wanted["skills_used"][:2]
        assert after.entities[entity.id].model_dump(exclude=local) == wanted


@settings(max_examples=30)
@given(careers())
def test_any_career_is_exported_alike_after_a_round_trip(tmp_path_factory, entities):
    old, new = tmp_path_factory.mktemp("old"), tmp_path_factory.mktemp("new")
    # The format names other entities by their names, so it needs these to differ.
    named = (
        e.model_copy(update={"name": f"{e.name} {e.id}"})
        if e.type in ("skill", "project", "organization")
        else e
        for e in entities
    )
    resume = export(write(old, files_of(named)), "person-0")
    assert not imported(resume, new)["unread"]
    assert export(new, "person-0") == resume


def test_another_programs_resume_is_read_and_stays_private(tmp_path):
    unread = imported(FOREIGN, tmp_path)["unread"]
    graph = open_store(Project.find(tmp_path)).graph
    person = graph.entities["ilse-varga"]
    assert (person.shareable, person.share_contact) == (False, False)
    assert person.contact.location == "Graz, AT"
    assert [(r.title, r.end) for r in graph.experiences_of(person)] == [("Planner", None)]
    assert person.skills == ("web-development", "html", "css")
    assert person.skill_levels["web-development"].level == "expert"
    for words, line in zip(["basics.image", "Best Timetable", "lies before"], unread, strict=True):
        assert words in line


def test_no_spelling_of_a_marker_in_a_resume_shares_an_entity(tmp_path):
    markers = {"publish": True, "Shareable": True, "Share Contact": True}
    work = {"name": "Murtal Rail", "position": "Planner", "startDate": "2019"}
    resume = {
        "basics": {"name": "Ilse Varga", "x-knowledge": markers},
        "skills": [{"name": "Go", "x-knowledge": markers}],
        "work": [work | {"x-knowledge": {"organization": markers}}],
    }
    written = imported(resume, tmp_path)["written"]
    assert len(written) == 4
    assert not any("true" in (tmp_path / path).read_text() for path in written)


def test_a_file_is_never_replaced_and_never_publishable(tmp_path):
    vault = sample_vault(tmp_path / "vault")

    def to(file):
        return knowledge("career", "export", "maren-oduya", "--vault", vault, "-o", file)

    assert "could publish" in to(vault / "resume.json").stderr
    assert not (vault / "resume.json").exists()
    assert to(vault / "inbox/resume.json").exit_code == to(tmp_path / "cv.json").exit_code == 0
    (tmp_path / "cv.json").write_text("mine")
    assert (to(tmp_path / "cv.json").exit_code, (tmp_path / "cv.json").read_text()) == (2, "mine")
