"""What the server notices between two requests."""

import time

import pytest

from mkdocs_knowledge.project.scope import Scope
from mkdocs_knowledge.vault import changes
from mkdocs_knowledge.vault import changes as stamps
from sites import write

NOTES = {"a.md": "One", "f/b.md": "Two"}


def tracked(root):
    tracker = changes.Tracker(write(root, NOTES), owner=False)
    assert (tracker.refresh(Scope()), tracker.refresh(Scope())) == (True, False)
    return tracker


@pytest.fixture
def settled(tmp_path, monkeypatch):
    """A tracker to which no file is so new that it would be read again anyway."""
    monkeypatch.setattr(changes, "COARSEST_CLOCK", -1000 * stamps.COARSEST_CLOCK)
    return tracked(tmp_path)


def test_an_edit_is_noticed(settled, tmp_path):
    write(tmp_path, {"a.md": "Longer"})
    assert settled.refresh(Scope())
    assert settled.vault.notes["a.md"].body == "Longer"


def test_a_deletion_is_noticed(settled, tmp_path):
    (tmp_path / "a.md").unlink()
    assert settled.refresh(Scope())
    assert list(settled.vault.notes) == ["f/b.md"]


def test_new_defaults_withhold_a_note_that_has_not_changed(settled, tmp_path):
    write(tmp_path, {"f/.meta.yml": "private: true"})
    assert settled.refresh(Scope())
    assert list(settled.vault.notes) == ["a.md"]


def test_an_edit_within_one_tick_of_the_clock_is_noticed(tmp_path, monkeypatch):
    stamp = (time.time_ns() + 1000 * stamps.COARSEST_CLOCK, 0, 3, 1)
    monkeypatch.setattr(changes, "stamps_of", lambda _, paths: [stamp] * len(paths))
    tracker = tracked(tmp_path)
    write(tmp_path, {"a.md": "Six"})
    assert tracker.refresh(Scope())
    assert tracker.vault.notes["a.md"].body == "Six"
