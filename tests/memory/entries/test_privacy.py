import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from memory.entries.workspace import CHANGED, PLAN
from mkdocs_knowledge.memory.entries.submissions import EntryMetadata, Submission
from mkdocs_knowledge.memory.entries.writer import remember
from mkdocs_knowledge.vault.notes import PrivateNote
from mkdocs_knowledge.vault.reader import VaultReader

PIECES = (
    "\nshareable: true\n", "---\n", "{private: maybe}", "draft,", "![[secret]]", "[[secret]]",
    "../", "/", "%%", "<!--", "```", "<script>", "\r", "\u2028", "\ud800", "\0", "#", "'", "fee ",
)  # fmt: skip
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join)


def test_memory_leaves_no_trace_in_the_site(make):
    files = {"index.md": "# Home\n", "memory/.meta.yml": "shareable: true\n"}
    vault = make(files, include=["*", "**/*", ".memory", ".memory/**"])
    before = vault.site()
    vault.add(f"---\nshareable: true\npublish: true\npermalink: /\n---\n{PLAN}")
    vault.add(CHANGED)
    vault.add("Orphaned words", "orphan.md", trace=None, status=1)
    assert vault.site() == before
    assert vault.found("orphaned") == vault.found("nightly") == []


def test_a_shared_entry_stays_as_it_was_seen(vault):
    path = vault.add()["path"]
    vault.share(path)
    before = vault.site()
    assert any(b"nightly" in data for data in before.values())
    assert vault.add(trace="run-2", tags="unseen")["faults"] == []
    entry = vault.add(CHANGED, status=1)["id"]
    assert vault.site() == before
    vault.review(entry, "--accept")
    assert (vault.head(path)["shareable"], vault.found("quarterly")) == (False, [path])


def test_taking_the_marker_out_counts_as_sharing(vault):
    path = vault.add()["path"]
    vault.edit(path, "shareable: false\n", "")
    vault.add(CHANGED, status=1)
    assert "quarterly" not in vault.text(path)


def test_no_argument_sets_a_property_links_or_leaves_the_folder(make):
    vault = make({"secret.md": "Secret"})

    @settings(max_examples=60)
    @given(TEXTS, TEXTS, st.sampled_from([".md", ".py"]))
    def submit(words, text, suffix):
        names = ("title", "trace", "agent", "module", "edition", "domain", "version", "type")
        facts = EntryMetadata(**dict.fromkeys(names, words), tags=(words,), inputs=(words,))
        for ending in ("", "again"):
            content = (text + ending).encode(errors="replace")
            remember(vault.home, Submission(words + suffix, content, facts))

    submit()
    notes = VaultReader(vault.docs, vault.home.scope, owner=True).vault().notes
    entries = [note for path, note in notes.items() if path != "secret.md"]
    assert len(entries) > 10
    for note in entries:
        assert isinstance(note, PrivateNote)
        assert (note.reason, note.path.count("/")) == ("`shareable: false`", 1)
        assert (note.problems, note.properties.relations) == ((), ())
    assert "0 findings" in vault.run("check").output
    assert {path.name for path in vault.project.iterdir()} == {"docs", "mkdocs.yml"}


@pytest.mark.parametrize("folder", ["memory", ".memory"])
def test_a_link_out_of_the_vault_is_not_written_through(vault, folder):
    outside = vault.project / "outside"
    outside.mkdir()
    (vault.docs / folder).symlink_to(outside)
    assert vault.add(status=1)["status"] == "failed"
    assert not any(outside.iterdir())


def test_a_public_log_names_no_entry(vault, monkeypatch):
    monkeypatch.setenv("CI", "true")
    vault.put("merger.json", "{")
    folder = vault.put("merger.md", PLAN).parent
    result = vault.run("memory", "add", folder, "--trace=t", "--agent=a", "--module=m", status=1)
    assert "1 queued, 1 created" in result.output
    assert "merger" not in result.output
