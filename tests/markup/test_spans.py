"""The spans of a note's links agree with the references that its page has."""

import random

import pytest

from mkdocs_knowledge.markup.document import Role
from mkdocs_knowledge.markup.engines import MkDocsEngine, ObsidianEngine
from mkdocs_knowledge.markup.parser import parse
from mkdocs_knowledge.markup.parts import references_in
from mkdocs_knowledge.markup.rewriting import unlink
from mkdocs_knowledge.markup.spans import find_links

LINKS = [
    "[[N]]",
    "![[N.png|20]]",
    "[[N#Part|label]]",
    "[[N [draft]]]",
    "\\![[N]]",
    "[[N%%remark%%]]",
    "[[N<!-- remark -->|label]]",
    "[a](N.md)",
    "[a](N%%remark%%.md)",
    "[a](N (draft).md)",
    "[a](N (first draft) two.md)",
    "[a](N.md#Part (1))",
    "![a](<N too.png> 'Title')",
    "[![a](N.png)](N.md)",
    "<a href='N.md'>a</a>",
    "if a<b then [c](N.md) or d>e",
]
OTHERS = ["`[[N]]`", "%%[[N]]%%", "\\[[N]]", "a]([[N]])", "{.a [[N]]}", "<b title='[[N]]'>b</b>"]
BLOCKS = [" ", " and ", "\n", "\n\n", "\n\n- ", "\n\n> ", "\n\n## "]


def rendered(text, engine):
    document = parse(text, engine)
    references = (document.references[number] for number in references_in(document.parts))
    return {reference.key for reference in references if reference.role is not Role.TAG}


def scanned(text):
    return {link.reference.key for link in find_links(text) if link.reference}


@pytest.mark.parametrize("engine", [ObsidianEngine(), MkDocsEngine()])
def test_the_scanner_finds_what_is_rendered(engine):
    chance = random.Random(1)
    for _ in range(60):
        pieces = enumerate(chance.choices(LINKS + OTHERS, k=6))
        text = "".join(chance.choice(BLOCKS) + piece.replace("N", f"n{n}") for n, piece in pieces)
        assert scanned(text) == rendered(text, engine), text


@pytest.mark.parametrize(
    "text",
    ["> [a](\n> n.md\n> 'Title')", "> [a\n> b]\n\n[a b]: n.md", "[a]\n\n> [a]:\n> n.md"],
)
def test_a_link_may_go_on_in_the_next_line_of_a_quote(text):
    assert scanned(text) == rendered(text, ObsidianEngine()) == {("n.md", "", False)}
    assert "n.md" not in unlink(text, lambda _: True)


def test_an_escaped_exclamation_mark_makes_no_embed():
    assert unlink("\\![[a]] \\![b](c.md)", lambda _: True) == "\\!a \\!b"
