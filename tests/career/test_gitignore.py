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


def answer(vault, question, text, status=0):
    file = vault.parent / "answers.json"
    file.write_text(json.dumps([{"id": question, "answer": text}]))
    return career(vault, "interview", "maren-oduya", "--answers", file, status=status).stdout


def import_all(vault, name="Maren Oduya", **sections):
    file = vault.parent / "resume.json"
    file.write_text(json.dumps({"basics": {"name": name}, **sections}))
    return career(vault, "import", file, "--accept=all").stdout


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("experiences", "Quillon Lead | Signalwerk | 2024 | present"),
        ("projects", "Quillon"),
        ("certifications", "Quillon Master"),
    ],
)
def test_an_ignored_answer_names_its_person_and_not_the_reverse(vault, question, text):
    write(vault, {".git/info/exclude": "*quillon*"})
    answer(vault, f"maren-oduya:{question}", text)
    assert staged(vault) == []
    assert "Quillon" in career(vault, "export", "maren-oduya").stdout


@pytest.mark.parametrize(
    ("question", "text"),
    [
        ("maren-oduya:experiences", "Lead | Quillon | 2024 | present"),
        ("maren-oduya:skills", "Zig, Quillon"),
        ("nordkai-head-of-data:skills-used", "Quillon"),
        ("platform-migration:organization", "Quillon"),
    ],
)
def test_an_answer_that_would_commit_an_ignored_id_saves_nothing(vault, question, text):
    write(vault, {".git/info/exclude": "quillon.yaml"})
    before = snapshot(vault / "kb").keys()
    if "organization" in question:
        project = "id: platform-migration\ntype: project\nname: Move\npersons: maren-oduya"
        write(vault, {"kb/projects/platform-migration.yaml": project})
    assert "Git ignores" in answer(vault, question, text, status=1)
    assert not [path for path in snapshot(vault / "kb").keys() - before if path.endswith(".yaml")]
    assert staged(vault) == []


@pytest.mark.parametrize("name", ["Maren Oduya", "Ada Quill"])
def test_an_import_commits_no_ignored_id(vault, name):
    write(vault, {".git/info/exclude": "quillon.yaml\nquillon-ag.yaml\n*-quillon-lead.yaml"})
    work = [
        {"name": "Signalwerk", "position": "Quillon Lead", "startDate": "2001"},
        {"name": "Quillon AG", "position": "Clerk", "startDate": "2002"},
    ]
    said = import_all(vault, name, work=work, projects=[{"name": "Dock", "keywords": ["Quillon"]}])
    assert staged(vault) == []
    for words in (
        "experience:clerk is left out",
        "skill:quillon is left out",
        "dock is not linked",
    ):
        assert words in said
    exported = career(vault, "export", name).stdout
    assert "Quillon Lead" in exported
    assert "Dock" in exported


def test_an_accepted_suggestion_commits_no_ignored_id(vault):
    skill = "id: quillon-db\ntype: skill\nname: Quillon DB\naliases: [department]"
    files = {ROLE: SECRET.replace("person: maren-oduya\n", ""), "kb/skills/quillon-db.yaml": skill}
    write(vault, files | {".git/info/exclude": "quillon*"})
    career(vault, "review", "--accept=maren-oduya:has_experience:quillon")
    assert "person: maren-oduya" in (vault / ROLE).read_text()
    refused = career(
        vault, "review", "--accept=nordkai-head-of-data:uses_skill:quillon-db", status=2
    )
    assert "Git ignores kb/skills/quillon-db.yaml" in refused.stderr
    assert staged(vault) == []
