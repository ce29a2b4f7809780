"""Every command that hands notes on, against every way of being private."""

import json
import subprocess

import pytest

import ways
from mkdocs_knowledge import api
from mkdocs_knowledge.cli import main
from sites import commands, knowledge, snapshot, write

PRINTING = [
    "query TABLE(file.content) --shareable",
    "tasks --shareable",
    "tasks --shareable --json",
    "search apples --shareable --json",
    "search --tag fruit --shareable --json",
    "context apples --shareable --json",
    "related Open --shareable --mode keyword --json",
    "duplicates --shareable --mode keyword --threshold 0.5 --json",
]
HOOK = {"hook.py": "def on_page_markdown(markdown, **_):\n    return markdown + ' '\n"}


@pytest.fixture(scope="module", params=["alone", "with a hook"])
def project(request, tmp_path_factory):
    root = tmp_path_factory.mktemp("ways")
    write(root / "docs", ways.RULES | ways.public_files() | ways.private_files())
    hooks = "hooks: [hook.py]\n" * (request.param != "alone")
    return write(root, HOOK | {"mkdocs.yml": ways.SETTINGS + hooks})


def run(project, line):
    result = knowledge(*line.split(), "--vault", project / "docs")
    assert result.exit_code in (0, 1), result.output
    return result


def test_list_gives_a_reason_for_each(project):
    items = json.loads(run(project, "list --json").stdout)
    published = {item["path"] for item in items if item["shareable"]}
    assert published == ways.public_files().keys()
    assert ways.private_files().keys() <= {item["path"] for item in items if item["reason"]}


@pytest.mark.parametrize("command", ["build -o", "export"])
def test_nothing_private_is_written(project, tmp_path, command):
    run(project, f"{command} {tmp_path / 'out'}")
    files = snapshot(tmp_path / "out")
    assert any(b"Pick apples" in content for content in files.values())
    assert not [
        name for name, content in files.items() if b"hush" in (name.encode() + content).lower()
    ]


@pytest.mark.parametrize("line", PRINTING)
def test_nothing_private_is_printed(project, line):
    assert "hush" not in run(project, line).stdout.lower()
    assert "HUSH" in run(project, line.replace(" --shareable", "")).stdout


def test_every_command_with_shareable_is_covered():
    flagged = {
        name
        for name, command in commands(main)
        if any(
            option.help == "Leave out the private notes."
            for option in command.params
            if hasattr(option, "help")
        )
    }
    assert flagged == {line.split()[0] for line in PRINTING}


@pytest.mark.parametrize(
    "line", ["check", "check --format github", "status --json", "build --json"]
)
def test_a_public_log_names_nothing_private(project, monkeypatch, line):
    monkeypatch.setenv("CI", "true")
    assert "hush" not in run(project, line).output.lower()


def test_the_report_of_a_change_names_nothing_private(project, monkeypatch):
    for step in ("init -q", "-c user.name=A -c user.email=a@b.invalid commit -qm x --allow-empty"):
        subprocess.run(["git", *step.split()], cwd=project, check=True)
    monkeypatch.setenv("CI", "true")
    report = run(project, "diff HEAD").output
    assert "Open.md" in report
    assert "hush" not in report.lower()


def test_the_api_finds_only_the_published(project):
    found = api.search("apples", project / "docs", shareable=True, limit=99)
    assert {result.path for result in found} == ways.public_files().keys()
    assert "hush" not in repr(found).lower()


def test_a_command_in_a_subfolder_obeys_the_vault_around_it(tmp_path, monkeypatch):
    files = {"Blog/Post.md": "On [[HUSHmarker]]", "sealed/deep/HUSH.md": "HUSH"}
    vault = write(tmp_path / "vault", ways.RULES | ways.private_files() | files)
    for folder in ("Blog", "sealed/deep", "Journal", "Work/01 Private", "inbox", "Letters"):
        monkeypatch.chdir(vault / folder)
        assert knowledge("build", "-o", tmp_path / "site").exit_code == 0
        site = snapshot(tmp_path / "site")
        assert ("Post/index.html" in site) == (folder == "Blog")
        assert not any(b"hush" in content.lower() for content in site.values()), folder
