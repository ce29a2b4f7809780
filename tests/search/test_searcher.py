"""What a query finds, and in which order. test_agreement.py holds the browser to the same."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_knowledge.search.query import Filter
from search.corpus import entry, searcher

FILLER = "Nothing of interest is said here.\n" * 200
NOTES = searcher(
    entry("guides/setup.md", "Run the installer, then restart.", tags=["how-to/basics"]),
    entry("guides/deep/backup.md", "Copy the red folder daily.", categories=["Field Notes"]),
    entry("misc/colours.md", "The folder is red. Studies agree.", tags=["how-tos"]),
    entry("misc/start.md", title="Start page", aliases=["Dashboard"], description="Lobby"),
    entry("code.md", "Call readFile or max_size in C++ with --force. Port 8080."),
    entry("sharp.md", "Written in C#."),
    entry("de.md", "Über die Straße nach Muenchen"),
    entry("zh.md", "用Git同步关系图谱"),
    entry("ja.md", "ノートを検索します"),
    entry("ko.md", "문서를 검색합니다"),
)


def found(query, notes=NOTES, **options):
    return [hit.path.rpartition("/")[2][:-3] for hit in notes.search(query, **options)]


@pytest.mark.parametrize(
    ("query", "note"),
    [
        ("dashboard", "start"),
        ("lobby", "start"),
        ("startpage", "start"),
        ("basics", "setup"),
        ("INSTAL", "setup"),
        ("instal zzz", "setup"),
        ("isntaller", "setup"),
        ("xnstaller", "setup"),
        ("instalerr", "setup"),
        ("cpoy", "backup"),
        ("restarting", "setup"),
        ("readfile", "code"),
        ("file", "code"),
        ("size", "code"),
        ("forcePort", "code"),
        ("--force", "code"),
        ("c++", "code"),
        ("C#", "sharp"),
        ("ueber", "de"),
        ("uber", "de"),
        ("strasse", "de"),
        ("München", "de"),
        ("关系图", "zh"),
        ("系", "zh"),
        ("谱", "zh"),
        ("git同步", "zh"),
        ("検索", "ja"),
        ("문서", "ko"),
    ],
)
def test_finds(query, note):
    assert found(query) == [note]


@pytest.mark.parametrize(
    ("query", "notes"),
    [
        ('"red folder"', {"backup"}),
        ("“Folder, is RED”", {"colours"}),
        ('"red fold"', set()),
        ('"red fold', {"backup", "colours"}),
        ('"instaler"', set()),
        ('"同步关系"', {"zh"}),
        ('"同步图谱"', set()),
        ("folder -daily", {"colours"}),
        ('folder -"red folder"', {"colours"}),
        ("folder -red-folder", {"colours"}),
        ("-folder", set()),
        ("8081", set()),
        ("tag:how-to", {"setup"}),
        ("TAG:#How-To/Basics", {"setup"}),
        ("folder -tag:how-tos", {"backup"}),
        ('folder category:"field notes"', {"backup"}),
        ("path:guides", {"setup", "backup"}),
        ("path:deep/", {"backup"}),
        ("path:/deep/", set()),
        ("path:/guides/deep", {"backup"}),
        ("path:guides/setup.md", {"setup"}),
        ("path:misc/setup", set()),
        ("path:colo", {"colours"}),
        ("", set()),
    ],
)
def test_syntax(query, notes):
    assert set(found(query)) == notes


def test_filters_and_a_limit_can_be_passed_beside_the_query():
    assert found("folder", filters=[Filter("path", "/misc/")]) == ["colours"]
    assert found("folder", limit=1) == found("folder")[:1]


@pytest.mark.parametrize(
    ("language", "written", "typed"),
    [
        ("en", "studies study", "studied"),
        ("de", "Häuser", "häusern"),
        ("fr", "mangée", "manger"),
        ("pt-BR", "falamos", "falaram"),
        ("ru", "книгами", "книгой"),
        ("zh", "connected", "connection"),
    ],
)
def test_other_forms_of_a_word_in_the_sites_language(language, written, typed):
    notes = searcher(entry("a.md", written), entry("b.md", typed), language=language)
    assert found(f"{typed} zzz", notes) == ["b", "a"]


def test_title_beats_heading_beats_text():
    notes = searcher(
        entry("a.md", "some otter text", sections=[("Other", "words")]),
        entry("b.md", "some other otter", sections=[("Otter", "words")]),
        entry("c.md", "some other text", title="Otter facts"),
        entry("d.md", "some other text", title="Otter"),
    )
    assert found("otter", notes) == ["d", "c", "b", "a"]


def test_all_words_beat_some_and_neighbours_beat_strangers():
    notes = searcher(
        entry("a.md", "otter otter otter otter"),
        entry("b.md", "otter swims at sea"),
        entry("c.md", "swims at sea otter"),
    )
    assert found("sea otter", notes) == ["c", "b", "a"]


@pytest.mark.parametrize("query", ["quokka", "zoo quokka", '"shy quokka"', "quokak"])
def test_a_match_deep_in_a_long_note_is_quoted_and_linked(query):
    sections = [("Early", FILLER), ("Late", f"{FILLER}A shy quokka waves.\n{FILLER}")]
    [hit] = searcher(entry("zoo.md", "Opening.", sections=sections)).search(query)
    assert (hit.url, hit.heading) == ("zoo/#late", "Late")
    assert hit.snippet.startswith("A shy quokka waves.")


def test_a_title_opens_the_note_at_its_top():
    note = entry("a.md", "Opening.", title="City zoo", sections=[("Early", FILLER), ("Zoo", "zoo")])
    [hit] = searcher(note).search("zoo")
    assert (hit.url, hit.snippet) == ("a/", "Opening.")


def test_an_index_of_nothing_finds_nothing():
    assert found('word "a phrase" tag:x', searcher()) == []


@given(st.lists(st.text() | st.sampled_from(['"', "-", "tag:", "path:", " ", "red", "图", "/"])))
def test_anything_is_a_query(pieces):
    scores = [hit.score for hit in NOTES.search("".join(pieces))]
    assert scores == sorted(scores, reverse=True)
