"""Each starter pattern is filled in by its own example, and what comes out is run."""

import json
import shlex
import sqlite3
import time
from contextlib import closing

import pytest
from bs4 import BeautifulSoup

from sites import knowledge, snapshot, write


@pytest.fixture(scope="module")
def filled(tmp_path_factory):
    project = tmp_path_factory.mktemp("starter")
    assert knowledge("init", project, "--patterns").exit_code == 0
    texts = {}
    for pattern in json.loads(knowledge("pattern", "list", "--vault", project, "--json").stdout):
        command = shlex.split(pattern["example"].strip("`").replace("\\\n", ""))[2:]
        result = knowledge(*command, "--vault", project)
        assert (result.exit_code, result.stderr) == (0, "")
        texts[pattern["name"]] = result.stdout
    return texts


def run(code, **names):
    exec(code, names)
    return names


def test_they_go_into_an_existing_context_as_private_notes_and_over_no_file(tmp_path):
    settings = "site_name: x\ndocs_dir: kb\nplugins: [knowledge: {contexts: {a: a, b: b}}]"
    mine = {"mkdocs.yml": settings.encode(), "kb/b/patterns/testing/regression-test.md": b"Mine"}
    write(tmp_path, mine)
    assert knowledge("init", tmp_path, "--patterns").exit_code == 2
    assert snapshot(tmp_path) == mine
    assert knowledge("init", tmp_path, "--patterns", "--context=b").exit_code == 0
    assert snapshot(tmp_path).items() >= mine.items()
    notes = json.loads(knowledge("list", "--vault", tmp_path, "--context=b", "--json").stdout)
    assert sorted(note["shareable"] for note in notes) == [False] * 7 + [True]


def test_retrying_ends(filled, monkeypatch):
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)

    def fetch_rates():
        raise TimeoutError

    with pytest.raises(TimeoutError):
        run(filled["retry-with-backoff"], fetch_rates=fetch_rates)["fetch_rates_with_retry"]()
    assert len(waits) == 3


def test_a_message_takes_effect_once(filled):
    credits = []
    code = run(filled["idempotent-handler"], credit_account=lambda _, paid: credits.append(paid))
    with closing(sqlite3.connect(":memory:")) as database:
        database.execute(code["SCHEMA"])
        assert [code["handle_payment"](database, {"event_id": n}) for n in "aab"] == [1, 0, 1]
    assert len(credits) == 2


def test_a_failed_write_keeps_the_old_file(filled, tmp_path):
    save = run(filled["atomic-file-write"].replace("json.dumps", "str"))["save_settings"]
    save(tmp_path / "settings", "old")
    with pytest.raises(UnicodeEncodeError):
        save(tmp_path / "settings", "\ud800")
    assert snapshot(tmp_path) == {"settings": b"old"}


def test_pages_lose_no_row_in_a_tie(filled):
    index, first, later, _ = filled["keyset-pagination"].split(";")
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(f"CREATE TABLE orders (id, created_at); {index}")
        database.executemany("INSERT INTO orders VALUES (?, 1)", [[n] for n in range(70)])
        rows = database.execute(first).fetchall()
        rows += database.execute(later, {"last_id": rows[-1][0], "last_value": rows[-1][1]})
    assert [row[0] for row in rows] == list(reversed(range(70)))


def test_the_regression_test_passes(filled):
    test = run(filled["regression-test"])["test_quoted_spaces_are_kept"]
    (case,) = test.pytestmark[0].args[1]
    assert case.values == ('"a b" c', ["a b", "c"])
    test(*case.values)


def test_the_form_fields_ids_agree(filled):
    html = BeautifulSoup(filled["accessible-form-field"], "html.parser")
    assert html.label["for"] == html.input["id"]
    assert html.input["aria-describedby"].split() == [each["id"] for each in html.select("p")]
