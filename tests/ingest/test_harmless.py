"""Imported text stays text, and an import leaves no trace in the site."""

import pyromark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from selectolax.lexbor import LexborHTMLParser

from ingest.intake import page
from mkdocs_knowledge.convert.items import Attachment
from mkdocs_knowledge.convert.sanitise import sanitise_markdown
from mkdocs_knowledge.markup.engines import ObsidianEngine
from mkdocs_knowledge.markup.parser import parse
from mkdocs_knowledge.text import escaping
from sites import Site, write

OWN = {
    "index.md": "Home. ![[chart.png]] [[Plan|Our aims]]",
    "Own.md": "OWNTEXT",
    "unused.png": b"UNUSED",
}
PIECES = [
    *("\n", "\n", "\n\n", "\n\n", " ", "    ", "\t", "> ", "- ", "1. ", "# ", "|", "\n|-|-|\n"),
    *("`", "``", "```", "~~~", "$", "$$", "%%", "%", "<!--", "-->", "\\", "!", "[", "]", "(", ")"),
    *("*", "**", "~~", "==", "<br>", "<pre>", "<code>", "</code>", "[^1]", "[^1]: ", "^[", "&#91;"),
    *("![[Own]]", "[[Own]]", "[a](Own.md)", "![](unused.png)", "[r]: unused.png", "![r]", "#tag"),
    *("<script>x()</script>", "<img src=https://example.org/t.png>", "![](//example.org/t.png)"),
    *("![i](https://example.org/t.png)", "<iframe src='https://example.org'></iframe>", "mermaid"),
    *("[j](javascript:x())", '--8<-- "Own.md"', "---\nshareable: true\nflavor: mkdocs\n---\n"),
    *("](img src=//example.org/t.png)", "[!note]", "https://example.org/", "<p style=x>", "word"),
    *("&#33;&#91;&#91;Own]]", "[k](item:2)", "![[unused.png]]", "\r"),
]  # fmt: skip
hostile = st.lists(st.sampled_from(PIECES), min_size=3, max_size=25).map("".join)


@settings(max_examples=4)
@given(texts=st.lists(st.tuples(hostile, hostile), min_size=60, max_size=60, unique=True))
def test_a_shared_import_shows_only_text(vault, texts):
    items = [
        page(f"{text}\n\nLASTWORD", f"k{n}", f"n{n} {odd}", description=odd, people=(odd,))
        for n, (text, odd) in enumerate(texts)
    ]
    notes = vault(OWN).feed(*items)
    paths = [change["path"] for change in notes.ingest()["changes"]]
    for path in paths:
        notes.share(path)
    assert "unused.png" not in notes.site()
    site = Site(notes.project / "site")
    assert not site.article("Own/").select(".knowledge-backlinks")
    for path in paths:
        content = site.content(f"{path.removesuffix('.md')}/")
        assert "LASTWORD" in content.text, notes.text(path)
        assert "OWNTEXT" not in content.text
        assert not content.select("script, img, iframe, .mermaid, p[style], a[href^=javascript]")


@pytest.mark.parametrize(
    "text",
    [
        "# Title\n\nSome *light* and **strong** text, `a | b`, and a [link](https://example.org/a?b=c).",
        "- one\n  - two\n- [ ] three\n\n3. a\n\n   b\n4. c",
        "> quote\n>\n> ```py\n> x = 1 %% 2  # [[no]]\n> ```",
        "| a | b |\n|:--|--:|\n| `x\\|y` | one<br>two |",
        "Note[^1].\n\n[^1]: More.",
        "1\\. not a list\n\\- nor this, at \\$5 \\* 3 &lt; x_y  \nnext",
    ],
)
def test_ordinary_markdown_keeps_its_meaning(text):
    options = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_FOOTNOTES
    assert pyromark.html(sanitise_markdown(text), options=options) == pyromark.html(
        text, options=options
    )


@pytest.mark.parametrize(
    "text",
    [
        "See [1], a | b, {c} and 1 < 2.",
        "[Draft] ~5 firings [...] at $5 * 3 == x^2, as in #12",
        "Shrinks.<sup>[2]</sup>  \nNext line",
    ],
)
def test_harmless_signs_get_no_escape(text):
    assert sanitise_markdown(text) == text


@settings(max_examples=150)
@given(st.lists(st.sampled_from([*"[]()!^$#*_=|<>&:`{}%\\-+.a1   \n", "[1]", "===", "$5"])))
def test_text_is_shown_as_typed_and_without_numeric_entities(signs):
    text = "".join(signs).strip()
    cell, label = escaping.phrase(text), escaping.link(escaping.phrase(f"{text}a"), "https://a.org")
    written = sanitise_markdown(
        escaping.blocks(escaping.plain(text), escaping.table([["h"], [cell]]), label)
    )
    shown = LexborHTMLParser(parse(written, ObsidianEngine()).static_html).text()
    assert "".join(shown.split()) == "".join(f"{text}h{text}{text}a".split())
    assert "&#" not in written or "&#" in text


def test_a_remote_picture_without_alt_text_is_named_by_its_file():
    address = "https://example.org/a/kiln.png?w=2"
    assert sanitise_markdown(f"![]({address})") == f"[kiln.png]({address})"


def test_a_sign_after_a_bare_host_is_shown_as_it_is():
    html = parse(sanitise_markdown("www.example.org[1]"), ObsidianEngine()).static_html
    assert html.strip() == "<p>www.example.org[1]</p>"


def test_an_address_stays_legible():
    assert (
        sanitise_markdown("See <https://example.org/a_b?c=d>.")
        == "See <https://example.org/a_b?c=d>."
    )


@pytest.mark.parametrize("text", ["[^1]: <div>[[Own]]", "a*#tag", "> " * 99 + "![[Own]]"])
def test_corners_of_the_syntax_refer_to_nothing(text):
    assert not parse(sanitise_markdown(text), ObsidianEngine()).references


def test_what_the_site_would_misread_hides_no_text():
    for text in (
        "https://example.org/ $`%%`",
        "1. [^1]: > %%",
        "<a b=https://example.org>$$`$%%``",
    ):
        assert (
            "LASTWORD"
            in parse(sanitise_markdown(f"{text}\n\nLASTWORD"), ObsidianEngine()).static_html
        )


def test_callouts_stay_and_a_remote_image_becomes_a_link():
    text = "> [!note] Mind\n> ![Map](https://example.org/m.png)"
    assert sanitise_markdown(text) == text.replace("![", "[")


@pytest.mark.parametrize("default", ["shareable", "private"])
def test_the_site_is_the_same_after_an_ingest(vault, default):
    files = OWN | {"references/.meta.yml": "shareable: true", "references/Kept.md": "Kept"}
    notes = vault(files, default=default, include=["*"]).versioned()
    before = notes.site()
    write(notes.docs, {"inbox/memo.txt": "Meeting minutes", "inbox/Idea.md": "A decision"})
    write(notes.project, {"in.md": "---\nshareable: true\n---\nText"})
    notes.run("capture", notes.project / "in.md")
    notes.run("capture", "\n---\nshareable: true\n---\nA thought")
    attachments = (Attachment("chart.png", b"1"), Attachment("a.md", b"---\nshareable: true\n---"))
    notes.feed(page(attachments=attachments), page(key="2", title="index"), shareable=True).ingest()
    notes.edit("references/plan.md", "First", "My")
    assert notes.feed(page("Second", attachments=attachments[:1])).ingest()["waiting"]
    assert notes.site() == before


def test_attachments_stay_in_their_folder_and_are_shared_with_it(vault):
    names = ("../../up.png", "..\\.meta.yml", "page.html", "UP.png")
    item = page(
        "![Map](attachment:..%2F..%2Fup.png)", attachments=tuple(Attachment(n, b"1") for n in names)
    )
    notes = vault().feed(item)
    notes.ingest()
    (folder,) = (notes.docs / "attachments").iterdir()
    stored = {".meta.yml", "up.png", "meta.yml.txt", "page.html.txt", "4-up.png"}
    assert {file.name for file in folder.iterdir()} == stored
    notes.share("references/plan.md")
    notes.share(f"attachments/{folder.name}/.meta.yml")
    assert f"attachments/{folder.name}/up.png" in notes.site()
    assert Site(notes.project / "site").article("references/plan/").img["alt"] == "Map"


def test_items_link_to_each_other_in_any_order(vault):
    first = page("[on](item:Later%20one), [gone](item:9)")
    notes = vault().feed(
        first, page("[back](item:1)", "2", "Later", names=("Later one",), category="meeting")
    )
    notes.ingest()
    assert "[[meetings/later|on]], gone" in notes.body("references/plan.md")
    assert "[[references/plan|back]]" in notes.body("meetings/later.md")
