"""The shared vector store, against a real PostgreSQL server."""

import json
import random
import shutil
import socket
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from zlib import crc32

import psycopg
import pytest

from benchmarks import postgres
from convert.conftest import pauses, serve  # noqa: F401
from convert.loopback import Answer
from mkdocs_knowledge import api
from mkdocs_knowledge.search.embedding import postgres as store
from mkdocs_knowledge.search.service import shared
from sites import knowledge, write

NOTES = {
    "Bread.md": "Knead the dough.\n\n## Baking\n\n" + "Bake the bread hot. " * 90 + "Let it cool.",
    "old/Bread.md": "Knead the dough.\n\n## Baking\n\n" + "Bake the bread hot. " * 90,
    "Cake.md": "---\ntags: [sweet]\n---\nWhisk eggs with sugar, and bake. See [[Bread]].",
    "Rail.md": "The train was late.",
}
SECRETS = {"inbox/Sale.md": "Sell the bakery.", "News.md": "Read [[Sale]] soon."}


@pytest.fixture(scope="module")
def server(missing):
    if not postgres.is_installed():
        missing(postgres.ADVICE)
    with postgres.running(fsync="off") as url:
        yield url


@pytest.fixture
def database(server):
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        yield connection


def rows(database, audience):
    """The number of sections in each table that has any."""
    names = "SELECT tablename FROM pg_tables WHERE tablename ~ %s"
    tables = database.execute(names, [f"^knowledge1_{audience}_[0-9a-f]+$"]).fetchall()
    counts = (
        database.execute(f"SELECT count(DISTINCT key) FROM {t}").fetchone() for (t,) in tables
    )
    return sorted(count for (count,) in counts if count)


@pytest.fixture
def endpoint(serve):  # noqa: F811
    def hash_words(request):
        counts = [Counter(crc32(w.encode()) % 48 for w in t.lower().split()) for t in sent(request)]
        vectors = ([each[at] for at in range(48)] for each in counts)
        return {"data": [{"index": at, "embedding": row} for at, row in enumerate(vectors)]}

    return serve(hash_words)


def sent(*requests):
    return [text for request in requests for text in json.loads(request.body)["input"]]


@pytest.fixture
def clone(tmp_path, server, database, endpoint):
    """Write a clone of a vault. Its caches are its own, since they go by its folder."""

    def make(name, notes=NOTES, store=server, **options):
        embedding = {"model": "words", "base_url": endpoint.url, "store": store}
        settings = {
            "site_name": "T",
            "plugins": [{"knowledge": {"embedding": embedding} | options}],
        }
        write(tmp_path / name, {"mkdocs.yml": json.dumps(settings)})
        return write(tmp_path / name / "docs", notes)

    return make


def paths(vault, query="bake the bread", **terms):
    return [result.path for result in api.search(query, vault, mode="semantic", **terms)]


@pytest.mark.parametrize("private", [False, True])
@pytest.mark.parametrize("mode", ["semantic", "hybrid"])
def test_it_answers_as_the_embedded_index_does(clone, server, mode, private):
    def answers(store):
        finder = api.Finder(clone(str(bool(store)), NOTES | SECRETS, store))
        queries = ("let it cool. bread hot.", "sell the bakery.", "bake tag:sweet", "the -train")
        found = [result for query in queries for result in finder.search(query, mode=mode, limit=3)]
        found += finder.related("Bread", mode=mode) + finder.duplicates(mode=mode)
        return [(each.path, getattr(each, "snippet", "")) for each in found], [
            each.score for each in found
        ]

    (found, scores), (expected, exact) = answers({"url": server, "private": private}), answers(None)
    assert found == expected
    assert scores == pytest.approx(exact, abs=0.005)


def test_a_second_machine_embeds_only_its_query_and_its_edits(clone, endpoint):
    first = paths(clone("a"))
    endpoint.requests.clear()
    assert paths(clone("b", NOTES | {"Rail.md": "The tram was late."})) == first
    assert sent(*endpoint.requests) == ["width", "Rail\nThe tram was late.", "bake the bread"]


def test_a_local_model_is_known_by_its_content(tmp_path, server, database, model):
    settings = {"embedding": {"model": "./model", "store": server}}
    for name in ("a", "b"):
        site = {"site_name": "T", "plugins": [{"knowledge": settings}]}
        write(tmp_path / name, {"mkdocs.yml": json.dumps(site), "docs/Rail.md": "The train."})
        (folder := tmp_path / name / "model").mkdir()
        shutil.copy(model.weights, folder / "model.onnx")
        shutil.copy(model.tokenizer, folder / "tokenizer.json")
        assert paths(tmp_path / name, "locomotive") == ["Rail.md"]
    assert rows(database, "public") == [1]


def test_machines_that_start_at_once_split_the_work(clone, endpoint, database, monkeypatch):
    monkeypatch.setattr(store, "_BATCH", 5)
    notes = {f"{number}.md": f"Note {number}." for number in range(40)}
    finders = [api.Finder(clone(name, notes)) for name in "abcd"]
    answer, together, arrived = endpoint.answer, threading.Barrier(4, timeout=60), []

    def when_all_work(request):
        if "Note" in sent(request)[0] and len(arrived) < 4:
            arrived.append(request)
            together.wait()
        return answer(request)

    endpoint.answer = when_all_work
    with ThreadPoolExecutor(4) as machines:
        found = list(machines.map(lambda f: f.search("x", mode="semantic", limit=50), finders))
    assert found == [found[0]] * 4
    assert len([text for text in sent(*endpoint.requests) if "Note" in text]) == len(found[0]) == 40
    assert rows(database, "public") == [40]


def test_an_interrupted_run_keeps_its_work(clone, endpoint, database, monkeypatch):
    monkeypatch.setattr(store, "_BATCH", 1)
    endpoint.fail(Answer(status=400), when=lambda request: b"train" in request.body)
    with pytest.raises(api.UsageError, match="embedding model"):
        paths(clone("a"))
    assert len(paths(clone("b"))) == 4
    again = [text for text, count in Counter(sent(*endpoint.requests)).items() if count > 1]
    assert [text for text in again if "Bake the" not in text] == [
        "width",
        "Rail\nThe train was late.",
    ]


def test_private_text_is_stored_only_while_the_setting_says_so(clone, server, database):
    paths(clone("twin", NOTES | SECRETS), shareable=True)
    public = rows(database, "public")
    for private, stored in ((False, []), (True, [2]), (False, [])):
        notes = NOTES | SECRETS | {"inbox/Sale.md": "---\nprivate: true\n---\nSell the bakery."}
        vault = clone("a", notes, {"url": server, "private": private})
        assert paths(vault, "sell the bakery.")[0] == "inbox/Sale.md"
        assert "inbox/Sale.md" not in paths(vault, "sell the bakery.", shareable=True)
        # The owner's News.md names the private note, so it is private text too.
        assert rows(database, "owner") == stored
    assert rows(database, "public") == public


def test_a_note_that_turns_private_leaves_the_store_and_no_clone_loses_it(clone, database):
    behind, ahead = api.Finder(clone("a")), clone("b")
    found = behind.search("the train", mode="semantic")
    paths(ahead)
    (count,) = rows(database, "public")
    paths(write(ahead, {"Rail.md": "---\nprivate: true\n---\nThe train was late."}))
    assert rows(database, "public") == [count - 1]
    assert behind.search("the train", mode="semantic") == found


def test_each_context_has_its_own_rows(clone, database):
    notes = {"work/Plan.md": "Bake bread.", "home/Diary.md": "Bake bread.", "home/Cat.md": "Purr."}
    vault = clone("a", notes, contexts={"work": "work", "home": "home"})
    assert paths(vault, contexts=["work"]) == ["work/Plan.md"]
    assert paths(vault, contexts=["home"]) == ["home/Diary.md", "home/Cat.md"]
    assert rows(database, "public") == [1, 2]


def test_a_large_table_is_indexed_and_filters_lose_nothing(clone, database, monkeypatch):
    for module in (store, shared):
        monkeypatch.setattr(module, "EXACT_ROWS", 30)
    monkeypatch.setattr(shared, "CANDIDATES", 5)
    monkeypatch.setattr(shared, "_SAMPLE", 10)
    chance = random.Random(1)
    notes = {f"{n}.md": " ".join(map(str, chance.choices(range(99), k=9))) for n in range(100)}
    paths(clone("other", {f"x{name}": text for name, text in notes.items()}))
    finder = api.Finder(clone("a", notes))
    for mode in ("semantic", "hybrid"):
        assert finder.search(notes["7.md"], mode=mode)[0].path == "7.md"
        assert {each.path for each in finder.search("1", mode=mode, limit=200)} == notes.keys()
        assert len(finder.search("1", mode=mode, paths=list(notes)[50:], limit=45)) == 45
        assert finder.related("7", mode=mode)
    assert database.execute("SELECT FROM pg_indexes WHERE indexdef ~ 'hnsw'").rowcount == 1


def test_a_lost_connection_is_opened_again(clone, database):
    finder = api.Finder(clone("a"))
    found = finder.search("bread", mode="hybrid")
    others = "FROM pg_stat_activity WHERE pid <> pg_backend_pid() AND datname IS NOT NULL"
    database.execute(f"SELECT pg_terminate_backend(pid, 5000) {others}")
    assert [finder.quick_mode(), finder.quick_mode()] == ["keyword", "hybrid"]
    assert finder.search("bread", mode="hybrid") == found


@pytest.mark.parametrize(
    "url", ["postgresql://u:HUSH@127.0.0.1:{}/x", "postgresql://u:HUSH%zz@127.0.0.1:{}", "HUSH {}"]
)
def test_without_the_server_the_error_is_clear_and_keywords_work(clone, url):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        vault = clone("a", store=url.format(closed.getsockname()[1]))
        failed = knowledge("search", "train", "--mode", "hybrid", "--vault", vault)
        assert (failed.exit_code, failed.stderr.count("\n")) == (2, 1)
        assert ("`embedding.store`" in failed.stderr, "HUSH" in failed.stderr) == (True, False)
        assert "Rail.md" in knowledge("search", "train", "--vault", vault).stdout
        assert api.Finder(vault).quick_mode() == "keyword"
