"""The sidebar, and listings that need several pages."""

import pytest

from sites import follow, text_of

SIZES = {"some": 40, "many": 230}


def sidebar(site, url):
    links = site.page(url).select(".md-nav--primary a.md-nav__link")
    return {text_of(link): follow(url, link["href"]) for link in links}


@pytest.fixture(scope="module")
def site(build):
    files = {f"{name}/n{n}.md": "" for name, size in SIZES.items() for n in range(size)}
    return build({**files, "few/inner/Leaf.md": "", "few/Twig.md": ""})


def test_the_sidebar_does_not_grow_with_the_folder(site):
    many, some = (site.page(f"{name}/n20/").select(".knowledge-tree li") for name in SIZES)
    assert len(many) == len(some) < 40


def test_the_sidebar_shows_the_neighbours_and_a_way_to_the_rest(site):
    links = set(sidebar(site, "many/n200/").values())
    assert {"many/n199/", "many/n200/", "many/n201/", "many/", "some/"} <= links


def test_only_the_folders_above_the_page_are_open(site):
    assert {"Leaf", "Twig"} <= sidebar(site, "few/inner/Leaf/").keys()
    assert "Leaf" not in sidebar(site, "few/Twig/")


def test_the_pages_of_a_listing_hold_each_note_once(site):
    url, listed, sizes = "many/", [], []
    while url:
        page = site.links(url, ".knowledge-notes a")
        listed += page.values()
        sizes.append(len(page))
        url = next(iter(site.links(url, "a[rel=next]").values()), None)
    assert sizes == [100, 100, 30]
    assert listed == [f"many/n{n}/" for n in range(SIZES["many"])]


def test_an_explicit_nav_is_honoured_without_its_private_and_missing_entries(build):
    files = {"index.md": "", "b c.md": "", "loose.md": "", "hid.md": "---\ndraft: true\n---\n"}
    nav = [
        {"Last first": "b c.md"},
        {"Start": "index.md"},
        {"Hushed": [{"Hushed too": "hid.md"}]},
        {"Gone": "gone.md"},
        {"Away": "https://example.org/"},
    ]
    site = build(files, settings={"nav": nav})
    assert list(sidebar(site, "loose/").items()) == [
        ("Last first", "b-c/"),
        ("Start", ""),
        ("Away", "https://example.org/"),
    ]
    assert not site.holding("Hushed")
    assert "gone.md" in site.log
    assert "hid.md" not in site.log
