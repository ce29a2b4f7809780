"""An entity is a note like any other."""

import json
import subprocess
import sys

import pytest

from careers import AWKWARD, SAMPLE
from mkdocs_knowledge.yamlio.dumping import as_compact_yaml
from sites import knowledge, snapshot, text_of, write

SHARED = {
    path: data + b"shareable: true\n" * ("windfeld" not in path) for path, data in SAMPLE.items()
} | {"index.md": b"I use [[python]], [[K8s]] and [it](kb/skills/go.yaml) like [[Maren Oduya]]."}
MAREN = "kb/profiles/maren-oduya/"


@pytest.fixture(scope="module")
def site(build):
    return build(SHARED, "--strict")


def test_a_link_finds_an_entity_by_id_alias_path_or_title(site):
    assert site.links("", "p a") == {
        "python": "kb/skills/python/",
        "K8s": "kb/skills/kubernetes/",
        "it": "kb/skills/go/",
        "Maren Oduya": MAREN,
    }


def test_a_page_shows_its_text_and_its_published_relations(site):
    page = "kb/experiences/nordkai-ml-engineer/"
    assert "02/2017 – 03/2021 · Hamburg Developed and operated the models" in site.text(page)
    assert site.links(page, "dd a")["Nordkai Freight GmbH"] == "kb/organizations/nordkai-freight/"
    assert "M.Sc. Computer Science, Elbtal University of Technology" in site.text(MAREN)
    assert site.holding("windfeld") == site.holding("Software Developer") == []


def test_relations_give_backlinks_and_listings(site):
    backlinks = site.links("kb/skills/go/", ".knowledge-backlinks a").values()
    assert set(backlinks) == {"", MAREN, "kb/experiences/nordkai-ml-engineer/"}
    assert site.links("categories/person/")["Maren Oduya"] == MAREN


def test_a_relation_leads_to_the_entity_whatever_its_suffix_and_its_neighbours(build):
    files = {
        "kb/projects/a.yaml": "id: a\ntype: project\nshareable: true\nskills-used: [go, r]",
        "kb/skills/go.yml": "id: go\ntype: skill\nname: Go\nshareable: true",
        "kb/skills/go.md": "# A board game",
        "kb/skills/r.yaml": "id: r\ntype: skill\nname: R",
        "kb/skills/r.md": "# A letter",
    }
    assert build(files, "--strict").links("kb/projects/a/", "dd a") == {"Go": "kb/skills/go-2/"}


def test_headings_follow_the_site_s_language(build):
    site = build(SHARED, settings={"theme": {"name": "material", "language": "de"}})
    text = site.text("kb/experiences/nordkai-head-of-data/")
    assert all(word in text for word in ("Kenntnisse", "Seit 04/2021", "Erfolge"))


@pytest.mark.parametrize("settings", [{}, {"markdown_extensions": ["attr_list"]}])
def test_text_stays_text(build, settings):
    texts = [text for text in (*AWKWARD, "1. a", "> a", "---", "![a](b)") if "%%" not in text]
    values = {"id": "a", "type": "experience", "shareable": True, "achievements": texts}
    values["description"] = "One\nline %% not this %%\n- first\n- second\n  one"
    article = build({"kb/experiences/a.yaml": as_compact_yaml(values)}, settings=settings).article(
        "kb/experiences/a/"
    )
    assert [item.get_text() for item in article.select("li")] == ["first", "second one", *texts]
    assert article.p.get_text() == "One line"


def test_list_search_and_check_know_entities(tmp_path):
    broken = "id: a\ntype: project\nshareable: true\nskills-used:\n  - go\n  - pyhton"
    vault = write(tmp_path, SHARED | {"kb/projects/a.yaml": broken})

    def run(*command):
        return json.loads(knowledge(*command, "--vault", vault, "--json").stdout)

    listed = {item["path"]: item for item in run("list")}
    private = listed["kb/experiences/windfeld-developer.yaml"]
    assert (private["title"], private["shareable"]) == ("Software Developer", False)
    assert listed["kb/skills/cpp.yaml"]["url"] == "kb/skills/cpp/"
    assert run("search", "turbines")[0]["path"] == private["path"]
    assert run("search", "turbines", "--shareable") == []
    (finding,) = run("check")
    assert (finding["path"], finding["line"]) == ("kb/projects/a.yaml", 6)
    write(vault, {"kb/skills/r.yaml": "id: r\ntype: skill\nname: R\ncontext: Regression"})
    assert run("search", "regression")[0]["title"] == "R"


@pytest.mark.parametrize("rival", [{}, {"kb/skills/go.md": b"# A board game"}])
def test_an_export_holds_the_pages_as_markdown_with_their_links(build, tmp_path, rival):
    vault = write(tmp_path / "vault", SHARED | rival)
    assert knowledge("export", tmp_path / "out", "--vault", vault).exit_code == 0
    files = snapshot(tmp_path / "out")
    assert {name for name in files if name.endswith(".yaml")} == {"_index.yaml"}
    assert not any(b"windfeld" in data or b"example.org/in" in data for data in files.values())
    again = build(files, "--strict")
    assert "Programming language" in again.text(again.links("")["it"])
    original = build(SHARED | rival)
    roles = text_of(original.page(MAREN).select_one(".knowledge-roles"))  # A build makes this list.
    assert again.text(MAREN) == original.text(MAREN).replace(f"{roles} ", "")


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("kb/skills/go.yaml", "kb/skills/golang.yaml"),
        ("kb/profiles/maren-oduya.yaml", "maren.yaml"),
        ("kb", "career"),
        ("data.yaml", "kb/skills/data.yaml"),
    ],
)
def test_mv_makes_and_breaks_no_entity(tmp_path, old, new):
    before = snapshot(write(tmp_path, SHARED | {"data.yaml": "name: a"}))
    result = knowledge("mv", old, new, "--vault", tmp_path)
    assert result.exit_code == 2
    assert "entity" in result.stderr
    assert snapshot(tmp_path) == before


def test_moving_a_note_keeps_its_links_to_entities_and_edits_none(tmp_path):
    skill = b"id: a\ntype: skill\nname: A\nshareable: true\ncontext: See [[kb/skills/a.md]]\n"
    files = SHARED | {"kb/skills/a.yaml": skill, "kb/skills/a.md": b"[Go](go.yaml)"}
    assert (
        knowledge("mv", "kb/skills/a.md", "b.md", "--vault", write(tmp_path, files)).exit_code == 0
    )
    after = snapshot(tmp_path)
    assert after.pop("b.md").endswith(b"[Go](kb/skills/go.yaml)")
    assert after.items() <= files.items()


def test_a_build_loads_none_of_the_career_s_libraries(tmp_path):
    script = (
        "import sys; from mkdocs_knowledge.cli import main;"
        "main(['build', 'vault', '-o', 'site'], standalone_mode=False);"
        "assert not {'pydantic', 'ruamel'} & sys.modules.keys()"
    )
    write(tmp_path / "vault", SHARED)
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
