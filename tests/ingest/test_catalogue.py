"""The cards that are kept between two runs never outlive what they were read from."""

import pytest

from mkdocs_knowledge.contexts import find_context
from mkdocs_knowledge.ingest import catalogue
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.vault import changes
from mkdocs_knowledge.vault.changes import COARSEST_CLOCK
from sites import write


def card(notes):
    return catalogue.Catalogue(find_context(Project.find(notes.docs), ())).cards["a.md"]


@pytest.fixture
def notes(vault):
    return vault({"a.md": "---\ntitle: One\n---"})


@pytest.fixture
def settled(notes, monkeypatch):
    """No file is too new to be kept, and the note's card is."""
    monkeypatch.setattr(changes, "COARSEST_CLOCK", -1000 * COARSEST_CLOCK)
    assert card(notes).shareable
    return notes


def test_an_edit_is_noticed(settled):
    settled.edit("a.md", "One", "Longer")
    assert card(settled).title == "Longer"


def test_new_defaults_are_noticed(settled):
    write(settled.docs, {".meta.yml": "private: true"})
    assert not card(settled).shareable


def test_an_edit_within_one_tick_of_the_clock_is_noticed(notes, monkeypatch):
    never_old = (2**62, 0, 0, 0)
    monkeypatch.setattr(changes, "stamps_of", lambda _, paths: [never_old] * len(paths))
    assert card(notes).title == "One"
    notes.edit("a.md", "One", "Six")
    assert card(notes).title == "Six"
