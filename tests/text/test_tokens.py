"""The tokenizers of Python and of the browser, held to one file of vectors."""

import json
from pathlib import Path

import pytest

from mkdocs_knowledge.text.tokens import tokenize

VECTORS = json.loads(
    (Path(__file__).parents[1] / "search/vectors.json").read_text(encoding="utf-8")
)


@pytest.mark.parametrize("vector", VECTORS, ids=lambda vector: vector["text"])
def test_python_tokenizer(vector):
    assert [list(token.terms) for token in tokenize(vector["text"])] == vector["tokens"]


def test_browser_tokenizer(build, host, page):
    page.goto(host(build({"index.md": "# Home"})))
    analysed = page.evaluate(
        """async (texts) => {
          const { tokenize } = await import("./assets/knowledge/search/engine/tokens.js");
          return texts.map((text) => [...tokenize(text)].map((token) => token.terms));
        }""",
        [vector["text"] for vector in VECTORS],
    )
    assert analysed == [vector["tokens"] for vector in VECTORS]
