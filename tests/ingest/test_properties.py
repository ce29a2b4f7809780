"""The numbered properties of ingestion. The ninth and the tenth are in `sources/`."""

import json
import re
from datetime import date, datetime

import pytest
import yaml
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from convert.loopback import DROP
from ingest.intake import FEEDS, feed, page
from mkdocs_knowledge import api
from mkdocs_knowledge.contexts import context_at, find_context
from mkdocs_knowledge.convert.items import SourceError
from mkdocs_knowledge.ingest import artifacts
from mkdocs_knowledge.ingest.actions import ActionItem, actions_section, find_checkboxes
from mkdocs_knowledge.ingest.artifacts import FOLDERS, folder_for
from mkdocs_knowledge.ingest.capture import kind_of
from mkdocs_knowledge.ingest.enrichment.enricher import Enricher, KnownNames
from mkdocs_knowledge.ingest.enrichment.models import ActionGuess, Analysis, EnrichmentInput, Guess
from mkdocs_knowledge.ingest.transaction import commit_message
from mkdocs_knowledge.ingest.yamlfile import expand
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.text.cleaning import one_line
from mkdocs_knowledge.text.filenames import capture_stem
from mkdocs_knowledge.vault.frontmatter.parsing import head_blocks, read_frontmatter
from sites import knowledge

CONTEXTS = {"work": "work/knowledge", "club": "club/knowledge", "home": "home"}
with_a_vault = settings(max_examples=15)
contexts = st.sampled_from(sorted(CONTEXTS))
words = st.text("abcdefgh", min_size=3, max_size=8)
phrases = st.lists(words, min_size=1, max_size=4).map(" ".join)
tags = st.lists(words, max_size=3)
pages = st.lists(st.tuples(st.text(max_size=20), st.text()), min_size=1, max_size=4).map(
    lambda pairs: [page(text, str(n), title, category="") for n, (title, text) in enumerate(pairs)]
)
lines = (st.text() | st.sampled_from(["no", "1.10", "2026-02-30", "---", "a: b #c"])).map(one_line)


@given(
    st.dictionaries(
        st.sampled_from(["title", "type", "tags", "created", "source", "people", "ocr_failed"]),
        (
            lines | st.dates() | st.lists(lines) | st.dictionaries(words, lines) | st.booleans()
        ).filter(bool),
    ),
    phrases,
)
def test_01_a_note_reads_back_as_it_was_written(fields, body):
    text = artifacts.write_note(fields, body).decode()
    read = read_frontmatter(list(head_blocks(text)), "note.md")
    assert {f.key: f.typed for f in read.fields} == fields | {
        "flavor": "obsidian",
        "shareable": False,
    }
    assert text[read.body_start :] == f"{body}\n"


@given(contexts, st.lists(words | contexts | st.just("knowledge"), max_size=4))
def test_02_a_path_gives_its_context(name, below):
    assert context_at("/".join([name, *below]), CONTEXTS) == name
    assert context_at("/".join([f"{name}s", *below]), CONTEXTS) is None


@with_a_vault
@given(items=pages)
def test_03_a_second_run_changes_nothing(vault, items):
    notes = vault().feed(*items)
    notes.ingest()
    before, outcome = notes.files(), notes.ingest()
    assert (outcome["unchanged"], outcome["updated"]) == (len(items), 0)
    assert notes.files() == before


@with_a_vault
@given(
    faults=st.lists(
        st.sampled_from([None, SourceError("down", "Wait"), KeyError()]), min_size=2, max_size=5
    )
)
def test_04_a_failing_source_stops_no_other(vault, faults):
    FEEDS.update({f"s{n}": [fault or page(title=f"s{n}")] for n, fault in enumerate(faults)})
    notes = vault().configure(*(feed(f"s{n}") for n in range(len(faults))))
    outcomes = notes.json("ingest", status=int(any(faults)))
    assert [bool(outcome["errors"]) for outcome in outcomes[:-1]] == list(map(bool, faults))
    assert notes.notes() == [f"references/s{n}.md" for n, fault in enumerate(faults) if not fault]


@with_a_vault
@given(items=pages)
def test_05_the_index_lists_every_note(vault, items):
    notes = vault().feed(*items)
    notes.ingest()
    entries = yaml.safe_load(notes.text("_index.yaml"))["artifacts"]
    assert len(entries) == len(items)
    for entry in entries:
        head = notes.head(entry["path"]) | {"id": notes.head(entry["path"])["import_id"]}
        assert all(entry[key] == head[key] for key in ("id", "title", "type", "content_hash"))


@with_a_vault
@given(name=contexts, other=contexts, below=words)
def test_06_a_source_goes_to_its_context(vault, name, other, below):
    FEEDS["wiki"] = [page()]
    notes = vault(contexts=CONTEXTS).configure(feed("wiki"), folder=CONTEXTS[name])
    (here := notes.docs / other / below).mkdir(parents=True)
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(here)
        assert find_context(Project.find(None), ()).name == other
        notes.ingest("--context", other, "--context", name)
    assert notes.notes() == [f"{CONTEXTS[name]}/references/plan.md"]


@given(st.text(min_size=1), st.datetimes(datetime(2000, 1, 1)))
def test_07_a_capture_is_named_by_time_and_title(title, moment):
    assert re.fullmatch(r"\d{4}(-\d\d){4}-[a-z0-9-]{1,60}", capture_stem(title, moment))


@given(st.sampled_from(["meeting", "decision", "project", "reference", "link"]), st.text())
def test_08_a_category_has_its_folder(category, other):
    assume(other not in FOLDERS)
    assert folder_for(category) == f"{category}s"
    assert folder_for(other) == folder_for("inbox") == "inbox"


@given(st.sampled_from(["http", "https", "HTTPS"]), words, st.text("ab/?=&%#ü"), st.text())
def test_11_only_an_address_is_a_link(scheme, host, rest, text):
    url = f"{scheme}://{host}.example.org/{rest}"
    assert kind_of(url) == "link"
    assume("://" not in text)
    for other in (text, f"see {url}", f"{url} is good", f"s{url}", f"{scheme}:///{host}"):
        assert kind_of(other) != "link"


@with_a_vault
@given(path=words, title=st.text(max_size=20), given_tags=tags, is_online=st.booleans())
def test_12_a_link_has_its_properties(vault, serve, path, title, given_tags, is_online):
    notes, server = vault(), serve(lambda _: f"<html><title>{title}</title>" if is_online else DROP)
    saved = notes.json("link", f"{server.url}/{path}", "--tags", ",".join(given_tags))["path"]
    head = notes.head(saved)
    assert saved.startswith("links/")
    assert (head["type"], head["url"], set(head["tags"])) == (
        "link",
        f"{server.url}/{path}",
        set(given_tags),
    )
    assert head["title"]
    assert isinstance(head["created"], date)
    assert is_online or head["fetch_failed"]


@with_a_vault
@given(first=tags, second=tags, spelling=st.sampled_from(["", "/", "#top", "?utm_source=x"]))
def test_13_a_link_is_saved_once_with_all_its_tags(vault, serve, first, second, spelling):
    notes, server = vault(), serve(lambda _: DROP)
    notes.run("link", f"{server.url}/a", "--tags", ",".join(first))
    notes.run("link", f"{server.url}/a{spelling}", "--tags", ",".join(second))
    (only,) = notes.notes()
    assert sorted(notes.head(only)["tags"]) == sorted({*first, *second})


@with_a_vault
@given(title=phrases, tag=words, data=st.data())
def test_14_a_link_is_found_by_any_part(vault, serve, title, tag, data):
    notes, url = vault(), f"{serve(lambda _: DROP).url}/page"
    notes.run("link", url, "--title", title, "--tags", tag)
    for text in (url, title, tag):
        part = text[data.draw(st.integers(0, 1)) : data.draw(st.integers(2, 8))]
        assert [found["url"] for found in notes.json("link", "--search", part)] == [url]
    assert notes.json("link", "--search", "zz") == []


def enriched(**guesses):
    analysis = Analysis(Guess("meeting", 1), **guesses)
    return Enricher(lambda _: analysis, KnownNames([]), 0.7).enrich(
        EnrichmentInput("", "Text", date.min)
    )


@given(
    st.lists(st.text("aBcÜ9", min_size=1), min_size=1, max_size=3), st.text(" .]|#/", min_size=1)
)
def test_15_people_and_projects_are_wiki_links(parts, between):
    guesses = [Guess(between.join(parts), 1)]
    name = "-".join(parts).lower().replace("ü", "ue")[:60].rstrip("-")
    found = enriched(people=guesses, projects=guesses)
    assert (found.people, found.projects) == ((f"[[people/{name}]]",), (f"[[projects/{name}]]",))


@given(st.dictionaries(words, st.floats(0, 1) | st.just(0.7), max_size=8))
def test_16_only_confident_guesses_count(confidences):
    guesses = [Guess(*pair) for pair in confidences.items()]
    actions = [ActionGuess(*pair) for pair in confidences.items()]
    found = enriched(tags=guesses, people=guesses, action_items=actions)
    sure = [name for name, confidence in confidences.items() if confidence >= 0.7]
    assert list(found.tags) == [action.description for action in found.actions] == sure
    assert list(found.people) == [f"[[people/{name}]]" for name in sure]


@given(
    st.lists(
        st.builds(
            ActionItem,
            st.tuples(phrases, st.text("*_`$<#[\\&|", max_size=1), words).map("".join),
            words | st.just(""),
            st.dates().map(str) | st.just(""),
        ),
        min_size=1,
    )
)
def test_17_action_items_get_a_section(actions):
    section = actions_section(actions)
    assert section.startswith("## Action Items\n")
    assert [box.action for box in find_checkboxes(section)] == actions


@with_a_vault
@given(first=st.sets(words, max_size=3), second=st.sets(words, max_size=3))
def test_18_a_task_is_sent_once(vault, serve, first, second):
    notes, server = vault(), serve(lambda _: {"id": 1})
    for descriptions in (first, second, first):
        text = "Notes.\n\n" + "".join(f"- [ ] {each}\n" for each in sorted(descriptions))
        notes.feed(page(text), settings={"tasks": {"url": server.url}}).ingest()
    sent = [json.loads(request.body)["description"] for request in server.requests]
    assert sorted(sent) == sorted(first | second)


@with_a_vault
@given(allowed=st.sets(contexts, min_size=1), word=words)
def test_19_search_sees_only_its_contexts(vault, allowed, word):
    notes = vault(contexts=CONTEXTS)
    for name in CONTEXTS:
        notes.run("capture", f"About {word}", "--context", name)
    results = api.search(word, notes.docs, contexts=sorted(allowed))
    assert sorted(result.path.partition("/")[0] for result in results) == sorted(allowed)


@settings(max_examples=5)
@given(counts=st.lists(st.integers(1, 9), min_size=11, max_size=20))
def test_20_context_is_the_ten_best_notes(vault, counts):
    notes = vault().feed(*(page("kiln " * n + "clay " * 9, str(k)) for k, n in enumerate(counts)))
    notes.ingest()
    ranked = sorted(api.search("kiln", notes.docs, limit=99), key=lambda result: -result.score)
    assert len(ranked) == len(counts)
    assert [p.path for p in api.context("kiln", notes.docs)] == [r.path for r in ranked[:10]]


@given(st.lists(st.tuples(st.text("ab :{}"), words.map(str.upper))), st.text("x$:{}#", min_size=1))
def test_21_variables_are_replaced_or_refused(parts, value):
    text = "".join(f"{before}${{{name}}}" for before, name in parts)
    environment = {name: value + name for _, name in parts}
    assert expand(text, environment) == "".join(before + value + name for before, name in parts)
    with pytest.raises(KeyError, match="UNSET"):
        expand(text + "${UNSET}", environment)


@settings(max_examples=5)
@given(shared=st.lists(st.booleans(), min_size=1, max_size=4))
def test_22_an_export_holds_only_what_was_shared(vault, shared):
    notes = vault({"index.md": "Home"})
    notes.feed(*(page(key=str(n), title=f"n{n}") for n in range(len(shared)))).ingest()
    wanted = [f"n{n}.md" for n, is_shared in enumerate(shared) if is_shared]
    for name in wanted:
        notes.share(f"references/{name}")
    assert knowledge("export", notes.project / "out", "--vault", notes.docs).exit_code == 0
    assert sorted(file.name for file in notes.project.glob("out/references/n*")) == wanted


@given(contexts, st.sampled_from(["ingest", "capture"]), st.integers(1), phrases, st.text())
def test_23_a_commit_message_has_its_form(name, action, count, source, odd):
    expected = f"knowledge({name}): {action} {count} artifacts from {source}"
    assert commit_message(name, action, count, source) == expected
    assert len(commit_message(name, action, count, f"a\n{odd}").splitlines()) == 1


@with_a_vault
@given(items=pages, name=contexts)
def test_24_any_text_gives_a_valid_note(vault, items, name):
    FEEDS["wiki"] = items
    notes = vault(contexts=CONTEXTS).configure(feed("wiki"), folder=CONTEXTS[name])
    assert notes.ingest("--context", name)["created"] == len(items)
    for head in map(notes.head, notes.notes()):
        assert head["title"].strip()
        assert head["category"] in FOLDERS
        assert re.fullmatch("sha256:[0-9a-f]{64}", head["content_hash"])
        assert (head["source_context"], head["shareable"]) == (name, False)
