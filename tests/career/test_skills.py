"""The Agent Skills: `init` installs them, and the commands that they name work."""

import json
import re
import shlex

import pytest
import yaml
from click.testing import CliRunner

from careers import sample_vault
from mkdocs_knowledge.cli import main
from sites import knowledge, snapshot, write

NAMES = ["cv-generate", "interview-collect", "kb-review", "talk-intro"]
RESUME = {"basics": {"name": "Ada Quill", "label": "Engineer"}, "skills": [{"name": "Rust"}]}
COMMAND = re.compile(r"^ *knowledge (.*?)(?: <<'JSON'\n(.*)\n *JSON)?$", re.MULTILINE)
VALUES = {
    "PERSON": "maren-oduya",
    "TANDEM": "oduya-lindqvist",
    "TOPIC": "profile",
    "QUESTION": "maren-oduya:contact.website",
    "ANSWER": "https://example.org",
    "POSTING": "posting.txt",
    "SUBJECT": "Machine learning",
    "TONE": "business",
    "SUGGESTION": "maren-oduya:has_skill:product-management",
    "CV": "cv.txt",
    "KEY": "all",
    "RESUME": "resume.json",
    "SUMMARY": "Maren Oduya is Head of Data Platforms.",
    "FACT": "nordkai-head-of-data#2",
    "REQUIREMENT": "Experience with Kubernetes",
    "FILE": "note.txt",
}
POSTING = "Data Lead\n\nRequirements\n- Five years of Python\n- Experience with Kubernetes\n"


def filled(text):
    return re.sub(r"\b[A-Z]{2,}\b", lambda word: VALUES[word[0]], text)


@pytest.fixture(scope="module")
def skills(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wiki")
    assert knowledge("init", folder, "--skills", "kiro").exit_code == 0
    return {name: (folder / ".kiro/skills" / name / "SKILL.md").read_text() for name in NAMES}


def test_each_agent_gets_them_in_its_folder_and_edits_are_kept(tmp_path):
    write(tmp_path, {".claude/skills/kb-review/SKILL.md": "Mine"})
    agents = ["claude", "cursor", "codex", "gemini", "copilot"]
    assert knowledge("init", tmp_path, *(f"--skills={agent}" for agent in agents)).exit_code == 0
    files = {path: data for path, data in snapshot(tmp_path).items() if "SKILL" in path}
    folders = (".agents", ".claude", ".cursor")
    assert sorted(files) == [f"{f}/skills/{name}/SKILL.md" for f in folders for name in NAMES]
    assert files[".claude/skills/kb-review/SKILL.md"] == b"Mine"


@pytest.mark.parametrize("name", NAMES)
def test_a_skill_follows_the_standard(skills, name):
    head = yaml.safe_load(skills[name].split("---\n")[1])
    assert head.keys() == {"name", "description", "compatibility"}
    assert head["name"] == name
    assert 0 < len(head["description"]) <= 1024


@pytest.mark.parametrize("name", NAMES)
def test_the_commands_that_a_skill_names_work(skills, name, tmp_path, monkeypatch):
    files = {
        "mkdocs.yml": "site_name: a",
        "posting.txt": POSTING,
        "cv.txt": "Ada Quill\nEngineer who writes Rust",
        "note.txt": VALUES["SUMMARY"],
        "resume.json": json.dumps(RESUME),
    }
    sample_vault(write(tmp_path, files) / "docs")
    monkeypatch.chdir(tmp_path)
    commands = COMMAND.findall(skills[name])
    assert len(commands) == skills[name].count("knowledge career") > 0
    for command, given in commands:
        arguments = shlex.split(filled(command))
        result = CliRunner().invoke(main, arguments, input=filled(given), catch_exceptions=False)
        assert result.exit_code == 0, result.output
        assert json.loads(result.stdout) if "--json" in arguments[3:] else result.stdout
