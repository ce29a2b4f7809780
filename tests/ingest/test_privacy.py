"""What comes in changes neither what git commits of ignored text nor what the site publishes."""

import tracemalloc
from email.message import EmailMessage

import pytest

from ingest.intake import FEEDS, feed, page
from ingest.test_commands import HTML
from mkdocs_knowledge.convert.items import Attachment
from sites import write

MEETING = "Meeting on HIDDEN. Attendees: Ada, Bob. Agenda: cuts. Action items: Ada will call Bob"
ENTRY = ("--trace", "run", "--agent", "planner", "--module", "Pay")
LESSON = ("lesson", "add", "--category", "pay", "--solution", "Ask first.", "--problem")


def mail():
    message = EmailMessage()
    message["From"], message["Subject"] = "ada@example.org", "HIDDEN offer"
    message.set_content(MEETING)
    message.add_attachment(b"HIDDEN", maintype="text", subtype="csv", filename="hidden.csv")
    return message.as_bytes()


def ignoring(vault, patterns, files=None):
    notes = vault({"index.md": "Home"})
    write(notes.project, {".gitignore": patterns})
    write(notes.versioned().project, files or {})
    return notes


def assert_uncommitted(notes):
    assert any(b"HIDDEN" in data for data in notes.files().values())
    notes.git("add", "-A")
    notes.git("commit", "--quiet", "--allow-empty", "-m", "All")
    assert "hidden" not in notes.git("log", "-p", "--text").lower()


@pytest.mark.parametrize("patterns", ["inbox/", "docs/inbox/*", "*.eml\n*.txt\ndocs/inbox/*.md"])
def test_an_ignored_inbox_stays_out_of_git(vault, serve, patterns):
    files = {"docs/inbox/hidden.txt": MEETING, "docs/inbox/hidden.eml": mail()}
    notes = ignoring(vault, patterns, files)
    notes.run("capture", MEETING)
    notes.run("capture", serve(lambda _: HTML).url + "/HIDDEN")
    assert notes.ingest()["created"] == 3
    assert_uncommitted(notes)
    before = notes.files()
    notes.ingest()
    assert notes.files() == before


@pytest.mark.parametrize("patterns", ["scans/", "*.eml"])
@pytest.mark.parametrize("way", ["argument", "source", "capture"])
def test_an_ignored_file_gives_an_ignored_note(vault, patterns, way):
    notes = ignoring(vault, patterns, {"scans/hidden.eml": mail()})
    file = notes.project / "scans/hidden.eml"
    if way == "source":
        notes.configure({"name": "Scans", "type": "file", "params": {"path": "../scans"}})
    if way == "capture":
        notes.run("capture", file)
        assert_uncommitted(notes)
    arguments = [file] if way == "argument" else []
    assert notes.ingest(*arguments)["changes"][0]["path"] == "inbox/untracked/hidden-offer.md"
    assert_uncommitted(notes)
    (notes.docs / "inbox/untracked/hidden-offer.md").unlink()
    assert notes.ingest(*arguments)["created"] == 0
    assert_uncommitted(notes)


def test_a_tracked_note_takes_no_update_from_a_file_that_git_now_ignores(vault):
    notes = ignoring(vault, "", {"scans/a.txt": "First"})
    file = notes.project / "scans/a.txt"
    notes.ingest(file)
    notes.edit("inbox/a.md", "First", "Mine")
    file.write_text("Second")
    notes.ingest(file)  # It waits beside the note, where git sees it.
    notes.edit("inbox/a.md", "Mine", "First")
    write(notes.project, {".gitignore": "scans/", "scans/a.txt": "Third\n\nHIDDEN"})
    assert notes.ingest(file)["waiting"] == 1
    assert_uncommitted(notes)
    (waiting,) = (name for name in notes.notes() if "update" in name)
    notes.ingest("--accept", waiting)
    assert "HIDDEN" in notes.body("inbox/a.md")


def test_an_ignored_target_folder_covers_attachments_index_and_ledger(vault):
    item = page("HIDDEN", title="HIDDEN", attachments=(Attachment("a.csv", b"HIDDEN"),))
    notes = ignoring(vault, "wiki/").feed(item, target_folder="wiki")
    assert notes.ingest()["created"] == 1
    assert_uncommitted(notes)


def test_memory_takes_an_ignored_file_only_into_an_ignored_folder(vault):
    notes = ignoring(vault, "out/", {"out/hidden.md": MEETING})
    add = ("memory", "add", notes.project / "out/hidden.md", *ENTRY)
    assert "git ignores it" in notes.run(*add, status=1).output
    write(notes.project, {".gitignore": "out/\nmemory/"})
    notes.run(*add)
    assert_uncommitted(notes)


def test_an_ignored_lesson_is_neither_logged_nor_quoted_in_git(vault):
    notes = ignoring(vault, "lessons/")
    name = notes.json(*LESSON, "HIDDEN pay was cut.")["id"]
    assert "Git ignores" in notes.run("pattern", "promote", name, status=2).output
    assert_uncommitted(notes)


def test_the_users_own_originals_stay_published_and_ours_private(vault):
    files = {"index.md": "![[attachments/originals/p.png]]", "attachments/originals/p.png": "x"}
    notes = vault(files | {"inbox/a.txt": "Hello"}, include=["attachments/**"])
    before = notes.site()
    assert notes.ingest()["created"] == 1
    assert notes.site() == before
    assert "attachments/originals/p.png" in before


def test_a_large_file_is_never_held_in_memory(vault):
    notes = vault({"index.md": "Home"})
    notes.ingest()
    with (file := notes.project / "talk.mp4").open("wb") as stream:
        stream.truncate(size := 50_000_000)
    tracemalloc.start()
    try:
        path = notes.json("capture", file)["path"]
        notes.ingest()
        assert tracemalloc.get_traced_memory()[1] < size / 2
    finally:
        tracemalloc.stop()
    assert (notes.docs / path).stat().st_size == size


@pytest.mark.parametrize("words", ["A #private tag", "password: hunter2", "It is private."])
def test_an_import_that_mentions_privacy_is_updated_and_can_be_shared(vault, words):
    notes = vault({"index.md": "Home", "diary.md": "#private"}).feed(page(words))
    path = notes.ingest()["changes"][0]["path"]
    assert notes.feed(page(f"{words}\n\nMore.")).ingest()["updated"] == 1
    notes.share(path)
    assert "references/plan/index.html" in notes.site()


def test_an_update_does_not_publish_a_shared_note_that_its_text_withheld(vault):
    notes = vault({"index.md": "Home"}).feed(page("private:: true"))
    notes.share(notes.ingest()["changes"][0]["path"])
    notes.feed(page("HIDDEN")).ingest()
    assert not any(b"HIDDEN" in data for data in notes.site().values())


@pytest.mark.parametrize("settings", ["exclude_docs: |\n  inbox/\n  references/\n", ""])
def test_exclusions_and_opting_in_cause_no_second_import(vault, settings):
    own = "---\nshareable: true\n---\n" + MEETING
    notes = vault({"index.md": "---\npublish: true\n---\n", "inbox/own.md": own}).feed(page())
    with (notes.project / "mkdocs.yml").open("a") as file:
        file.write(settings)
    assert notes.ingest()["created"] == 1
    assert notes.ingest()["unchanged"] == 1
    assert notes.text("inbox/own.md") == own


def test_a_renamed_source_keeps_its_notes_and_another_takes_none(vault):
    origin = {"url": "https://wiki.example.org/2"}
    notes = vault().feed(page(), page(key="2", title="Two", origin=origin))
    notes.ingest()
    FEEDS["renamed"] = [page(), page("New.", key="2", title="Two", origin=origin)]
    outcome = notes.configure(feed("renamed")).ingest()
    assert (outcome["created"], outcome["updated"], outcome["unchanged"]) == (0, 1, 1)
    assert notes.ingest()["unchanged"] == 2
    FEEDS["other"] = [page("Unrelated.")]
    assert notes.configure(feed("other")).ingest()["created"] == 1
    assert "First text." in notes.text("references/plan.md")
