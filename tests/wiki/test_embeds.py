"""Notes, sections, blocks and media, shown inside other pages."""

from collections import Counter

import pytest

from mkdocs_knowledge import limits
from sites import SVG, follow, text_of

VAULT = {
    "rig/Knots.md": """
        ---
        secret_key: unshown
        ---
        # All knots

        Opening words. ^opening

        ## Hitches

        Round a post.[^post] See [[#Bends]] and [[#Clove]].

        ### Clove

        Two loops, as in [the sketch](./Sketch.md): ![](./loop.svg)

        ## Bends

        Join ropes.[^join]

        1. Sheet
        2. Carrick ^carrick
        3. Zeppelin

        > [!warning] Wet rope
        > It slips.

        ^wet

        [^post]: Or a ring.
        [^join]: Of equal size.
        """,
    "rig/Sketch.md": "Near.",
    "rig/loop.svg": SVG,
    "Sketch.md": "Far.",
    "Whole.md": "Mine.[^post]\n\n![[Knots]]\n\n![[Knots]]\n\n## Bends\n\n[^post]: My own.",
    "Section.md": "![[Knots#Hitches]]",
    "Markdown.md": "![](rig/Knots.md#Bends)",
    "Paragraph.md": "![[Knots#^opening]]",
    "Item.md": "![[Knots#^carrick]]",
    "Callout.md": "![[Knots#^wet]]",
    "Nested.md": "- ![[Paragraph]]\n- After\n\n> [!note]\n> ![[Item]]",
    "Book.md": "---\ntitle: One\n---\n# One\n\nFirst.\n\n## Part\n\nSecond.\n\n# Two\n\nThird.",
    "Chapter.md": "![[Book#One]]",
    "Ping.md": "Ping text.\n\n![[Pong]]",
    "Pong.md": "Pong text.\n\n![[Ping]]",
    "Own.md": "![[#Rule]]\n\n## Rule\n\nCoil it.",
    "Absent.md": "A ![[Nothing]] ![[nothing.png]] ![x](nothing.png) B ![[Knots#Nothing]]",
    "Media.md": """
        ![[loop.svg|A loop|40x30]] ![[gull.mp3]] ![[wave.mp4|320]] ![[chart.pdf#page=2]]

        ![[log.csv]] ![](wave.mp4)
        """,
    **dict.fromkeys(["gull.mp3", "wave.mp4", "chart.pdf", "log.csv"], b"data"),
}


@pytest.fixture(scope="module", params=["obsidian", "mkdocs"])
def site(build, request):
    return build(VAULT, options={"flavor": request.param})


@pytest.mark.parametrize(
    ("url", "shown", "left_out"),
    [
        ("Whole/", ["Opening words.", "Zeppelin", "Or a ring.", "My own."], ["unshown"]),
        ("Section/", ["Round a post.", "Two loops", "Or a ring."], ["Opening", "Join", "equal"]),
        ("Markdown/", ["Join ropes.", "Of equal size."], ["Round a post.", "Or a ring."]),
        ("Paragraph/", ["Opening words."], ["Hitches", "^"]),
        ("Item/", ["Carrick"], ["Sheet", "Zeppelin"]),
        ("Callout/", ["Wet rope", "It slips."], ["Zeppelin"]),
        ("Nested/", ["Opening words.", "After", "Carrick"], ["Sheet"]),
    ],
)
def test_an_embed_shows_its_part_and_no_more(site, url, shown, left_out):
    text = site.text(url)
    assert [words for words in shown + left_out if words in text] == shown


def test_an_embed_keeps_its_own_relative_links(site):
    links = site.links("Section/")
    assert links["the sketch"] == "rig/Sketch/"
    assert follow("Section/", site.content("Section/").img["src"]) == "rig/loop.svg"


def test_a_link_to_a_part_that_is_left_out_leads_to_the_source(site):
    assert site.links("Section/")["Bends"] == "rig/Knots/#bends"


def test_ids_stay_unique_and_footnotes_lead_to_their_own_text(site):
    page = site.page("Whole/")
    assert max(Counter(node["id"] for node in page.select("[id]")).values()) == 1
    notes = [page.find(id=link["href"][1:]) for link in page.select("a.footnote-ref")]
    assert [text_of(note).split()[0] for note in notes] == ["My", "Or", "Of", "Or", "Of"]


def test_an_embedded_title_is_no_second_title(site):
    assert list(map(text_of, site.page("Whole/").select("h1"))) == ["Whole"]


def test_a_cycle_ends_in_a_link(site):
    assert site.text("Ping/").count("text.") == 2
    assert site.links("Ping/", ".knowledge-embed a")["Ping"] == "Ping/"


def test_a_note_can_embed_its_own_section(site):
    assert site.text("Own/").count("Coil it.") == 2


def test_a_missing_embed_shows_nothing_and_a_missing_part_is_a_link(site):
    assert site.text("Absent/") == "Absent A B Knots > Nothing"
    # MkDocs leaves an image's address as it is, for a plugin or a host to provide the file.
    kept = ["nothing.png"] if "mkdocs flavour" in site.log else []
    assert [image["src"] for image in site.content("Absent/").select("img")] == kept


def test_media_get_their_players(site):
    content = site.content("Media/")
    sources = [(node.name, follow("Media/", node["src"])) for node in content.select("[src]")]
    assert sources == [
        ("img", "rig/loop.svg"),
        ("audio", "gull.mp3"),
        ("video", "wave.mp4"),
        ("iframe", "chart.pdf#page=2"),
        ("video", "wave.mp4"),
    ]
    assert [content.img[name] for name in ("alt", "width", "height")] == ["A loop", "40", "30"]
    assert content.video["width"] == "320"
    assert site.links("Media/")["log.csv"] == "log.csv"


def test_embeds_stop_at_the_limit_of_depth(build):
    depth = limits.EMBED_DEPTH
    site = build({f"n{n}.md": f"Step {n}.\n\n![[n{n + 1}]]" for n in range(depth + 2)})
    assert site.text("n0/").count("Step") == depth + 1
    assert f"more than {depth} deep" in site.log


@pytest.mark.parametrize("limit", ["EMBEDS_PER_PAGE", "EMBEDDED_CHARACTERS"])
def test_embeds_that_multiply_stop_at_a_limit(build, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 50)
    site = build({f"n{n}.md": f"![[n{n + 1}]]\n\n" * 9 for n in range(8)})
    assert 0 < len(site.content("n0/").select(".knowledge-embed")) <= 50
    assert "more than 50" in site.log


def test_a_numbered_item_keeps_its_number(site):
    assert site.content("Item/").ol["start"] == "2"


def test_the_section_of_a_title_ends_at_the_next_top_heading(site):
    assert site.text("Chapter/") == "Chapter One First. Part Second."
