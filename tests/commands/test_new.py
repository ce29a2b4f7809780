from datetime import datetime

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from mkdocs_knowledge.commands.new import NewNote, create_note
from mkdocs_knowledge.markup.links import read_wiki_link
from mkdocs_knowledge.project.scope import Scope
from mkdocs_knowledge.vault.notes import CATEGORY_FOLDERS, PrivateNote
from mkdocs_knowledge.vault.reader import VaultReader

NOW = datetime(2024, 3, 2, 15, 4)


def test_each_category_has_its_folder_and_a_sound_template(vault):
    notes = vault({"index.md": "x"})
    for category, folder in {**CATEGORY_FOLDERS, "Recipe": "inbox"}.items():
        path = notes.json("new", "My", category, "--category", category)["path"]
        assert path == f"{folder}/My {category}.md"
    assert "## Agenda" in notes["meetings/My meeting.md"]
    assert notes.published() == {"index.md"}
    notes.run("check")
    notes.run("new", "Open", "--shareable")
    assert notes.published() == {"index.md", "inbox/Open.md"}


def test_obsidians_templates_are_used_but_cannot_publish(vault):
    notes = vault(
        {
            ".obsidian/templates.json": '{"folder": "Forms", "dateFormat": "DD.MM.YYYY"}',
            "Forms/Meeting.md": "---\npublish: true # yes\nalias: {{title}}\n---\n"
            "{{title}} {{date}} {{time}} {{date:dddd [the] Do}} {{other}}",
        }
    )
    path = create_note(notes.root, Scope(), NewNote("Q: *a*", "meeting"), NOW)
    assert notes[path] == (
        '---\npublish: false # yes\nalias: "Q: *a*"\ntitle: "Q: *a*"\ncategory: "meeting"\n'
        "shareable: false\n---\nQ: \\*a\\* 02.03.2024 15:04 Saturday the 2nd {{other}}"
    )


@settings(max_examples=60)
@given(st.text(min_size=1).filter(lambda text: any(map(str.isalnum, text))))
@example("../../x")
@example("a\n---\nshareable: true")
@example("CON")
@example("index")
@example("%% x.bak")
@example("窯" * 300)
def test_any_title_gives_one_private_note_that_a_link_reaches(vault, title):
    root = vault({"templates/note.md": "---\ntitle: {{title}}\nshareable: true\n---\n"}).root
    path = create_note(root, Scope(), NewNote(title, folder=""), NOW)
    note = VaultReader(root, Scope(), owner=True).vault().notes[path]
    assert isinstance(note, PrivateNote)
    assert not note.problems
    assert set(note.properties.data) == {"title", "shareable"}
    assert "/" not in path
    assert read_wiki_link(f"[[{path}]]").target == path


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["IDEA"], "exists already"),
        ([" "], "needs a title"),
        (["x", "--folder", "../out"], "no folder of notes"),
        (["x", "--folder", "templates"], "excluded"),
        (["x", "--template", "none"], "no template"),
    ],
)
def test_what_cannot_be_made_is_refused(vault, arguments, cause):
    assert cause in vault({"inbox/Idea.md": "Mine"}).refuses("new", *arguments)


def test_a_note_goes_to_its_context(vault):
    notes = vault({"w/a.md": "", "h/b.md": ""}, contexts={"work": "w", "home": "h"})
    assert notes.json("new", "Idea", "--context", "home")["path"] == "h/inbox/Idea.md"
    assert "one context" in notes.refuses("new", "x", "--context", "home", "--context", "work")
