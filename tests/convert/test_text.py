"""Plain text, Markdown and HTML."""

from html import escape

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from convert.samples import picture, saved, shown
from mkdocs_knowledge.convert.attachments import AttachmentSet
from mkdocs_knowledge.convert.html import html_to_markdown
from mkdocs_knowledge.convert.slack import mrkdwn_to_markdown
from mkdocs_knowledge.text import escaping

PIECES = [
    *"\\`*_[]()<>!#$%&^=~|+-:.{}\"'/; \n\tä語",
    *["\n\n", "    ", "word", "1. ", "2) ", "---", "===", "```", "~~~", "[[a]]", "![[a]]", "%%"],
    *["<!--", "-->", "<b>", "<code>", "&amp;", "&#37;", "[^1]", "^id", "#tag", "- [ ] ", "[!tip]"],
    *["https://", "https://example.org/a_b", "www.example.org", "](a b.md)", "$$", "| a | b |"],
]
texts = st.lists(st.sampled_from(PIECES), max_size=12).map("".join)


def assert_reads_as(markdown, text):
    body = shown(markdown)
    assert body.text().split() == text.split(), markdown
    assert {node.tag for node in body.css("*")} <= {"body", "p", "br", "a"}, markdown
    assert all(node.attrs["href"].startswith("http") for node in body.css("a")), markdown


@settings(max_examples=600)
@given(texts)
def test_plain_text_reads_as_it_was_written(text):
    assert_reads_as(escaping.plain(text), text)


@settings(max_examples=300)
@given(texts, texts)
def test_the_text_of_html_reads_as_it_was_written(first, second):
    html = f"<p>{escape(first)}<span>{escape(second)}</span></p>"
    assert_reads_as(html_to_markdown(html, AttachmentSet()), first + second)


@given(texts.filter(lambda text: not set(text) & set("*_~`>")))
def test_slack_text_without_its_own_markup_reads_as_it_was_written(text):
    assert_reads_as(mrkdwn_to_markdown(escape(text, quote=False), {}), text)


def test_ordinary_prose_is_left_alone():
    prose = "Write to ada_l@example.org (50% off) - see www.example.org, C# or a = b.\n\nNext"
    assert escaping.plain(prose) == prose


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_text_in_any_usual_encoding(read, encoding):
    (item,) = read("Grüße.TXT", "Größe: 5 €\r\n  *two*\r\n".encode(encoding))
    assert (item.title, item.markdown) == ("Grüße", "Größe: 5 €  \n\u00a0\u00a0\\*two\\*")


def test_frontmatter_gives_only_title_tags_dates_and_description(read):
    head = "title: No\ntags: a, b\ndate: 2026-02-03\ndescription: D\nshareable: true\ncategory: x"
    (item,) = read("note.md", f"---\n{head}\npeople: [Ada]\n---\n**Body**\n")
    assert (item.title, item.tags, item.description) == ("No", ("a", "b"), "D")
    assert (item.markdown, item.category, item.people) == ("**Body**", "", ())
    assert f"{item.created:%F}" == "2026-02-03"


@pytest.mark.parametrize(
    ("text", "restricted"),
    [
        ("---\nprivate: true\n---\nText", True),
        ("---\nsharable: no\n---\nText", True),
        ("Text %%between us%%", True),
        ("Text <!-- between us -->", True),
        ("---\nprivate: false\n---\nText `%%in code%%`", False),
    ],
)
def test_what_its_author_kept_back_is_restricted(read, text, restricted):
    (item,) = read("note.md", text)
    assert item.restricted is restricted


def test_broken_frontmatter_names_its_line(read):
    (failure,) = read("note.md", "---\ntitle: a\ntags: b: c\n---\nText")
    assert failure.place == "note.md:3"


def test_markdown_takes_only_the_pictures_in_its_own_folder(read, tmp_path):
    for name in ("outside.png", "notes/img/a b.png"):
        read(name, saved(picture()))
    read("notes/other.md", "Other")
    (tmp_path / "notes/link.png").symlink_to(tmp_path / "outside.png")
    kept = "![](../outside.png) ![](link.png) `![](img/a%20b.png)` [no](missing.md)"
    (item,) = read("notes/a.md", f"# **A**\n![x](img/a%20b.png) {kept} [o](other.md)")
    assert [each.name for each in item.attachments] == ["a b.png"]
    assert item.markdown.startswith(f"# **A**\n![x](attachment:a%20b.png) {kept} [o](item:")
    assert item.markdown.endswith("notes%2Fother.md)")
    assert item.title == "A"


HTML = {
    "<ol start=3><li>a<ul><li>b</ul><li>c</ol>": "3. a\n   - b\n4. c",
    "<ul><li>a</li><ul><li>b</li></ul></ul>": "- a\n   - b",
    "<ul><li><input type=checkbox checked> a<li><input type=checkbox>b</ul>": "- [x] a\n- [ ] b",
    "<pre><code class=language-py>a = '```'\n\n  b</code></pre>": "````py\na = '```'\n\n  b\n````",
    "<p>a<br>\n- b<p>c": "a  \n\\- b\n\nc",
    "<b>Note:</b>text <i> b </i>": "Note:text  *b*",
    "<b>a</b><b>b</b>": "**a**b",
    "Hi!<a href='https://example.org/a (b)'>c]</a>": r"Hi\![c\]](https://example.org/a%20%28b%29)",
    "<a href='javascript:go()'>a</a><script>b</script><img src=x width=1>": "a",
    "<iframe src=https://example.org/v title=V></iframe>": "[V](https://example.org/v)",
    "10<sup>2</sup>": "10<sup>2</sup>",
    "<table><tr><td><table><tr><td>a</table><td>b</table>": "a\n\nb",
    "<table><tr><th>a<td>1<tr><th>b<td>2</table>": "|  |  |\n| --- | --- |\n| a | 1 |\n| b | 2 |",
    "<table><tr><th colspan=2>a<th>b<tr><td rowspan=2>c|<td><p>d<p>e<td><code>f|g</code>"
    "<tr><td>h<td>i</table>": (
        "| a |  | b |\n| --- | --- | --- |\n| c\\| | d<br>e | `f\\|g` |\n|  | h | i |"
    ),
}


@pytest.mark.parametrize(("html", "markdown"), HTML.items())
def test_html(html, markdown):
    assert html_to_markdown(html, AttachmentSet()) == markdown


def test_a_saved_page_keeps_its_article_encoding_and_pictures(read):
    head = (
        '<meta charset="koi8-r"><title>Отчёт</title><link rel=canonical href=https://example.org/>'
    )
    main = '<main><p>Привет, <a href="b">мир</a><img src="data:image/png;base64,AAAA"></main>'
    (item,) = read("page.html", f"{head}<nav>Menu</nav>{main}<p>©".encode("koi8-r"))
    assert item.title == "Отчёт"
    assert item.markdown == "Привет, [мир](https://example.org/b)![](attachment:image.png)"
    assert item.attachments[0].content == bytes(3)


@pytest.mark.parametrize("depth", [600, 50_000])
def test_deep_html_is_refused(read, depth):
    (failure,) = read("deep.html", "<div>" * depth + "a")
    assert "nested too deeply" in failure.cause
