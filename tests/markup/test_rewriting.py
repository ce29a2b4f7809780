import pytest

from mkdocs_knowledge.markup.engines import MkDocsEngine, ObsidianEngine
from mkdocs_knowledge.markup.parser import parse
from mkdocs_knowledge.markup.rewriting import drop_unused_definitions, unlink
from mkdocs_knowledge.markup.spans import find_links, typed_references


def is_gone(reference):
    return "gone" in reference.target


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("a [[deep/gone]] b", "a gone b"),
        ("[[gone#Plan]] [[gone|label]] [[kept]]", "gone > Plan label [[kept]]"),
        ("| [[gone\\|label]] |", "| label |"),
        ("a ![[gone.png|120]]![[gone#Plan]] b", "a  b"),
        ('a [*b* `]` c](gone.md "Title") d', "a *b* `]` c d"),
        ("[a\nb](<gone too.md>) [c](gone%20(1).md) [d](gone too.md)", "a\nb c d"),
        ("[a [b] c](gone.md){ .button }", "a [b] c"),
        ("[![alt](gone.png)](kept.md)", "[](kept.md)"),
        ("[![alt](kept.png)](gone.md)", "![alt](kept.png)"),
        ("![a [[gone]]](gone.png)", ""),
        ('[a][X] [x][] [x] ![b][x] [y]\n\n[x]: gone.md\n  "Title"\n', "a x x  [y]\n\n\n"),
        ("> [x]: <gone.md> 'Title'\n[y]: kept.md", "> \n[y]: kept.md"),
        ("<A title='t' HREF=gone.md>a <b>b</b></A>", "a <b>b</b>"),
        ('<img alt="a > b" src="gone.png">', ""),
        ('<img src="kept.png" srcset="kept.png 1x, gone.png 2x">', '<img src="kept.png">'),
        ('<video poster="gone.png" src="kept.mp4"></video>', '<video src="kept.mp4"></video>'),
        ("- [1. Plan](gone.md)\n\n[#tag](gone.md)", "- 1\\. Plan\n\n\\#tag"),
    ],
)
def test_a_missing_reference_leaves_its_label(source, expected):
    assert unlink(source, is_gone) == expected


@pytest.mark.parametrize(
    "source",
    [
        "`[[gone]]` $[a](gone)$\n\n```\n[[gone]]\n```\n\n    [[gone]]\n",
        "\\[[gone]] \\[a](gone.md) a](gone.md)",
        "[a\n\nb](gone.md)",
        "[a]([gone](https://example.org))",
        '[a](https://example.org/gone) href="gone.md"',
        "Ann and Bo:\n[Ann]: gone\n\n[^1]: gone.md",
    ],
)
def test_what_is_no_reference_stays(source):
    assert unlink(source, is_gone) == source


@pytest.mark.parametrize("engine", [ObsidianEngine(), MkDocsEngine()])
@pytest.mark.parametrize(
    "label",
    ["*a* _b_ c_d", "<b>&amp;", "1. a", "- a", "> a", "# a #b", "==a== ~~b~~", "a [b] \\c", "---"],
)
def test_a_label_stays_text(engine, label):
    document = parse(unlink(f"[[gone|{label}]]", is_gone), engine)
    assert [passage.text for passage in document.passages] == [label]
    assert not document.references


def test_unused_definitions_are_dropped():
    text = "[a]\n\n[a]: https://a.example\n[//]: # (a remark)\n[A]: second.md\n"
    assert drop_unused_definitions(text) == "[a]\n\n[a]: https://a.example\n\n[A]: second.md\n"


def test_each_address_has_its_exact_span():
    text = "![[a#b\\|c]] [d](<e f.md> 't') <img src='g.png'>\n\n[h]: i.md"
    addresses = [text[slice(*source.address)] for source in find_links(text)]
    assert addresses == ["a#b", "e f.md", "g.png", "i.md"]
    assert [start for start, _ in typed_references(text)] == [0, 12, 30, 49]
