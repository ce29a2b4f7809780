"""`knowledge search`, `knowledge context` and their Python API."""

import json
import os

import pytest

from mkdocs_knowledge import api
from mkdocs_knowledge.vault import changes
from sites import knowledge, snapshot, write

NOTES = {
    "Tides.md": "---\ntags: [sea/water]\ndescription: When the sea rises.\n---\n"
    "Intro.\n\n## Spring\n\nThe harbour floods.",
    "Boats.md": "---\ncategory: Craft\n---\nEvery harbour has boats.",
    "Harbour.md": "---\nprivate: true\n---\nThe harbour is for sale.",
    "Hidden.md": "---\nsearch: {exclude: true}\n---\nThe harbour again.",
}


@pytest.fixture
def vault(tmp_path, monkeypatch):
    monkeypatch.setenv("KNOWLEDGE_CACHE_DIR", str(tmp_path / "cache"))
    return write(tmp_path / "vault", NOTES)


def run(command, vault, *arguments):
    result = knowledge(command, *arguments, "--vault", vault, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def paths(vault, *arguments):
    return [result["path"] for result in run("search", vault, *arguments)]


def test_private_notes_are_found_and_marked(vault):
    first, *others = run("search", vault, "harbour")
    assert (first["path"], first["private"], first["url"]) == ("Harbour.md", True, None)
    assert {result["url"] for result in others} == {"Tides/#spring", "Boats/"}
    assert "Harbour (private)" in knowledge("search", "harbour", "--vault", vault).stdout


def test_the_owners_index_never_answers_for_the_site(vault):
    assert paths(vault, "sale") == ["Harbour.md"]
    assert paths(vault, "sale", "--shareable") == []


def test_shareable_results_are_those_of_a_vault_without_private_notes(vault):
    with_them = run("search", vault, "harbour", "--shareable")
    (vault / "Harbour.md").unlink()
    assert with_them == run("search", vault, "harbour")
    assert len(with_them) == 2


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (["harbour", "--tag", "sea"], ["Tides.md"]),
        (["harbour", "--category", "craft"], ["Boats.md"]),
        (["harbour", "--limit", "1"], ["Harbour.md"]),
        (["harbour", "-boats", "-sale"], ["Tides.md"]),
        (['"has boats"'], ["Boats.md"]),
        (["flods"], ["Tides.md"]),
        (["zeppelin"], []),
    ],
)
def test_the_query_and_its_options(vault, arguments, expected):
    assert paths(vault, *arguments) == expected


def test_a_mistyped_option_is_not_taken_for_a_word(vault):
    assert knowledge("search", "harbour", "--sharable", "--vault", vault).exit_code == 2


def test_no_edit_leaves_the_search_stale(vault):
    boats = vault / "Boats.md"
    assert paths(vault, "boats") == ["Boats.md"]
    before = boats.stat()
    boats.write_text(NOTES["Boats.md"].replace("boats", "ships"))
    os.utime(boats, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert paths(vault, "ships") == ["Boats.md"]
    boats.rename(vault / "Fleet.md")
    assert paths(vault, "ships", "--shareable") == ["Fleet.md"]
    write(vault, {".meta.yml": "private: true"})
    assert paths(vault, "ships", "--shareable") == []
    write(vault.parent, {"mkdocs.yml": "site_name: T\ndocs_dir: vault\nexclude_docs: Fleet.md"})
    assert paths(vault, "ships") == []


def test_an_edit_within_one_tick_of_the_clock_is_found(vault, monkeypatch):
    never_old = (2**63, 0, 0, 0)
    monkeypatch.setattr(changes, "stamps_of", lambda _, paths: [never_old] * len(paths))
    assert paths(vault, "quinces") == []
    write(vault, {"Boats.md": "Quinces"})
    assert paths(vault, "quinces") == ["Boats.md"]


def test_a_change_of_settings_alone_is_found(vault):
    for excluded, found in (("Tides.md", ["Boats.md"]), ("Boats.md", [])):
        settings = f"site_name: T\ndocs_dir: vault\nexclude_docs: {excluded}"
        write(vault.parent, {"mkdocs.yml": settings})
        assert paths(vault, "boats") == found


def test_a_damaged_cache_is_made_again(vault):
    expected = run("search", vault, "harbour")
    cache = vault.parent / "cache"
    for damage in (lambda data: data.replace(b"for sale", b"for rent"), lambda data: data[:5000]):
        write(cache, {name: damage(data) for name, data in snapshot(cache).items()})
        assert run("search", vault, "harbour") == expected


def test_the_terminal_and_the_site_give_the_same_top_ten(tmp_path, build, host, page):
    words = ["tide", "harbour", "boat", "rope", "sail", "anchor", "wind"]
    notes = {
        f"{words[n % 7]} {n}.md": " ".join(words[n * k % 7] for k in range(n + 2))
        for n in range(30)
    }
    page.goto(host(build(notes)))
    vault = write(tmp_path, notes)
    ask = """async (query) => {
        const { search } = await import("./assets/knowledge/search.js");
        return (await search(query)).map((result) => result.path);
    }"""
    for query in ("boat", "rope sail", "anchr", "har", "wind -rope"):
        in_terminal = paths(vault, query, "--shareable")
        assert in_terminal
        assert page.evaluate(ask, query) == in_terminal


def test_context_gives_summaries_within_a_budget(vault):
    everything = run("context", vault, "harbour", "--shareable")
    assert {p["path"]: p["summary"] for p in everything}["Tides.md"] == "When the sea rises."
    for budget, count in ((1, 0), (16, 1), (100, 2)):
        printed = knowledge(
            "context", "harbour", "--shareable", "--budget", budget, "--vault", vault
        ).stdout
        assert printed.count(".md") == count
        assert len(printed.encode()) <= 3 * budget


def test_context_gives_at_most_ten(vault):
    write(vault, {f"More {n}.md": "A harbour." for n in range(12)})
    assert len(api.context("harbour", vault)) == 10


def test_a_finder_keeps_its_view_until_it_is_refreshed(vault):
    finder = api.Finder(vault)
    write(vault, {"New.md": "A zeppelin."})
    assert finder.search("zeppelin") == []
    assert [result.path for result in api.search("zeppelin", vault)] == ["New.md"]
    finder.refresh()
    assert [result.title for result in finder.search("zeppelin")] == ["New"]


def test_the_public_api_is_what_the_manual_lists():
    expected = "Duplicate Finder Pointer Related Result SharedNote UsageError"
    assert sorted(api.__all__) == [*expected.split(), "context", "search", "shareable_notes"]
