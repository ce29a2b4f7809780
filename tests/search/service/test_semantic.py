"""Searching by meaning: with the real model, and with an endpoint that counts letters."""

import json
import shutil
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from convert.conftest import pauses, serve  # noqa: F401
from convert.loopback import Answer
from mkdocs_knowledge import api
from mkdocs_knowledge.search.embedding import embedder
from mkdocs_knowledge.search.embedding.embedder import chunks
from sites import knowledge, write

FILLER = "The committee reviewed the minutes of the previous meeting and approved them. " * 80
NOTES = {
    "Refunds.md": "---\ntags: [shop]\n---\nCustomers are reimbursed within a week of a purchase.",
    "Rail.md": "The train was delayed for an hour by a signal fault.",
    "Bread.md": "Knead the dough, let it rise overnight, and bake it hot.",
    "Cake.md": "Whisk eggs with sugar, fold in flour, and put the tin in the oven.",
    "Minutes.md": f"Intro.\n\n## Business\n\n{FILLER}\n\nThe puppy needs a vaccination at the vet.",
}


@pytest.fixture
def vault(tmp_path):
    return write(tmp_path / "docs", NOTES)


def configure(vault, **embedding):
    settings = {"site_name": "T", "plugins": [{"knowledge": {"embedding": embedding}}]}
    write(vault.parent, {"mkdocs.yml": json.dumps(settings)})


def paths(vault, query, **terms):
    return [result.path for result in api.search(query, vault, **terms)]


@pytest.mark.usefixtures("model")
@pytest.mark.parametrize("mode", ["semantic", "hybrid"])
class TestWithTheModel:
    def test_a_paraphrase_is_found(self, vault, mode):
        assert "Refunds.md" not in paths(vault, "get money back")
        assert paths(vault, "get money back", mode=mode)[0] == "Refunds.md"
        assert api.context("locomotive running late", vault, mode=mode)[0].path == "Rail.md"

    def test_the_end_of_a_long_section_is_found(self, vault, mode):
        best = api.search("dog immunisation", vault, mode=mode)[0]
        assert (best.url, best.heading) == ("Minutes/#business", "Business")

    def test_the_query_syntax_holds(self, vault, mode):
        assert paths(vault, "pastry tag:shop", mode=mode) == ["Refunds.md"]
        assert paths(vault, "pastry", mode=mode, where=["title=Rail"]) == ["Rail.md"]
        assert "Cake.md" not in paths(vault, "pastry -sugar", mode=mode)
        assert paths(vault, 'pastry "signal fault"', mode=mode) == ["Rail.md"]
        assert paths(vault, 'pastry "fault signal"', mode=mode) == []

    def test_related_and_repeated_notes(self, vault, mode):
        reworded = "Knead the dough, leave it to rise overnight and then bake it hot."
        write(vault, {"old/Bread.md": reworded})
        finder = api.Finder(vault)
        assert [note.path for note in finder.related("Bread.md", mode=mode, limit=2)] == [
            "old/Bread.md",
            "Cake.md",
        ]
        (pair,) = finder.duplicates(mode=mode)
        assert (pair.path, pair.other_path) == ("Bread.md", "old/Bread.md")
        assert finder.duplicates(mode="keyword") == []

    def test_an_empty_vault_and_empty_notes(self, tmp_path, mode):
        finder = api.Finder(tmp_path)
        assert finder.search("anything", mode=mode) == finder.duplicates(mode=mode) == []
        write(tmp_path, {"Empty.md": "", "Blank.md": "\n"})
        finder.refresh()
        assert len(finder.search("\udcff empty", mode=mode)) == 2
        assert finder.duplicates(mode=mode) == []


def test_a_model_may_lie_in_a_folder(vault, model):
    configure(vault, model="./model")
    with pytest.raises(api.UsageError, match=r"needs `onnx/model\.onnx`"):
        paths(vault, "get money back", mode="semantic")
    folder = write(vault.parent / "model", {"model.onnx": "No model."})
    shutil.copy(model.tokenizer, folder / "tokenizer.json")
    with pytest.raises(api.UsageError, match="cannot be loaded"):
        paths(vault, "get money back", mode="semantic")
    shutil.copy(model.weights, folder / "model.onnx")
    assert paths(vault, "get money back", mode="semantic")[0] == "Refunds.md"
    write(folder, {"model.onnx": "Another model."})  # With no query, only the notes need it.
    with pytest.raises(api.UsageError, match="cannot be loaded"):
        api.Finder(vault).related("Bread.md", mode="semantic")


@pytest.fixture
def endpoint(vault, serve):  # noqa: F811
    def count_letters(request):
        rows = [[text.count(letter) for letter in "aeioz"] for text in texts_in(request)]
        return {"data": [{"index": at, "embedding": row} for at, row in enumerate(rows)][::-1]}

    server = serve(count_letters)
    configure(vault, model="letters", base_url=f"{server.url}/v1/", api_key="key")
    return server


def texts_in(*requests):
    return [text for request in requests for text in json.loads(request.body)["input"]]


def test_an_endpoint_is_asked_once_for_each_text_and_model(vault, endpoint):
    write(vault, {"Sleep.md": "zzzzzzzzzzzzzzzz", "inbox/Secret.md": "Unspoken."})
    assert paths(vault, "zz", mode="semantic", shareable=True)[0] == "Sleep.md"
    request = endpoint.requests[0]
    assert (request.path, request.headers["Authorization"]) == ("/v1/embeddings", "Bearer key")
    assert max(len(text.encode()) for text in texts_in(*endpoint.requests)) <= 3 * 256
    assert "Unspoken" not in str(texts_in(*endpoint.requests))

    endpoint.requests.clear()
    write(vault, {"Minutes.md": NOTES["Minutes.md"].replace("Intro", "Preface")})
    paths(vault, "zz", mode="semantic", shareable=True)
    assert texts_in(*endpoint.requests) == ["Minutes\nPreface.", "zz"]

    configure(vault, model="other", base_url=f"{endpoint.url}/v1/")
    paths(vault, "zz", mode="semantic")
    assert "Sleep\nzzzzzzzzzzzzzzzz" in texts_in(*endpoint.requests[2:])


@pytest.mark.parametrize("change", [{"max_tokens": 99}, {"pooling": "cls"}, {"text_prefix": "a: "}])
def test_another_way_of_embedding_uses_no_earlier_vector(vault, endpoint, change):
    paths(vault, "zz", mode="semantic")
    endpoint.requests.clear()
    configure(vault, model="letters", base_url=f"{endpoint.url}/v1/", **change)
    paths(vault, "zz", mode="semantic")
    assert "signal fault" in str(texts_in(*endpoint.requests))


def test_a_vector_is_of_one_title_and_outlasts_a_search_of_another_part(vault, endpoint):
    write(vault, {"a/Zzz.md": "Quiet.", "a/Oooo.md": "Quiet.", "b/Other.md": "Loud."})
    assert paths(vault / "a", "zz", mode="semantic") == ["a/Zzz.md", "a/Oooo.md"]
    assert paths(vault / "a", "oo", mode="semantic") == ["a/Oooo.md", "a/Zzz.md"]
    paths(vault / "b", "zz", mode="semantic")
    endpoint.requests.clear()
    paths(vault / "a", "zz", mode="semantic")
    assert texts_in(*endpoint.requests) == ["zz"]


def test_an_interrupted_run_resumes(vault, endpoint, monkeypatch):
    monkeypatch.setattr(embedder, "_SAVED_EVERY", 1)
    endpoint.fail(*[Answer(status=503)] * 4, when=lambda request: b"train" in request.body)
    failed = knowledge("search", "zz", "--mode", "hybrid", "--vault", vault)
    assert (failed.exit_code, "answered 503" in failed.stderr) == (2, True)
    endpoint.requests.clear()
    assert len(paths(vault, "zz", mode="hybrid")) == len(NOTES)
    assert [text.split()[0] for text in texts_in(*endpoint.requests)] == ["Rail", "Refunds", "zz"]


@pytest.mark.parametrize("rows", [[], [[]], [[1, 2], [1]], "a page"])
def test_a_wrong_reply_is_an_error(vault, endpoint, rows):
    data = [{"index": at, "embedding": row} for at, row in enumerate(rows)]
    endpoint.answer = lambda _: {"data": data}
    with pytest.raises(api.UsageError, match="embedding model"):
        paths(vault, "zz", mode="semantic")


def test_a_model_that_changes_behind_its_name_is_noticed(vault, endpoint):
    paths(vault, "zz", mode="semantic")
    endpoint.answer = lambda request: {
        "data": [{"index": at, "embedding": [1, 2]} for at, _ in enumerate(texts_in(request))]
    }
    with pytest.raises(api.UsageError, match="another length"):
        paths(vault, "zz", mode="semantic")
    assert len(paths(vault, "zz", mode="semantic")) == len(NOTES)


@pytest.mark.parametrize(
    ("embedding", "cause"),
    [({"modle": "x"}, "unknown field `modle`"), ({"base_url": "http://x.invalid"}, "no `model`")],
)
def test_wrong_settings_are_named(vault, embedding, cause):
    configure(vault, **embedding)
    with pytest.raises(api.UsageError, match=cause):
        paths(vault, "zz", mode="semantic")


def test_without_the_extra_only_meaning_is_missed(vault):
    def run(*arguments):
        start = (
            "import sys; sys.modules['numpy'] = None; import mkdocs_knowledge.cli as c; c.main()"
        )
        command = [sys.executable, "-c", start, *arguments, "--vault", vault]
        return subprocess.run(command, capture_output=True, text=True)

    refused = run("search", "bread", "--mode", "hybrid")
    assert refused.stderr.startswith("Error: Searching by meaning needs the `ai` extra.")
    assert (refused.returncode, refused.stderr.count("\n")) == (2, 1)
    assert run("related", "Bread").returncode == 0


@given(st.text("ab. \n。", max_size=400), st.integers(1, 60))
def test_chunks_are_within_the_limit_and_lose_nothing(text, limit):
    parts = list(chunks(text, len, limit))
    assert "".join(parts) == text
    assert max(map(len, parts)) <= limit
