import json
from importlib.metadata import PathDistribution
from zipfile import ZipFile

import pytest

from mkdocs_knowledge.commands.init import requirement_files
from sites import Site, knowledge, snapshot, write


def init(folder):
    result = knowledge("init", folder, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def test_the_starter_builds_without_a_problem(tmp_path):
    project = tmp_path / "Ann's: <b> #wiki"
    init(project)
    assert knowledge("build", project, "--strict").exit_code == 0
    site = Site(project / "site")
    assert site.page("").select_one(".md-header__topic").text.strip() == project.name
    assert "never published" in site.text("Writing-notes/")
    assert not site.holding("First idea") + site.holding("This sentence")


def test_existing_files_stay_as_they_are(tmp_path):
    mine = {
        "docs/mine.md": b"Mine",
        "requirements.txt": b"pillow",
        "loose.md": b"",
        ".gitignore": b"",
    }
    done = init(write(tmp_path, mine))
    assert snapshot(tmp_path).items() >= mine.items()
    assert [name for name in done["created"] if name.startswith("docs/")] == []
    assert [advice.split()[0] for advice in done["advice"]] == ["Only", "Add"]
    assert init(tmp_path)["created"] == []


@pytest.mark.parametrize("own", ["Kiln.md", "kb/skills/clay.yaml"])
def test_patterns_and_skills_leave_a_plain_vault_one(tmp_path, own):
    knowledge("init", write(tmp_path, {own: ""}), "--patterns", "--skills", "kiro")
    assert {path.name for path in tmp_path.iterdir()} == {own.split("/")[0], "patterns", ".kiro"}
    assert "retry-with-backoff" in knowledge("pattern", "list", "--vault", tmp_path).stdout


def test_a_folder_within_a_repository_gets_advice(tmp_path):
    write(tmp_path, {".git/HEAD": ""})
    assert "repository's root" in init(tmp_path / "wiki")["advice"][0]


def installed_from(folder, origin):
    metadata = "Metadata-Version: 2.4\nName: mkdocs-knowledge\nVersion: 1.2\n"
    write(folder, {"METADATA": metadata, "direct_url.json": json.dumps(origin)})
    return PathDistribution(folder)


def test_a_copy_from_a_public_repository_is_pinned_to_its_commit(tmp_path):
    origin = {"url": "https://git.example/k.git", "vcs_info": {"vcs": "git", "commit_id": "abc"}}
    assert requirement_files(installed_from(tmp_path, origin)) == {
        "requirements.txt": b"mkdocs-knowledge @ git+https://git.example/k.git@abc\n"
    }


@pytest.mark.parametrize("url", ["file:///home/secret/k", "https://secret@git.example/k.git"])
def test_any_other_copy_comes_along_as_a_wheel(tmp_path, url):
    write(tmp_path, requirement_files(installed_from(tmp_path / "info", {"url": url})))
    requirement = (tmp_path / "requirements.txt").read_text()
    assert requirement == "./vendor/mkdocs_knowledge-1.2-py3-none-any.whl\n"
    with ZipFile(tmp_path / requirement.strip()) as wheel:
        assert "mkdocs_knowledge/commands/starter/pages.yml" in wheel.namelist()
        assert not [name for name in wheel.namelist() if url.encode() in wheel.read(name)]
