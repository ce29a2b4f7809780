"""What `mv` promises of any vault, judged by fresh readings of the files on disk."""

import errno
import json
import os
import shutil
from dataclasses import replace

import pytest
from hypothesis import event, given, settings
from hypothesis import strategies as st

import vaults
from mkdocs_knowledge.commands.move.journal import JOURNAL
from mkdocs_knowledge.commands.move.paths import Move
from mkdocs_knowledge.commands.views import resolved_links
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.workspace import Audience, Workspace
from sites import SVG, knowledge, snapshot

_places = st.sampled_from([*vaults.FOLDERS, "inbox/", "new/"])


@st.composite
def moves(draw):
    paths = st.builds("{}{}.md".format, _places, st.sampled_from(vaults.NAMES))
    notes = vaults.notes() | vaults.notes() | vaults.notes(private=True)
    files = vaults.with_pictures(draw(st.dictionaries(paths, notes, min_size=5, max_size=9)))
    old = draw(st.sampled_from([*files, "a", "a/b"]))
    name = draw(st.sampled_from([*vaults.NAMES[:4], "Nick", "map", "Fresh"]))
    return files, old, draw(_places) + name


def meanings(root, *, private):
    """For each note, the file that each of its links leads to. And the files that are published."""
    workspace = Workspace(Project.find(root), Audience.OWNER if private else Audience.PUBLIC)
    links = {
        path: [
            getattr(target, "path", None) for _, target in resolved_links(workspace.wiki, article)
        ]
        for path, article in workspace.wiki.articles.items()
    }
    return links, set(workspace.publication.attachments)


@settings(max_examples=int(os.environ.get("EXAMPLES", 30)))
@given(moves())
def test_every_link_means_what_it_did_in_both_views(vault, case):
    files, old, new = case
    root = vault(files).root
    before = {private: meanings(root, private=private) for private in (False, True)}
    original = snapshot(root)
    result = knowledge("mv", old, new, "--vault", root)
    event(f"{result.exit_code} {result.stderr[-30:] if result.exit_code else ''}")
    if result.exit_code:
        assert (result.exit_code, snapshot(root)) == (2, original)
        return
    move = Move(old, result.stdout.splitlines()[0].partition(" -> ")[2])
    assert set(snapshot(root)) == set(map(move.of, original))
    for private, (links, attachments) in before.items():
        now, published = meanings(root, private=private)
        assert set(now) == set(map(move.of, links))
        assert private or published == set(map(move.of, attachments))
        for path, targets in links.items():
            pairs = list(zip(targets, now[move.of(path)], strict=True))
            assert all(move.of(was) == leads for was, leads in pairs if was)


FILES = {
    "inbox/a/secret.md": "[[open]] [[../../top]]",
    "inbox/a/open.md": "---\nshareable: true\n---\n![](../../x/map.svg) [[top]]",
    "top.md": "[[inbox/a/open]] [[a/secret]]",
    "x/map.svg": SVG,
    "x/n.md": "![](map.svg)",
    "y/map.svg": SVG,
    "y/z/map.svg": SVG,
}
MOVES = [("inbox/a", "b"), ("x/n.md", "y/n.md"), ("x/map.svg", "x/chart.svg")]


def states_during(notes, move, monkeypatch, folder):
    """A copy of the vault before each step that changes it, as a kill there would leave it."""
    copies = []

    def watched(step):
        def run(path, *arguments, **options):
            if str(path).startswith(str(notes.root)):
                copies.append(shutil.copytree(notes.root, folder / str(len(copies)) / "docs"))
            return step(path, *arguments, **options)

        return run

    with monkeypatch.context() as patch:
        for name in ("replace", "rename", "link", "unlink", "rmdir"):
            patch.setattr(os, name, watched(getattr(os, name)))
        notes.run("mv", *move)
    return [replace(notes, root=copy) for copy in copies]


@pytest.mark.parametrize("paths", MOVES)
def test_a_kill_at_any_step_publishes_nothing_and_is_put_right(vault, monkeypatch, tmp_path, paths):
    notes = vault(FILES)
    allowed = notes.published()
    states = states_during(notes, paths, monkeypatch, tmp_path)
    allowed |= set(map(Move(*paths).of, allowed))
    assert len(states) > 5
    for state in states:
        assert state.published() <= allowed
        state.run("mv", *paths)
        assert snapshot(state.root) == snapshot(notes.root)


def test_an_edit_after_a_kill_is_kept(vault, monkeypatch, tmp_path):
    states = states_during(vault(FILES), MOVES[0], monkeypatch, tmp_path)
    state = next(state for state in states if (state.root / "b").exists())
    assert "knowledge mv inbox/a b" in state.run("status").stdout
    (state.root / "top.md").write_text("Newer")
    assert "top.md was edited" in state.run("mv", *MOVES[0], status=1).stderr
    assert state["top.md"] == "Newer"


def test_a_failed_rename_leaves_the_vault_as_it_was(vault, monkeypatch):
    def denied(*_):
        raise OSError(errno.EACCES, "Permission denied")

    notes = vault(FILES)
    before = snapshot(notes.root)
    monkeypatch.setattr(os, "rename", denied)
    notes.run("mv", *MOVES[0], status=1)
    assert snapshot(notes.root) == before


@pytest.mark.parametrize(("version", "old"), [(2, "top.md"), (1, "../top.md")])
def test_a_journal_that_is_not_ours_is_not_obeyed(vault, version, old):
    move = {"old": old, "new": "b"}
    record = json.dumps({"format": version, "typed": ["", ""], "move": move, "writes": []})
    assert "another version" in vault(FILES | {JOURNAL: record}).refuses("mv", *MOVES[0])
