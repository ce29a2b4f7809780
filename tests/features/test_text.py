"""What people type stays text, wherever the site repeats it."""

import json

import pytest

from sites import Site, text_of

MARKUP = '"><img id=x> &amp; {{ 7*7 }} {% raw %}'
KEYS = ("title", "description", "category", "status", "type", "mood")


@pytest.fixture(scope="module")
def site(build):
    head = dict.fromkeys(KEYS, MARKUP) | {
        "tags": [MARKUP],
        "people": [MARKUP],
        "date": "2020-01-01",
    }
    head["links"] = [{"target": "Target", "relation": MARKUP}]
    lines = "\n".join(f"{key}: {json.dumps(value)}" for key, value in head.items())
    files = {
        "R&amp;D/Odd.md": f"---\n{lines}\n---\n## `{MARKUP}`\n\n`{MARKUP}` [[Target|{MARKUP}]]",
        "Target.md": "![[Odd]]",
        "Words.md": "The field knowledge:0 is `knowledge:1`, says [[Target]] to [[Odd]].",
        "Script.md": """
            <script>alert(1)</script><b onclick="alert(1)" style="color:red">Bold</b>

            [Go](javascript:alert(1)) <iframe src="https://example.org/"></iframe>
            """,
    }
    return build(files, options={"properties": ["mood"]})


def test_no_page_gains_an_element(site):
    pages = [file.relative_to(site.root).as_posix() for file in site.root.rglob("*.html")]
    assert len(pages) > 8
    assert [url for url in pages if Site(site.root).page(url).select("#x")] == []


def test_a_title_reads_as_typed_everywhere(site):
    page = site.page("R-amp-D/Odd/")
    assert text_of(page.h1) == MARKUP
    assert text_of(page.title) == f"{MARKUP} - Test"
    assert text_of(page.select_one(".md-nav--primary a.md-nav__link--active")) == MARKUP
    assert MARKUP in site.links("recent/")
    assert MARKUP in site.links("Target/", "aside a")
    assert "R&amp;D" in site.links("")


def test_words_that_look_like_our_placeholders_stay(site):
    assert site.text("Words/") == "Words The field knowledge:0 is knowledge:1, says Target to Odd."


def test_html_keeps_its_looks_and_runs_nothing(site):
    content = site.content("Script/")
    assert "alert" not in str(content)
    assert content.b["style"] == "color:red"
    assert content.iframe.has_attr("sandbox")


def test_an_option_trusts_html(build):
    site = build({"a.md": "<script>start()</script>"}, options={"trust_html": True})
    assert site.content("a/").script.string == "start()"
