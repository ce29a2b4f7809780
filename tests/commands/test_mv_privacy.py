import pytest

PRIVATE = "---\nprivate: true\n---\n"


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("[[Fire Bob]] [[Fire Bob#Offer]]", "[[Plan]] [[Plan#Offer]]"),
        ("## On [[Fire Bob]]", "## On [[Plan]]"),
        ("[[Fire Bob|fire bob]] [[Fire Bob|my words]]", "[[Plan]] [[Plan|my words]]"),
        ("| a |\n|---|\n| [[Sack\\|Fire Bob]] |", "| a |\n|---|\n| [[Sack]] |"),
        ("[Fire Bob](Fire%20Bob.md) [it](Fire%20Bob.md)", "[Plan](Plan.md) [it](Plan.md)"),
        ("[Fire Bob]\n\n[Fire Bob]: Fire%20Bob.md", "[Plan][Fire Bob]\n\n[Fire Bob]: Plan.md"),
        ('<a href="Fire%20Bob.md">Fire Bob</a>', '<a href="Plan.md">Plan</a>'),
        ('---\nup: "[Fire Bob](Fire%20Bob.md)"\n---\n', '---\nup: "[Plan](Plan.md)"\n---\n'),
    ],
)
def test_a_hidden_name_becomes_no_label(vault, before, after):
    secret = "---\nprivate: true\naliases: [Sack]\n---\n## Offer"
    notes = vault({"a.md": before, "Fire Bob.md": secret})
    notes.run("mv", "Fire Bob", "Plan")
    assert notes["a.md"] == after


def test_a_link_to_a_draft_keeps_its_words(vault):
    notes = vault({"a.md": "[[Kiln]] [Kiln](Kiln.md)", "Kiln.md": "---\ndraft: true\n---\n"})
    notes.run("mv", "Kiln", "Oven")
    assert notes["a.md"] == "[[Oven|Kiln]] [Kiln](Oven.md)"


def test_a_name_stays_hidden_where_unmarked_notes_are_private(vault):
    notes = vault({"private/Fire Bob.md": "Text"}, default="private")
    notes.run("mv", "private/Fire Bob", "hr/")
    assert "shareable: false" in notes["hr/Fire Bob.md"]


@pytest.mark.parametrize("text", ["Text", "---\nshareable: true\n---\n"])
@pytest.mark.parametrize("move", [("open/a", "_Private/"), ("open", "private")])
def test_a_published_note_does_not_move_into_a_private_folder(vault, text, move):
    assert "`shareable: false` first" in vault({"open/a.md": text}).refuses("mv", *move)


@pytest.mark.parametrize(
    "settings", [{".gitignore": "hr/"}, {".obsidian/app.json": '{"userIgnoreFilters":["hr/"]}'}]
)
def test_other_tools_settings_count(vault, settings):
    notes = vault({"a.md": "A", "hr/b.md": "B"} | settings)
    assert "would be withheld" in notes.refuses("mv", "a", "hr/")
    notes.run("mv", "hr/b", "b")
    assert notes.published() == {"a.md"}


def test_a_vault_does_not_stop_opting_in(vault):
    notes = vault({"a.md": "---\npublish: true\n---\n", "b.md": "Diary"})
    assert "no longer opt in" in notes.refuses("mv", "a", "inbox/")
    notes.run("mv", "a", "c")
    assert notes.published() == {"c.md"}


@pytest.mark.parametrize("copy", ["Plan 2.md", "Plan.sync-conflict-20240101-101010-ABC.md"])
def test_a_copy_is_not_published_when_its_original_moves(vault, copy):
    notes = vault({"a.md": "A", f"hr/{copy}": "Old", "hr/Plan.md": PRIVATE})
    assert "withheld as a copy" in notes.refuses("mv", "hr/Plan", "Other")
    notes.run("mv", "hr", "people")
    assert notes.published() == {"a.md"}


def test_a_private_notes_attachment_keeps_its_links_and_stays_unpublished(vault):
    files = {
        "hr/Plan.md": f"{PRIVATE}![[scan.png]] ![[b.png]]",
        "hr/scan.png": "x",
        "hr/b.png": "y",
    }
    notes = vault(files | {"a.md": "![[scan.png]]"})
    assert "would be published" in notes.refuses("mv", "hr/Plan", "Plan")
    assert "would be published" in notes.refuses("mv", "hr/scan.png", "scan.png")
    notes.run("mv", "hr/b.png", "hr/c.png")
    assert "![[c.png]]" in notes["hr/Plan.md"]


def test_check_reports_a_link_to_a_private_note_only_if_it_shows_words(vault):
    files = {"a.md": "[[Plan]] [Plan](Plan.md)", "b.md": "[[Plan]] [[Plan|my plan]]"}
    found = vault(files | {"Plan.md": PRIVATE}).json("check", status=1)
    assert {finding["path"] for finding in found} == {"b.md"}
