"""Word forms, typos, compounds, link labels and languages, in Python and in the browser."""

import json
from pathlib import Path

import pytest
from lunr.index import Index

from mkdocs_knowledge import api
from mkdocs_knowledge.search.index import build_index
from mkdocs_knowledge.search.lunr_index import lunr_index
from mkdocs_knowledge.search.searcher import Searcher
from mkdocs_knowledge.text.languages import detect_language
from search.corpus import entry, searcher
from sites import Site, knowledge, write

LUNR = Path(__file__).parents[2] / "node_modules/lunr/lunr.js"
FORMS = [
    ("en", "studies", "study"),
    ("en", "use", "using"),
    ("en", "tries", "try"),
    ("en", "communicate", "communication"),
    ("ar", "الكتاب", "كتاب"),
    ("ar", "كتاب", "الكتاب"),
    ("de", "Häusern", "Haus"),
    ("fr", "chevaux", "cheval"),
    ("ru", "книгами", "книгой"),
    ("tr", "kitap", "kitaplarımızdan"),
    ("pl", "książkami", "książka"),
    ("en", "Zahnarztrechnung", "Rechnung"),
    ("de", "Zahnarztrechnungen", "Rechnung"),
    ("de", "Zahnarztrechnung", "Rechnungen"),
    ("sv", "tandläkarräkning", "räkning"),
    ("en", "Donau\u00addampf\u00adschiff", "donaudampfschiff"),
    ("en", "hyphenation", "hy\u00adphen\u00adation"),
    ("en", "v4.7.1", "4.7.1"),
    ("en", "4.7.1", '"V4.7.1"'),
    ("en", "python3.11", "3.11"),
]
GERMAN = "Die Häuser sind nicht mit der Bahn zu erreichen, und das ist ein Problem."


def index_of(language, written):
    return build_index([entry("a.md", written), entry("b.md", "4 7 1, 3 11")], language)


def paths(notes, query, limit=10):
    return [hit.path for hit in notes.search(query, limit)]


@pytest.mark.parametrize(("language", "written", "typed"), FORMS)
def test_a_word_is_found_by_a_form_that_no_note_has(language, written, typed):
    notes = Searcher(index_of(language, written).__getitem__)
    assert paths(notes, typed) == paths(notes, f"{typed} zzz") == ["a.md"]


def test_the_browser_finds_those_forms_too(tmp_path, host, page):
    for number, (language, written, _) in enumerate(FORMS):
        write(tmp_path / str(number), index_of(language, written))
    page.goto(host(Site(write(tmp_path, {"index.html": "<title>Empty</title>", "404.html": ""}))))
    found = page.evaluate(
        """(queries) => Promise.all(queries.map(async (query, number) => {
          const { search } = await import(`./${number}/search.js`);
          return (await search(query)).map((hit) => hit.path);
        }))""",
        [typed for *_, typed in FORMS],
    )
    assert dict(zip(FORMS, found, strict=True)) == {form: ["a.md"] for form in FORMS}


def test_a_common_word_finds_all_its_compounds_after_itself():
    plain = [entry(f"a{n}.md", "Rechnung") for n in range(5)]
    compounds = [entry(f"b{n}.md", f"{'xyz' * (n + 1)}rechnung") for n in range(12)]
    found = paths(searcher(*plain, *compounds, language="de"), "Rechnung", 20)
    assert [path[0] for path in found] == ["a"] * 5 + ["b"] * 12


def test_a_rare_word_is_corrected_towards_a_far_commoner_one_and_still_found():
    common = [entry(f"{n}.md", "A zettelkasten.") for n in range(20)]
    notes = searcher(entry("slip.md", "A zettlekasten."), entry("Zettelkasten.md"), *common)
    hits = notes.search("zettlekasten")
    assert [hit.path for hit in hits[:3]] == ["Zettelkasten.md", "slip.md", "0.md"]
    assert hits[0].corrections == ("zettelkasten",)
    assert paths(notes, '"zettlekasten"') == ["slip.md"]
    assert not notes.search("zettelkasten")[0].corrections


def test_a_word_is_not_corrected_towards_one_about_as_rare():
    notes = searcher(entry("a.md", "wombat"), entry("b.md", "combat"), entry("c.md", "combat"))
    assert paths(notes, "wombat") == ["a.md"]


def test_the_terminal_says_what_it_corrected(tmp_path):
    result = knowledge("search", "quokak", "--vault", write(tmp_path, {"a.md": "A quokka."}))
    assert "Also searched for: quokka" in result.stderr


def test_an_exact_title_comes_first():
    rival = entry("a.md", "otter " * 30, title="Otter tools", aliases=["Otter"], tags=["otter"])
    assert paths(searcher(rival, entry("b.md", title="Otter")), "otter") == ["b.md", "a.md"]


def test_three_words_in_order_beat_a_title_with_two_of_them():
    notes = searcher(
        entry("a.md", "Feeding.", title="Sea otter"),
        entry("b.md", sections=[("Feeding", "the sea otter")]),
    )
    assert paths(notes, "feeding sea otter") == ["b.md", "a.md"]


@pytest.mark.parametrize(
    "query", ["path:Concepts", "path:concepts/", "path: ideas", "tag: seed", '-tag: "x" tag:  seed']
)
def test_filters_forgive(query):
    notes = searcher(entry("05 - Concepts/01 Ideas.md", tags=["seed"]), entry("misconcepts/a.md"))
    assert paths(notes, query) == ["05 - Concepts/01 Ideas.md"]


def test_only_published_and_listed_notes_lend_their_link_labels(build, tmp_path):
    notes = {
        "target.md": "Plain.",
        "open.md": "[[target|quokka]], [wombat](target.md) and [[secret]].",
        "unlisted.md": "---\nunlisted: true\n---\n[[target|numbat]]",
        "secret.md": "---\nprivate: true\n---\n[[target|dingo]]",
    }
    site = Searcher.from_folder(build(notes).root / "assets/knowledge")
    labels = ("quokka", "wombat", "numbat", "dingo")
    assert [label for label in labels if "target.md" in paths(site, label)] == ["quokka", "wombat"]
    assert [hit.path for hit in api.search("dingo", write(tmp_path, notes))] == ["secret.md"]
    assert paths(site, "secret") == []


def test_a_note_has_its_own_language(build):
    site = build(
        {
            "de.md": "---\nlang: de-AT\n---\nHäusern",
            "no.md": "---\nlang: no\n---\nHus",
            "odd.md": "---\nlang: '\"><b>'\n---\nThe studies of it.",
        }
    )
    notes = Searcher.from_folder(site.root / "assets/knowledge")
    assert (paths(notes, "Haus zzz")[0], paths(notes, "study")) == ("de.md", ["odd.md"])
    pages = {n: (site.root / n / "index.html").read_text("utf-8") for n in ("de", "no", "odd")}
    assert '"md-content" lang="de-AT"' in pages["de"]
    assert '"md-content" lang="no"' in pages["no"]
    assert '"md-content" lang' not in pages["odd"]


@pytest.mark.parametrize(
    ("notes", "settings", "language"),
    [
        ({"a.md": GERMAN}, None, "de"),
        ({"a.md": GERMAN}, {}, "en"),
        ({"a.md": "Words.", "b.md": f"---\nprivate: true\n---\n{GERMAN}"}, None, "en"),
    ],
)
def test_a_vault_without_settings_has_its_published_notes_language(
    build, notes, settings, language
):
    root = build(notes, settings=settings).root
    assert f'<html lang="{language}"' in (root / "a/index.html").read_text("utf-8")
    assert Searcher.from_folder(root / "assets/knowledge").index.languages == [language]


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("Le chat est dans la cuisine avec une souris.", "fr"),
        ("Это не то, что я искал в доме.", "ru"),
        ("これは私のノートです。検索を使います。", "ja"),
        ("The band Die Ärzte und der Rest is on the radio in the car.", "en"),
        ("die", "en"),
        ("", "en"),
    ],
)
def test_detection(text, language):
    assert detect_language([text]) == language


def test_stock_lunr_loads_the_standard_index(build, page, missing):
    notes = {
        "a.md": "Quokkas x\U0001f600y x\ufb01y x\uffe5y",
        "b.md": "---\nprivate: true\n---\nA quokka.",
    }
    site = build(notes, options={"lunr_index": True})
    stored = json.loads((site.root / "assets/knowledge/search/lunr.json").read_bytes())
    assert [hit["ref"] for hit in Index.load(stored).search("quokka")] == ["a/"]
    if not LUNR.is_file():
        missing("Run `npm ci`.")
    page.add_script_tag(path=LUNR)
    script = "(stored) => lunr.Index.load(stored).search('quokka').map((hit) => hit.ref)"
    assert page.evaluate(script, stored) == ["a/"]


def test_a_standard_index_of_nothing_loads():
    assert Index.load(json.loads(lunr_index([]))).search("word") == []
