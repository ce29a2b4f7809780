"""What a published note gives away of private ones, and what is known of an unlisted one."""

import pytest

from sites import SVG, snapshot, write

BOB = "---\nprivate: true\ntitle: Dismissal\naliases: [Bobgate]\n---\n## Offer\n\n### Terms\n"
HOOK = "def on_page_markdown(markdown, **_):\n    return markdown + '\\n\\n[[Fire Bob]]'\n"
HIDDEN = [
    "[[Fire Bob%%x%%]]",
    *("[[Fire Bob]]", "[[fire bob#Offer]]", "[[HR/Fire Bob#Offer#Terms]]", "[[Fire Bob#^id]]"),
    *("[[Dismissal]]", "[[Bobgate]]", "[[Fire Bob|Bobgate]]", "[[Fire Bob#Offer|Offer]]"),
    *("[[Fire Bob|Terms]]", "[[HR/Fire Bob|Fire Bob]]", "[Fire Bob](HR/Fire%20Bob.md)"),
    *("[**Dismissal**](<HR/Fire Bob.md>)", "[Fire Bob > Offer](Fire%20Bob.md#Offer)"),
    *("[Fire Bob]\n\n[Fire Bob]: HR/Fire%20Bob.md", '<a href="HR/Fire%20Bob.md">Fire Bob</a>'),
    *("[Fire Bob](obsidian://open?vault=V&file=HR%2FFire%20Bob)", "[[Private/Bob's file.pdf]]"),
]
SHOWN = {
    "[[Fire Bob|a hard talk]]": "a hard talk",
    "[a hard talk](HR/Fire%20Bob.md)": "a hard talk",
    "[[Nowhere#Offer]]": "Nowhere > Offer",
    "[[Sketch]]": "Sketch",
    "`[[Fire Bob]]`": "[[Fire Bob]]",
    "[[Plan]]": "Plan",
    "[[Plan#Layoffs]]": "Plan",
}
OTHERS = {
    "HR/Fire Bob.md": BOB,
    "Private/Bob's file.pdf": "",
    "Sketch.md": "---\ndraft: true\n---\n",
    "Empty heading.md": "# \n",
    "Plan.md": "---\nprivate: true\n---\n## Layoffs",
    "open/Plan.md": "Plans",
}


@pytest.mark.parametrize("flavor", ["obsidian", "mkdocs"])
def test_a_link_shows_a_mark_in_place_of_a_private_name(build, flavor):
    links = {f"n{number}.md": f"See {link}" for number, link in enumerate([*HIDDEN, *SHOWN])}
    site = build(OTHERS | links, options={"flavor": flavor})
    texts = [site.text(f"{name[:-3]}/").partition("See ")[2] for name in links]
    # In MkDocs, a wiki-link that leads nowhere may be plain text, so it keeps its brackets.
    shown = [f"[[{t}]]" if (flavor, t) == ("mkdocs", "Sketch") else t for t in SHOWN.values()]
    assert texts == ["•••"] * len(HIDDEN) + shown
    assert site.holding("Dismissal") == site.holding("Bobgate") == site.holding("Layoffs") == []


def test_no_property_hook_or_snippet_brings_the_name_back(build, tmp_path):
    head = 'title: On [[Fire Bob]]\ndescription: "![[Bobgate]]"\n'
    head += "category: [[Fire Bob]]\nwho: [[Bobgate]]"
    files = {"a.md": f'---\n{head}\n---\n--8<-- "part.txt"', "b.md": "# [[Fire Bob]]\n\n[[a]]"}
    snippets = {"base_path": str(write(tmp_path, {"part.txt": "As [[Fire Bob#Offer]] says"}))}
    settings = {"hooks": ["hook.py"], "markdown_extensions": [{"pymdownx.snippets": snippets}]}
    site = build(
        OTHERS | files, settings=settings, beside={"hook.py": HOOK}, options={"properties": ["who"]}
    )
    assert "As ••• says" in site.text("a/")
    assert not [name for name, data in snapshot(site.root).items() if b"bobgate" in data.lower()]
    assert site.holding("Fire Bob") == site.holding("fire-bob") == []


def test_an_option_shows_the_words_and_an_unmarked_note_keeps_them(build):
    files = OTHERS | {"a.md": "---\nshareable: true\n---\n[[Fire Bob]], [[open/Plan]]"}
    assert "Fire Bob, Plan" in build(files, options={"private_names": True}).text("a/")
    assert "•••, Plan" in build(files, "--default", "private").text("a/")


@pytest.mark.parametrize(
    ("link", "use", "neighbour", "is_published"),
    [
        ("![](scan.svg)", "![](files/scan.svg)", "#private", False),
        ("![[scan.svg]]", "---\ncover: files/scan.svg\n---\n", "#private", False),
        ("![[Health/files/scan.svg]]", "![[scan.svg]]", "#private", True),
        ("![[scan.svg]]", "No picture", "#private", True),
        ("![[scan.svg]]", "![[scan.svg]]", "A published note", True),
    ],
)
def test_a_name_alone_publishes_no_file_of_private_notes(build, link, use, neighbour, is_published):
    files = {"a.md": link, "Health/visit.md": f"{use}\n\n#private", "Health/b.md": neighbour}
    site = build(files | {"Health/files/scan.svg": SVG.format("ribs")})
    assert site.has("Health/files/scan.svg") is is_published
    assert ("a.md:1: " in site.log) is not is_published


BLOG = {"plugins": ["blog", "tags", "rss"], "theme": "material", "site_description": "D"}


@pytest.mark.parametrize(
    "settings", [{}, {"nav": ["index.md", {"More": ["blog/posts/aside.md"]}]}, BLOG]
)
def test_only_an_authors_link_leads_to_an_unlisted_note(build, settings):
    head = "unlisted: true\ntitle: Hushed\ntags: [hushed, both]\ncategory: Hushed\ndate: 2024-01-02"
    files = {
        "index.md": "---\ndate: 2024-01-01\n---\nHome #both",
        "Pointer.md": "See [[aside|this]].",
        "blog/index.md": "# Blog",
        "blog/posts/aside.md": f"---\n{head}\n---\nHushed words on [[index]]. #hushed",
    }
    site = build(files, settings=settings | {"site_url": "https://wiki.invalid/"})
    page = "blog/posts/aside/"
    assert site.page(page).select_one("meta[name=robots]")["content"] == "noindex"
    assert site.links("Pointer/") == {"this": page}
    assert site.holding("Hushed") == site.holding("hushed") == [f"{page}index.html"]
    assert sorted(site.holding("posts/aside")) == ["Pointer/index.html", f"{page}index.html"]
    assert "No problems" in site.log
