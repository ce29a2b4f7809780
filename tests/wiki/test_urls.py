"""Where notes are published."""

import pytest

URLS = {
    "plain/my_note.md": "plain/my_note/",
    "Two words/And more.md": "Two-words/And-more/",
    "Who & what, now.md": "Who-what-now/",
    "Ünï/日本.md": "Ünï/日本/",
    "Pin\u0303a.md": "Piña/",
    "long.markdown": "long/",
    "guide/README.md": "guide/",
    "both/index.md": "both/",
    "both/README.md": "both/README/",
    "Moth/index.md": "Moth/",
    "Moth.md": "Moth-2/",
    "log-in.md": "log-in/",
    "log in.md": "log-in-2/",
    "tags.md": "tags/",
    "recent.md": "recent/",
    "assets/Note.md": "assets/Note/",
}
PERMALINKS = {
    "/": "",
    "/short/cut/": "short/cut/",
    "old/page.html": "old/page.html",
    "with space": "with-space/",
}


@pytest.fixture(scope="module")
def site(build):
    files = {path: f"Body {number}." for number, path in enumerate(URLS)}
    for number, permalink in enumerate([*PERMALINKS, "short/cut", "../out", "https://a.example"]):
        files[f"p/{number}.md"] = f"---\npermalink: {permalink}\n---\nMoved {number}."
    files["Tagged.md"] = "---\ndate: 2021-01-01\n---\n#lamp"
    return build(files)


@pytest.mark.parametrize(("number", "path"), list(enumerate(URLS)))
def test_every_note_has_its_own_url(site, number, path):
    assert site.text(URLS[path]).endswith(f"Body {number}.")


@pytest.mark.parametrize(("number", "permalink"), list(enumerate(PERMALINKS)))
def test_a_permalink_wins(site, number, permalink):
    assert site.text(PERMALINKS[permalink]).endswith(f"Moved {number}.")
    assert not site.has(f"p/{number}/")


@pytest.mark.parametrize(
    ("number", "cause"), [(4, "is taken"), (5, "not a path"), (6, "not a path")]
)
def test_an_unusable_permalink_is_reported_and_ignored(site, number, cause):
    assert site.has(f"p/{number}/")
    assert any(f"p/{number}.md:2:" in line and cause in line for line in site.log.splitlines())


def test_generated_pages_step_aside(site):
    assert site.links("recent-2/") == {"Tagged": "Tagged/"}
    assert site.links("tags-2/") == {"lamp": "tags/lamp/"}


def test_urls_without_directories_or_slugs(build):
    files = {"a b/c d.md": "[[e]] [[index]]", "e.md": "[[c d]]", "index.md": "Home."}
    site = build(files, settings={"use_directory_urls": False}, options={"slugify_urls": False})
    assert site.links("a b/c d.html", "p a") == {"e": "e.html", "index": "index.html"}
    assert site.content("e.html").p.a["href"] == "a%20b/c%20d.html"
