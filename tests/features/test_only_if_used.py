"""A reader's files that are published only if they are used, and a reader that fails."""

import pytest

from mkdocs_knowledge import extensions
from mkdocs_knowledge.extensions import NoteContent, Reader
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.vault.notes import PrivateNote
from mkdocs_knowledge.workspace import Audience, Workspace
from sites import write


class Boards(Reader):
    suffixes = (".board",)
    noun = "a board"
    only_if_used = True

    def read(self, file):
        return NoteContent({}[file.text] if file.text == "HUSH" else file.text)


@pytest.fixture
def open_vault(tmp_path, monkeypatch):
    readers = (*extensions.readers(), Boards())
    monkeypatch.setattr(extensions, "readers", lambda: readers)

    def opened(files, audience=Audience.PUBLIC):
        write(tmp_path, files)
        return Workspace(Project.find(tmp_path), audience)

    return opened


@pytest.mark.parametrize(
    ("text", "is_used"),
    [
        ("[[A.board]]", True),
        ("![[a.BOARD#View]]", True),
        ("[it](in/A.board)", True),
        ("---\nrelated: '[[A.board]]'\n---\n", True),
        ("---\nsecret: '[[A.board]]'\n---\n", False),
        ("---\nprivate: true\n---\n[[A.board]]", False),
        ("[[A]]", False),
        ("%% [[A.board]] %% `[[A.board]]` <!-- [[A.board]] -->", False),
        ("[unused]: in/A.board", False),
        ("[^uncited]: [[A.board]]", False),
    ],
)
def test_only_a_link_that_a_page_shows_publishes_a_file(open_vault, text, is_used):
    files = {"Note.md": text, "in/A.board": "[[B.board]]", "B.board": "[[A.board]]"}
    published = open_vault(files).wiki.articles.keys() - {"Note.md"}
    assert published == ({"in/A.board", "B.board"} if is_used else set())


def test_it_takes_neither_the_name_nor_the_url_of_a_note(open_vault):
    wiki = open_vault({"A.md": "[[A.board]]", "A.board": "Cards"}).wiki
    assert {a.path: a.url for a in wiki.listed} == {"A.md": "A/", "A.board": "A.board/"}
    assert wiki.article_named("A").path == "A.md"


def test_its_owner_sees_an_unused_file_as_private(open_vault):
    assert isinstance(open_vault({"A.board": "x"}, Audience.OWNER).notes["A.board"], PrivateNote)


def test_any_exception_of_a_reader_withholds_the_file(open_vault):
    vault = open_vault({"Note.md": "[[A.board]]", "A.board": "HUSH"}).vault
    [problem] = vault.problems
    assert list(vault.notes) == ["Note.md"]
    assert problem.path == "A.board"
    assert "KeyError" in problem.cause
    assert "HUSH" not in problem.cause
