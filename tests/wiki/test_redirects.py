"""`redirect_from` keeps a note's old addresses alive."""

import pytest

from sites import follow, knowledge, write


def moved(*old):
    return f"---\nredirect_from: {list(old)}\n---\n## Part\n"


def forwarded(site, url):
    return follow(url, site.page(url).select_one("[http-equiv=refresh]")["content"].split("=")[1])


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        ("old/place/", "old/place/"),
        ("/old/place", "old/place/"),
        ("/sub/old/place/#top", "old/place/"),
        ("old/page.html", "old/page.html"),
        ("Old%20name/", "Old name/"),
        ("old/Who, me?.md", "old/Who-me/"),
        ("old/README.md", "old/"),
    ],
)
def test_an_old_url_or_path_forwards(build, typed, url):
    site = build({"new/Café.md": moved(typed)}, "--site-url", "https://wiki.invalid/sub/")
    assert forwarded(site, url) == "new/Café/"
    assert "old" not in (site.root / "sitemap.xml").read_text().lower()


def test_links_to_an_old_address_go_straight_to_the_note(build):
    links = "[url](/old/place/#part) [path](<gone/My note.md>)"
    site = build({"New.md": moved("old/place/", "gone/My note.md"), "A.md": links}, "--strict")
    assert site.links("A/") == {"url": "New/#part", "path": "New/"}
    assert site.links("New/", ".knowledge-backlinks a") == {"A": "A/"}


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        ("Other/", "is taken"),
        ("tags/", "is taken"),
        ("../out/", "is not a path inside"),
        ("https://example.org/a.md", "is not a path inside"),
        ("a%00b/", "is not a path inside"),
    ],
)
def test_a_redirect_never_shadows_a_page_or_leaves_the_site(build, typed, fault):
    site = build({"New.md": moved(typed), "Other.md": "Real. #tag"})
    assert f"New.md:2: `{typed}` in `redirect_from` {fault}" in site.log
    assert site.holding('http-equiv="refresh"') == []


def test_a_notes_own_address_and_a_repeated_one_are_no_mistake(build):
    site = build({"New.md": moved("New/", "Old.md", "Old/")}, "--strict")
    assert site.holding('http-equiv="refresh"') == ["Old/index.html"]


def test_neither_a_private_note_nor_a_folder_has_redirects(build):
    private = "---\nprivate: true\nredirect_from: one/\n---\n"
    site = build({"P.md": private, "a/.meta.yml": "redirect_from: two/", "a/N.md": "Text."})
    assert not site.has("one/")
    assert not site.has("two/")


def test_an_export_keeps_the_old_addresses(tmp_path):
    docs = write(tmp_path / "docs", {"New.md": moved("old/place/")})
    assert knowledge("export", tmp_path / "out", "--vault", docs).exit_code == 0
    assert "redirect_from:\n- old/place/" in (tmp_path / "out/New.md").read_text()
