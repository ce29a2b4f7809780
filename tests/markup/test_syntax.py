"""Syntax, as fixtures of input and expected output.

A case is a line `=== what it shows`, the Markdown, a line `→`, and the HTML. Where the flavours
differ, `→ mkdocs` gives the other HTML. In the HTML, `{role target#fragment}` is a reference.
"""

import re
from pathlib import Path

import pytest

from documents import ENGINES, outline
from mkdocs_knowledge.markup.parser import parse


def cases():
    for file in sorted(Path(__file__).with_name("fixtures").glob("*.txt")):
        for case in re.split(r"(?m)^=== ", file.read_text(encoding="utf-8"))[1:]:
            name, _, case = case.partition("\n")
            text, *results = re.split(r"\n→(?: mkdocs)?\n", case)
            for flavor, html in zip(ENGINES, (results[0], results[-1]), strict=True):
                yield pytest.param(flavor, text, html, id=f"{file.stem}: {name} ({flavor})")


@pytest.mark.parametrize(("flavor", "text", "html"), list(cases()))
def test_syntax(flavor, text, html):
    assert outline(parse(text, ENGINES[flavor])) == html.strip()
