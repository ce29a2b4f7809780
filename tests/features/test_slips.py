"""YAML as people mistype it: the message names the slip, and nothing leaks."""

import pytest

from mkdocs_knowledge.career.entities.source import read_source
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.project.scope import Scope
from mkdocs_knowledge.vault.frontmatter.parsing import HeadBlock, read_fields
from mkdocs_knowledge.vault.reader import VaultReader
from sites import write

SLIPS = [
    ("a: b\nc:\xa0d\ne: f\n", 2, "no-break space"),
    ("a:\n\xa0\xa0- b\nc: d\n", 2, "no-break space"),
    ("a:\n\t- b\n", 2, "indented with a tab"),
    ("a:b\nc: d\n", 1, "no space after it"),
    ("a: “b: c”\n", 1, "typographic quotes"),
    ("```yaml\na: b\n```\n", 1, "fence"),
    ("a: b\xa0c # d:\xa0e\nf: g: h\n", 2, "mapping values"),
]


def project_with(folder, settings):
    (folder / "notes").mkdir()
    (folder / "mkdocs.yml").write_bytes(settings.encode("windows-1252"))
    return Project.find(folder / "notes")


@pytest.mark.parametrize(("text", "line", "cause"), SLIPS)
def test_a_slip_is_named_in_every_kind_of_yaml(tmp_path, text, line, cause):
    for read in (read_fields(HeadBlock(text, 1, 0), "a.md"), read_source(text, "a.yaml")):
        assert read.problem.line == line
        assert cause in read.problem.cause
    (tmp_path / "mkdocs.yml").write_text(text, encoding="utf-8")
    with pytest.raises(UsageError, match=f"mkdocs.yml:{line}: .*{cause}"):
        Project.find(tmp_path)


def test_a_withheld_note_says_what_is_wrong_with_its_folder(tmp_path):
    (tmp_path / ".meta.yml").write_text("tags:\n\t- a\n")
    (tmp_path / "a.md").write_text("a")
    assert "indented with a tab" in VaultReader(tmp_path, Scope()).vault().withheld["a.md"].reason


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ("docs_dir: notes\nExclude_docs: a/", ":2: MkDocs ignores `Exclude_docs`"),
        ("docs_dir: notes\ndraft-docs: a/", "Write `draft_docs`"),
        ("docs_dir: notes\nplugins: [knowledge]\nplugins: [rss]", ":3: `plugins` is given twice"),
        ("docs_dir: notes\nexclude_docs:\n  a/\n  b/\n", "joined into one pattern"),
        ("docs_dir: notes\nexclude_docs: >\n  a/\n  b/\n", "joined into one pattern"),
        ("docs_dir: notes\nexclude_docs: >\n  a/\n  b/", "joined into one pattern"),
        ("docs_dir: notes.\nexclude_docs: a/", "no folder 'notes.'"),
        ("plugins: [{knowledge: {default: private}}]", "no folder 'docs'"),
        ("plugins: [knowledge]\ndefault: private", ":2: MkDocs ignores `default` here"),
        ("plugins:\n- knowledge:\n  default: private", ":3: MkDocs ignores `default` here"),
        ("knowledge:\n  context: a", ":1: MkDocs ignores `knowledge` here"),
        ("plugin: [knowledge]", "Write `plugins`"),
        ("plugins: [knowlege]", "Write `knowledge`"),
        ("exclude_doc: a/", "Write `exclude_docs`"),
        ("exclude: a/", "Write `exclude_docs`"),
        ("theme:\n  name: material\n  exclude_docs: a/", ":3: MkDocs ignores `exclude_docs` here"),
        ("exclude_docs: |\n  a/\n  default: private", "read as a pattern"),
        ("exclude_docs: [a/]", "is no text"),
        ("plugins: [{knowledge: {default: private, default: shareable}}]", "given twice"),
        ("extra: &again [*again, *again, *again, *again]", "more than 1,000,000 values"),
        ("docs_dir: notes\nsite_name: Café", ":2: .*Save the file as UTF-8"),
    ],
)
def test_settings_that_would_be_ignored_stop_the_command(tmp_path, settings, cause):
    with pytest.raises(UsageError, match=cause):
        project_with(tmp_path, settings)


@pytest.mark.parametrize(
    "patterns", ["My notes/", "\n  My notes/", ">\n  My notes/\n", "|\n a\n b c"]
)
def test_a_pattern_may_hold_a_space(tmp_path, patterns):
    assert project_with(tmp_path, f"docs_dir: notes\nexclude_docs: {patterns}").settings


@pytest.mark.parametrize(("typed", "stored"), [("ü", "u\u0308"), ("u\u0308", "ü"), ("Ü", "ü")])
def test_an_exclusion_holds_in_any_case_and_composition(typed, stored):
    scope = Scope(exclusions={"exclude_docs": (f"Entw{typed}rfe/",)})
    assert scope.why_excluded(f"Entw{stored}rfe/a.md")


@pytest.mark.parametrize(
    "pattern",
    [
        "notes/a/b/",
        "./a/b/",
        "a\\b",
        "- a/b/",
        '"a/b/"',
        "a/b/  # HR",
        "x/, a/b/",
        "x/ a/b/",
        "x/\n    a/b/",
        "a/b/c",
    ],
)
def test_a_pattern_that_fails_only_as_it_is_typed_stops_the_command(tmp_path, pattern):
    project = project_with(tmp_path, f"docs_dir: notes\nexclude_docs: |\n  {pattern}\n")
    assert project.scope().exclusions  # No file is meant yet.
    write(project.docs, {"a/b/c.md": ""})
    with pytest.raises(UsageError, match=r"mkdocs.yml:[34]: as it is typed.*Write `/?a/b"):
        project.scope()


def test_options_may_come_by_an_alias(tmp_path):
    settings = "docs_dir: notes\nextra: &ours {default: private}\nplugins: [{knowledge: *ours}]"
    assert project_with(tmp_path, settings).scope().default == "private"


def test_a_skill_may_have_the_name_of_a_state_file():
    scope = Scope(contexts={"work": "kb/projects"})
    assert not scope.why_excluded("kb/skills/mkdocs.yaml")
    assert scope.why_excluded("kb/projects/sources.yaml") == "a state file"
    assert scope.why_excluded("kb/mkdocs.yaml") == "a state file"


def test_ignoring_case_excludes_nothing_that_is_meant_to_stay():
    lines = ["Notes/*", "!Notes/Open.md"]
    scope = Scope(exclusions={"exclude_docs": lines})
    assert not scope.why_excluded("Templates/a.md")
    assert not scope.why_excluded("Notes/Open.md")
