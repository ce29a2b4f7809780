"""The analysers of Python and of the browser, held to one file of vectors."""

import json
from pathlib import Path

import pytest

from mkdocs_knowledge.search.matching import within
from mkdocs_knowledge.text.tokens import tokenize

VECTORS = json.loads(
    (Path(__file__).parents[1] / "search/vectors.json").read_text(encoding="utf-8")
)


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["text"])
def test_python_analyser(vector):
    assert [list(token.terms) for token in tokenize(vector["text"])] == vector["tokens"]


def test_browser_analyser(build, host, page):
    page.goto(host(build({"index.md": "# Home"})))
    analysed = page.evaluate(
        """async (texts) => {
          const { tokens } = await import("./assets/knowledge/search/engine/analyser.js");
          return texts.map((text) => [...tokens(text)].map((token) => token.terms));
        }""",
        [vector["text"] for vector in VECTORS],
    )
    assert analysed == [vector["tokens"] for vector in VECTORS]


@pytest.mark.parametrize(
    ("typed", "slips"),
    [("serch", 1), ("searchh", 1), ("zearch", 1), ("saerch", 1), ("esarhc", 2), ("srch", 2)],
)
def test_slips_are_counted(typed, slips):
    assert within(typed, "search", slips)
    assert not within(typed, "search", slips - 1)
