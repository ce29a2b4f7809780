import json
import shutil
from hashlib import sha256

import pytest
import yaml

from sites import SVG, knowledge, snapshot, write

PRIVATE = "---\nshareable: false\n---\nSecret text.\n"


@pytest.fixture
def export(tmp_path):
    def run(files, *arguments, status=0, **settings):
        write(tmp_path / "docs", files)
        if settings:
            (tmp_path / "mkdocs.yml").write_text(yaml.safe_dump({"site_name": "Test", **settings}))
        result = knowledge("export", tmp_path / "out", "--vault", tmp_path / "docs", *arguments)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


def read(file):
    _, head, body = file.read_text(encoding="utf-8").split("---\n", 2)
    return yaml.safe_load(head), body


def holding(folder, word):
    return [name for name, data in snapshot(folder).items() if word in f"{name}{data}".lower()]


def test_only_what_the_site_shows_is_exported(export, out):
    export(
        {
            "a.md": """
                ---
                title: A %% secret %%
                description: About [[secret|a plan]]  # secret
                salary: secret
                secret_key: "[[b|secret]] [[secret]]"
                people: ["[[secret]]", "[[b]] and secret", Ann]
                links: [{target: secret, relation: secret}, {target: b, relation: cites, x: secret}]
                sources: [{id: s, resource: "https://example.org", author: secret}]
                ---
                [[secret|Label]] ![[secret]] [[b]] ![[used.svg]] %% ![[secret.svg]] %% [^s]

                [^s]: A source.

                [//]: # (secret)
                """,
            "b.md": "`%% code %%` <!-- secret -->",
            "secret.md": PRIVATE,
            "used.svg": SVG,
            "secret.svg": SVG,
            "CNAME": "wiki.example",
        }
    )
    assert set(snapshot(out)) == {"a.md", "b.md", "used.svg", "_index.yaml", ".meta.yml"}
    assert not holding(out, "secret")
    head, body = read(out / "a.md")
    assert head == {
        "type": "Untyped",
        "title": "A",
        "description": "About a plan",
        "links_to": ["[[b]]"],
        "people": ["[[b]]", "Ann"],
        "links": [{"target": "b", "relation": "cites"}],
        "sources": [{"id": "s", "resource": "https://example.org"}],
    }
    assert body.startswith("Label  [[b]] ![[used.svg]]  [^s]\n")
    assert read(out / "b.md")[1] == "`%% code %%` "


def test_a_comment_that_only_looks_like_code_is_removed(export, out):
    export({"a.md": "<div>\n`a %% secret %% b`\n</div>\n\n```\n%% shown %%\n```\n"})
    assert not holding(out, "secret")
    assert holding(out, "%% shown %%") == ["a.md"]


def test_snippets_are_filled_in_and_bare_metadata_is_dropped(export, out, tmp_path, monkeypatch):
    monkeypatch.chdir(write(tmp_path, {"part.txt": "Included. %% secret %% [a](secret.md)"}))
    note = 'Owner: secret\n\n--8<-- "part.txt"\n\n--8<-- "docs/secret.md"\n'
    export({"a.md": note, "secret.md": PRIVATE}, markdown_extensions=["pymdownx.snippets"])
    assert read(out / "a.md")[1].split() == ["Included.", "a"]
    assert yaml.safe_load((out / ".meta.yml").read_text()) == {"flavor": "mkdocs"}


def test_contexts_configured_properties_and_generated_pages(export, out, tmp_path):
    script = "import mkdocs_gen_files\nprint('Made.', file=mkdocs_gen_files.open('w/made.md', 'w'))"
    write(tmp_path, {"make.py": script})
    options = {"contexts": {"work": "w", "home": "h"}, "properties": ["owner", "size"]}
    files = {"w/a.md": "---\nowner: Ann %% secret %%\nsize: 0\n---\n", "h/secret.md": "Text."}
    plugins = [{"knowledge": options}, {"gen-files": {"scripts": ["make.py"]}}]
    export(files, "--context", "work", plugins=plugins)
    assert read(out / "w/a.md")[0] == {"type": "Untyped", "owner": "Ann", "size": 0}
    assert read(out / "w/made.md")[1] == "Made.\n"
    assert not holding(out, "secret")


def test_the_bundle_is_in_the_open_knowledge_format(export, out):
    export(
        {
            "index.md": "# Home\n",
            "x/a.md": "---\ntype: Plan\ntags: [t]\n---\nSee all of [[b]].",
            "b.md": "",
        }
    )
    assert (out / "index.md").read_text() == "# Home\n"
    assert [read(out / name)[0]["type"] for name in ("x/a.md", "b.md")] == ["Plan", "Untyped"]
    index = yaml.safe_load((out / "_index.yaml").read_text())
    assert (index["version"], index["okf_version"]) == ("1.0", "0.2")
    assert index["artifacts"][-1] == {
        "id": "x/a",
        "title": "a",
        "type": "Plan",
        "tags": ["t"],
        "summary": "See all of b.",
        "links": ["b"],
        "path": "x/a.md",
        "content_hash": f"sha256:{sha256((out / 'x/a.md').read_bytes()).hexdigest()}",
    }


def test_a_later_export_removes_its_own_files_and_no_others(export, out):
    write(out, {".git/HEAD": "ref"})
    export({"a.md": "A", "secret/plan.md": "![[secret.svg]]", "x/b.md": "B", "secret.svg": SVG})
    foreign = {".git/HEAD": b"ref", "LICENSE": b"Ours", "x/theirs.md": b"Theirs"}
    write(out, foreign)
    result = export({"secret/plan.md": PRIVATE, "x/b.md": PRIVATE}, "--json")
    assert set(snapshot(out)) == {"a.md", "_index.yaml", ".meta.yml", *foreign}
    assert not (out / "secret").exists()
    assert not holding(out, "secret")
    assert [json.loads(result.stdout)[key] for key in ("notes", "written", "removed")] == [1, 0, 3]


def test_nothing_foreign_is_overwritten_or_followed(export, out, tmp_path):
    export({"a.md": "A", "linked/old.md": "Old"})
    elsewhere = write(tmp_path / "elsewhere", {"old.md": "Theirs"})
    shutil.rmtree(out / "linked")
    shutil.rmtree(tmp_path / "docs/linked")
    (out / "linked").symlink_to(elsewhere)
    write(out, {"README.md": "Theirs", "file": "Theirs"})
    files = dict.fromkeys(("README.md", "file/b.md", "linked/c.md", "d.md"), "Ours")
    for _ in range(2):
        assert len(json.loads(export(files, "--json", status=1).stdout)["blocked"]) == 3
    assert (out / "README.md").read_text() == "Theirs"
    assert snapshot(elsewhere) == {"old.md": b"Theirs"}
    assert (out / "d.md").exists()


def test_an_export_that_fails_midway_is_finished_by_the_next(export, out, monkeypatch):
    def disk_full(_source, target):
        target.write_text("Half")
        raise OSError(28, "No space left on device")

    export({"secret.md": "Text."})
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "copyfile", disk_full)
        result = export({"secret.md": PRIVATE, "a.md": "![[b.svg]]", "b.svg": SVG}, status=1)
    assert "No space left" in result.stderr
    assert set(snapshot(out)) == {"a.md", "_index.yaml", ".meta.yml"}
    export({"a.md": PRIVATE, "c.md": "![[b.svg]]"})
    assert set(snapshot(out)) == {"b.svg", "c.md", "_index.yaml", ".meta.yml"}


OURS = "generator: knowledge export\nversion: '1.0'\nfiles: []\n"


@pytest.mark.parametrize(
    ("folder", "files", "cause"),
    [
        (".", {}, "holds the vault"),
        ("docs/out", {}, "inside the vault"),
        ("out", {"out": "A file"}, "is a file"),
        (
            "out",
            {"out/mine.md": "Mine", "out/_index.yaml": "version: '1.0'"},
            "not made by an export",
        ),
        ("out", {"out/_index.yaml": "a: b\n<<<<<<< HEAD\nc"}, "not valid YAML"),
        ("out", {"out/_index.yaml": OURS.replace("1.0", "2.0")}, "newer format"),
        ("out", {"out/_index.yaml": OURS}, "does not list"),
        ("out", {"out/_index.yaml": f"{OURS}artifacts: [path: ../docs/a.md]"}, "no export writes"),
        ("out", {"out/_index.yaml": f"{OURS}artifacts: [path: .git/HEAD]"}, "no export writes"),
    ],
)
def test_an_unsafe_folder_is_refused(tmp_path, folder, files, cause):
    before = snapshot(write(tmp_path, {"docs/a.md": "A", **files}))
    result = knowledge("export", tmp_path / folder, "--vault", tmp_path / "docs")
    assert (result.exit_code, cause in result.stderr) == (2, True), result.stderr
    assert snapshot(tmp_path) == before


def test_a_doubtful_note_is_reported_but_not_named_in_ci(export, monkeypatch):
    files = {"a.md": "A", "secret.md": "---\nsharable: false\n---\n"}
    assert "secret.md:2" in export(files).stderr
    monkeypatch.setenv("CI", "true")
    output = export(files, "--json").output
    assert "sharable" in output
    assert "secret" not in output


def test_what_hooks_and_scripts_remove_stays_removed(export, out, tmp_path):
    hook = "def on_page_markdown(markdown, **_):\n    return markdown.replace('secret', 'X')"
    script = "import mkdocs_gen_files\nprint('Redacted', file=mkdocs_gen_files.open('a.csv', 'w'))"
    write(tmp_path, {"hook.py": hook, "make.py": script})
    plugins = ["knowledge", {"gen-files": {"scripts": ["make.py"]}}]
    export({"a.md": "A secret: [[a.csv]]", "a.csv": "secret"}, hooks=["hook.py"], plugins=plugins)
    assert read(out / "a.md")[1] == "A X: [[a.csv]]"
    assert (out / "a.csv").read_text() == "Redacted\n"
