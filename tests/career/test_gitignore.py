"""Nothing of an entity that git ignores reaches a file that git would commit."""

import json
import shutil

import pytest

from careers import sample_vault
from mkdocs_knowledge.storage.git import git
from sites import knowledge, snapshot, write

ROLE = "kb/experiences/quillon.yaml"
SECRET = (
    "id: quillon\ntype: experience\ntitle: Quillon Lead\norganization: nordkai-freight\n"
    "person: maren-oduya\nstart: 2024-01\n"
)
COMMANDS = [
    ("index",),
    ("cv", "maren-oduya", "--format=md"),
    ("cv", "oduya-lindqvist", "--format=md"),
    ("intro", "maren-oduya"),
]


@pytest.fixture
def vault(tmp_path):
    root = sample_vault(tmp_path / "vault")
    git(root, "init", "-q")
    return root


def career(vault, *arguments, status=0):
    result = knowledge("career", *arguments, "--vault", vault)
    assert result.exit_code == status, result.output
    return result


def staged(vault, word="quillon"):
    """Stage everything, and return the files with the word in their path or their content."""
    git(vault, "add", "-A")
    paths = git(vault, "ls-files").splitlines()
    return [p for p in paths if word in (p + git(vault, "show", f":{p}")).lower()]


@pytest.mark.parametrize("command", COMMANDS, ids=" ".join)
@pytest.mark.parametrize("is_ignored", [True, False])
def test_only_an_ignored_entity_is_kept_out_of_git(vault, command, is_ignored):
    write(vault, {ROLE: SECRET, ".gitignore": "quil*.yaml" if is_ignored else ""})
    career(vault, *command)
    assert bool(set(staged(vault)) - {ROLE}) != is_ignored


@pytest.mark.parametrize("text", [SECRET, SECRET + "end: ["], ids=["valid", "broken"])
def test_the_document_is_still_whole(vault, text):
    write(vault, {ROLE: text, ".git/info/exclude": ROLE})
    career(vault, "cv", "maren-oduya", "--format=md")
    assert b"quillon" in b"".join(snapshot(vault / "output").values()).lower()
    assert staged(vault) == []


def test_another_person_s_document_is_committed_as_usual(vault):
    write(vault, {ROLE: SECRET, ".git/info/exclude": ROLE})
    career(vault, "cv", "tobias-lindqvist", "--format=md")
    assert "output/cvs/tobias-lindqvist/tobias-lindqvist-cv.md" in staged(vault, "tobias")


def test_a_link_to_an_ignored_file_counts(vault):
    write(vault, {"hidden/a.yaml": SECRET, ".gitignore": "hidden/"})
    (vault / "kb/experiences/a.yaml").symlink_to("../../hidden/a.yaml")
    for command in COMMANDS:
        career(vault, *command)
    assert b"Quillon" in b"".join(snapshot(vault / "output").values())
    assert staged(vault) == []


@pytest.mark.parametrize("is_deleted", [True, False])
def test_a_folder_that_git_tracks_is_not_reused(vault, is_deleted):
    career(vault, "cv", "maren-oduya", "--format=md")
    git(vault, "add", "-A")
    if is_deleted:
        shutil.rmtree(vault / "output")
    write(vault, {ROLE: SECRET, ".git/info/exclude": ROLE})
    for _ in range(2):
        assert "maren-oduya-2" in career(vault, "cv", "maren-oduya", "--format=md").stdout
    assert staged(vault) == []


def test_the_index_is_that_of_a_clone_unless_it_is_ignored_too(vault):
    career(vault, "index")
    write(vault, {ROLE: SECRET, ".gitignore": ROLE})
    career(vault, "index", "--check")
    write(vault, {".gitignore": "kb/"})
    career(vault, "index")
    assert "Quillon Lead" in (vault / "kb/graph-index.yaml").read_text()


def test_an_export_is_refused_only_where_git_would_commit_it(vault):
    write(vault, {ROLE: SECRET, ".git/info/exclude": f"{ROLE}\nkept.json"})
    refused = career(vault, "export", "maren-oduya", "-o", vault / "inbox/cv.json", status=2)
    assert f"Git ignores {ROLE}" in refused.stderr
    for file in (vault / "inbox/kept.json", vault.parent / "cv.json"):
        career(vault, "export", "maren-oduya", "-o", file)
        assert "Quillon" in file.read_text()
    assert staged(vault) == []


def test_a_skipped_question_is_remembered_out_of_git(vault):
    answers = vault.parent / "answers.json"
    answers.write_text('[{"id": "quillon:skills-used", "answer": ""}]')
    write(vault, {ROLE: SECRET, ".git/info/exclude": ROLE})
    command = ("interview", "maren-oduya", "--topic=experience", "--json")

    def first_question():
        return json.loads(career(vault, *command).stdout)["questions"][0]["id"]

    assert first_question() == "quillon:skills-used"
    career(vault, *command, "--answers", answers)
    assert first_question() != "quillon:skills-used"
    assert staged(vault) == []
