"""Folders, strays, links and sizes."""

import tempfile

import pytest

from mkdocs_knowledge import limits
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.storage.locking import exclusive
from sites import write

OPTED_IN = "---\nshareable: true\n---\n"


def test_the_nearest_folder_decides_unless_the_note_does(read):
    files = {"a/.meta.yml": "private: true", "a/b/open/.meta.yml": "shareable: true"}
    files |= dict.fromkeys(["a/x.md", "a/b/x.md", "a/b/open/x.md", "a/x.png", "ab/x.md"], "")
    vault = read(files | {"a/own.md": OPTED_IN, "a/b/open/own.md": "---\ndraft: true\n---"})
    assert set(vault.notes) == {"a/b/open/x.md", "a/own.md", "ab/x.md"}
    assert not vault.attachments


@pytest.mark.parametrize("content", ["tags: [a", "just words", "draft: perhaps", "a: 1\n---\nb: 2"])
def test_defaults_that_cannot_be_understood_withhold_their_folder(read, content):
    vault = read({"a/.meta.yml": content, "a/x.md": ""})
    assert not vault.notes
    assert [problem.path for problem in vault.problems] == ["a/.meta.yml"]


@pytest.mark.parametrize(
    "content", [b"", b"# none", b"---\ntags: a\n---\n", "a: é".encode("utf-16")]
)
def test_plain_defaults_withhold_nothing(read, caplog, content):
    assert list(read({".meta.yml": content, "x.md": ""}).notes) == ["x.md"]
    assert not caplog.records


@pytest.mark.parametrize("names", [(".meta.yml", ".meta.yaml"), (".meta.yaml", ".meta.yml")])
def test_of_two_defaults_in_one_folder_the_private_one_wins(read, names):
    assert not read({names[0]: "shareable: true", names[1]: "private: true", "x.md": ""}).notes


def test_a_folder_gives_no_permalink_or_alias(read):
    vault = read({".meta.yml": "permalink: a\naliases: b\ntype: C", "x.md": ""})
    properties = vault.notes["x.md"].properties
    assert (properties.permalink, properties.aliases, properties.type) == ("", (), "C")


def test_only_the_inbox_at_the_root_is_private(read):
    vault = read({"InBox/a.md": "", "InBox/b.md": OPTED_IN, "mail/inbox/c.md": "", "inbox.md": ""})
    assert set(vault.notes) == {"InBox/b.md", "mail/inbox/c.md", "inbox.md"}


def test_a_folder_that_is_built_alone_has_an_inbox_of_its_own(read):
    assert list(read({"team/inbox/a.md": "", "team/b.md": ""}, within="team").notes) == [
        "team/b.md"
    ]


def test_a_context_does_not_hold_a_folder_whose_name_starts_like_its_own(read):
    vault = read({"work/a.md": "", "workshop/b.md": ""}, contexts={"work": "work"})
    assert list(vault.notes) == ["work/a.md"]


def test_strays_are_never_published_whatever_they_say(read):
    strays = [
        *("a.md~", "a.md.orig", "a.bak.md", "~$a.docx", "#a.md#", ".a.md", ".trash/a.md"),
        *(
            "a (Jo's conflicted copy 2020-01-01).md",
            "a.sync-conflict-20200101-1-X.md",
            "$RECYCLE.BIN/a.md",
            "logseq/bak/a.md",
        ),
        *("a_BACKUP_1234.md", "map.canvas", "sources.yaml", "node_modules/a/README.md"),
    ]
    ordinary = ["a.md", "Conflict (history).md", "backup.md", "Old.md"]
    vault = read(dict.fromkeys(strays + ordinary, OPTED_IN))
    assert {*vault.notes, *vault.attachments} == set(ordinary)


def test_an_earlier_build_inside_the_vault_is_not_read(read):
    assert not read({"out/.knowledge-site": "", "out/a.md": ""}).notes


@pytest.fixture
def link(tmp_path):
    def make(name, target):
        (tmp_path / "vault").mkdir(exist_ok=True)
        try:
            (tmp_path / "vault" / name).symlink_to(tmp_path / target)
        except OSError:
            pytest.skip("This account cannot make symbolic links.")

    return make


def test_a_link_out_of_the_vault_is_followed_only_by_name(read, link, tmp_path):
    write(tmp_path, {"away/a.md": ""})
    link("named", "away")
    link("other.md", "away/a.md")
    vault = read({}, include=("named", "*.md"))
    assert list(vault.notes) == ["named/a.md"]
    assert "leaves the vault" in vault.withheld["other.md"].reason


def test_a_link_inside_the_vault_is_as_private_as_its_target(read, link):
    files = dict.fromkeys(["inbox/a.md", "inbox/b.png", ".hidden/c.md", "open.md"], "")
    for target in files:
        link(f"to-{target.rpartition('/')[2]}", f"vault/{target}")
    link("note.txt", "vault/open.md")
    link("loop", "vault")
    link("dead.md", "nothing")
    vault = read(files)
    assert {*vault.notes, *vault.attachments} == {"open.md", "to-open.md"}


def test_a_link_brings_in_nothing_that_is_excluded_or_of_another_context(read, link):
    link("to-old.md", "vault/old.md")
    link("to-home.md", "vault/home/a.md")
    vault = read(
        dict.fromkeys(["old.md", "home/a.md", "open.md"], OPTED_IN),
        contexts={"work": "", "home": "home"},
        chosen=("work",),
        exclusions={"exclude_docs": ("/old.md",)},
    )
    assert list(vault.notes) == ["open.md"]


def test_a_note_above_the_limit_is_refused(read):
    vault = read({"a.md": b"a" * (limits.NOTE_BYTES + 1)})
    assert "larger than" in vault.withheld["a.md"].problem.cause


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "windows-1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_note_reads_alike_however_it_was_saved(read, encoding, line_end):
    data = "---\ntitle: Größe\n---\n“5 €”\n".replace("\n", line_end).encode(encoding)
    note = read({"a.md": data}).notes["a.md"]
    assert (note.properties.title, note.body, note.first_line) == ("Größe", "“5 €”\n", 4)


def test_a_lock_holds_between_processes_with_different_temporary_folders(tmp_path, monkeypatch):
    with exclusive(tmp_path, "command"):
        monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
        with pytest.raises(UsageError, match="Another command"), exclusive(tmp_path, "command"):
            pass
