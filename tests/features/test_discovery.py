"""What a site tells feed readers, link previews and language models, and its theme's defaults."""

from xml.etree import ElementTree

import pyromark
import pytest
from bs4 import BeautifulSoup

from sites import text_of

HOSTED = ("--site-url", "https://wiki.invalid/sub/")
ATOM = {"": "http://www.w3.org/2005/Atom"}
AWKWARD = 'R&D "x" <3 ](y) &amp; a_b'
VAULT = {
    "Old.md": "---\ncreated: 2020-01-02\ntags: [past]\n---\nLong ago. ![[cover.png]]",
    "a/New (é).md": f"---\ntitle: '{AWKWARD}'\nupdated: 2024-03-04T10:00:00+02:00\n---\n"
    "Use `<b>` \x0c or `[a](b)`.",
    "Undated.md": "---\nsearch: {exclude: true}\n---\nWhenever.",
    "cover.png": b"picture",
}


@pytest.fixture(scope="module")
def site(build):
    return build(VAULT, *HOSTED)


def open_graph(site, url):
    tags = site.page(url).select("head [property^='og:']")
    return {tag["property"].removeprefix("og:"): tag["content"] for tag in tags}


def test_the_feed_has_the_dated_notes_newest_first(site):
    feed = ElementTree.parse(site.root / "feed.xml").getroot()
    entries = [
        [entry.findtext(name, namespaces=ATOM) for name in ("title", "id", "updated")]
        for entry in feed.findall("entry", ATOM)
    ]
    title = text_of(site.article("a/New-é/").h1)
    assert entries == [
        [title, "https://wiki.invalid/sub/a/New-%C3%A9/", "2024-03-04T10:00:00+02:00"],
        ["Old", "https://wiki.invalid/sub/Old/", "2020-01-02T00:00:00+00:00"],
    ]
    assert feed.findtext("updated", namespaces=ATOM) == entries[0][2]
    announced = site.page("Old/").select_one("link[type='application/atom+xml']")
    assert announced["href"] == "https://wiki.invalid/sub/feed.xml"


@pytest.mark.parametrize(("files", "arguments"), [(VAULT, ()), ({"A.md": "Undated."}, HOSTED)])
def test_a_feed_needs_an_address_and_a_date(build, files, arguments):
    assert build(files, *arguments).holding("feed.xml") == []


def test_open_graph_and_canonical_tags(site):
    assert open_graph(site, "Old/") == {
        "type": "article",
        "title": "Old",
        "description": "Long ago.",
        "site_name": "docs",
        "url": site.page("Old/").select_one("link[rel=canonical]")["href"],
        "image": "https://wiki.invalid/sub/cover.png",
    }
    assert open_graph(site, "a/New-é/")["title"] == text_of(site.article("a/New-é/").h1)
    assert open_graph(site, "tags/past/")["title"] == "#past"


def test_open_graph_tags_from_other_code_stand(build):
    tag = '<meta property="og:title" content="Own">'
    hook = f"def on_post_page(html, **_):\n    return html.replace('<head>', '<head>{tag}')"
    site = build(VAULT, settings={"hooks": ["hook.py"]}, beside={"hook.py": hook})
    assert open_graph(site, "Old/") == {"title": "Own"}


def test_llms_txt_keeps_titles_and_descriptions_as_text(site):
    index = BeautifulSoup(pyromark.html((site.root / "llms.txt").read_text("utf-8")), "html.parser")
    assert {text_of(a): a["href"] for a in index.select("li a")} == {
        "Old": "https://wiki.invalid/sub/Old/",
        text_of(site.article("a/New-é/").h1): "https://wiki.invalid/sub/a/New-%C3%A9/",
    }
    assert text_of(index).endswith("Use <b> or [a](b).")


@pytest.mark.parametrize("settings", [{}, {"hooks": ["hook.py"]}])
def test_an_authors_own_files_win(build, settings):
    files = VAULT | {"llms.txt": "Mine.", "feed.xml": "<mine/>", "graph.md": "[Feed](feed.xml)"}
    beside = {"hook.py": "def on_page_markdown(markdown, **_):\n    return markdown\n"}
    site = build(files, *HOSTED, settings=settings, beside=beside)
    assert (site.root / "llms.txt").read_text() == "Mine."
    assert (site.root / "feed.xml").read_text() == "<mine/>"
    assert site.links("graph/") == {"Feed": "feed.xml"}
    assert site.article("graph-2/").canvas


def test_each_extra_can_be_left_out(build):
    without = ["graph", "related", "previews", "feed", "llms"]
    site = build(VAULT | {"B.md": "[[Old]]"}, *HOSTED, options={"without": without})
    files = ("graph/", "feed.xml", "llms.txt", "assets/knowledge/network/index.json")
    assert not any(map(site.has, files))
    assert not site.page("B/").select("[data-note], script[src$='previews.js']")


@pytest.mark.parametrize(
    ("font", "options", "asks"),
    [
        ({}, {}, False),
        ({"font": {"text": "Roboto", "code": "Roboto Mono"}}, {"repo_facts": True}, True),
    ],
)
def test_a_third_party_is_asked_only_on_request(build, font, options, asks):
    settings = {"theme": {"name": "material", **font}, "repo_url": "https://github.com/a/b"}
    page = build({"index.md": "Hi."}, settings=settings, options=options).page("")
    assert page.select_one("a.md-source")["href"] == "https://github.com/a/b"
    assert bool(page.select("link[href*='fonts.g']")) is asks
    assert bool(page.select("[data-md-component=source]")) is asks


@pytest.mark.parametrize(
    ("nav", "trail"), [({}, ["Home", "a"]), ({"nav": [{"A": ["a/B.md"]}]}, [])]
)
def test_breadcrumbs_come_with_an_automatic_navigation(build, nav, trail):
    page = build({"a/B.md": "Hi."}, settings={"theme": "material", **nav}).page("a/B/")
    assert [text_of(a) for a in page.select(".md-path a")] == trail


def test_labels_follow_the_themes_language(build):
    theme = {"name": "material", "language": "de"}
    page = build({"index.md": "## Teil"}, settings={"theme": theme}).page("")
    assert page.select_one(".headerlink")["title"] == "Link zu diesem Abschnitt"
    assert page.select_one("[data-failed]")["data-failed"].startswith("Die Suche")
    assert page.select_one("label[for=__palette_1]")["title"] == "Zum dunklen Design wechseln"


def test_a_right_to_left_note_is_turned_round(build):
    site = build({"A.md": "مرحبا بالعالم and", "B.md": "Café, or مقهى in Arabic"})
    assert [site.article(url).parent.get("dir") for url in ("A/", "B/")] == ["rtl", None]
