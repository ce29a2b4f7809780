"""What holds for any note."""

import pickle
import re

import pytest
from bs4 import BeautifulSoup
from hypothesis import given, settings
from hypothesis import strategies as st

from documents import ENGINES
from mkdocs_knowledge.markup.comments import strip_comments
from mkdocs_knowledge.markup.parser import parse
from mkdocs_knowledge.markup.regions import regions
from mkdocs_knowledge.markup.sanitize import is_plain, sanitise

WORDS = ["a", "é", "中", "1", " ", "\n", "\n\n", "\t", "    ", "- ", "1. ", "> ", "# ", "|", "|-|"]
MARKUP = "[[ ]] ![[ [[a]] ![[a.png]] [ ] ( ) ]( ![ # #t ^ ^b ^[ [^1] [^1]: == ~~ ** _ \\ & ; : ---"
MORE = ["> [!note]", "- [x] ", "https://a.example", "<b>", "</b>", "<div>", '<a href="a">', "<"]
OPENERS = "` `` ``` ```mermaid ~~~ $ $$ %% <!-- --> <pre> </pre> <code> </code>"


def notes(*pieces):
    return st.lists(st.sampled_from(pieces), max_size=30).map("".join)


PROSE = notes(*WORDS, *MARKUP.split(), *MORE)
ANY_NOTE = notes(*WORDS, *MARKUP.split(), *MORE, *OPENERS.split())
COMMENTS = st.sampled_from(["%%hush%%", "<!--hush-->", "%%\n\n# hush\n%%", "%% hush", "<!-- hush"])
each_flavor = pytest.mark.parametrize("engine", ENGINES.values(), ids=list(ENGINES))


@each_flavor
@settings(max_examples=300)
@given(text=ANY_NOTE)
def test_any_note_gives_a_document_without_our_tokens(engine, text):
    document = parse(text, engine)
    assert not re.search(r"kw\d+x|data-block=", repr(document))
    assert pickle.loads(pickle.dumps(document)) == document == parse(text, engine)


@each_flavor
@given(before=ANY_NOTE, comment=COMMENTS, after=PROSE)
def test_a_comment_is_gone_or_shown_as_code(engine, before, comment, after):
    page = BeautifulSoup(parse(before + " " + comment + after, engine).static_html, "html.parser")
    for code in page.select("code, pre"):
        code.extract()
    assert "hush" not in str(page) or re.search("%%|<!--", before)


@each_flavor
@given(before=PROSE, comment=COMMENTS, after=PROSE)
def test_a_comment_in_prose_leaves_no_trace(engine, before, comment, after):
    assert "hush" not in repr(parse(f"{before}\n\nword {comment}{after}", engine))


@each_flavor
@pytest.mark.parametrize("title", ["> [!note] It`s\n> ", ">[!tip]- It`s\n>", "## It`s\n"])
def test_a_stray_backtick_in_a_title_shields_no_comment(engine, title):
    assert "hush" not in repr(parse(f"{title}Text %%hush%% and `code`", engine))


@each_flavor
@given(code=ANY_NOTE.filter(lambda code: "```" not in code and "\t" not in code))
def test_fenced_code_stays_as_typed(engine, code):
    document = parse(f"```\nstart{code}end\n```", engine)
    shown = BeautifulSoup(document.static_html, "html.parser").get_text()
    assert shown.split() == f"start{code}end".split()
    assert not document.references


@given(ANY_NOTE)
def test_regions_are_in_order_and_apart(text):
    bounds = [bound for region in regions(text) for bound in (region.start, region.end)]
    assert [0, *bounds, len(text)] == sorted([0, *bounds, len(text)])


@given(PROSE)
def test_a_note_without_comments_is_left_alone(text):
    assert strip_comments(text).text == text


TAGS = st.builds(
    "<{}{}>".format,
    st.sampled_from(["a", "img", "span", "/a", "script", "svg", "A"]),
    notes(' href="https://a"', ' href="javascript:b"', " id=c", " onclick=d", ' title="', '"', "/"),
)


@settings(max_examples=300)
@given(TAGS)
def test_html_that_skips_the_sanitiser_has_nothing_that_could_run(html):
    if is_plain(html):
        assert not re.search("script|onclick|svg", html)


@pytest.mark.parametrize(
    "html",
    [
        '<img src="https://a.example" onerror="run()">',
        '<a href=" jAva\tscript:run()">a</a>',
        '<a href="data:text/html,run()">a</a>',
        '<iframe srcdoc="run()"></iframe>',
        '<iframe src="http://a.example/run()"></iframe>',
        "<svg><script>run()</script></svg>",
        '<form action="run()"></form>',
    ],
)
def test_the_sanitiser_takes_out_what_could_run(html):
    assert not is_plain(html)
    assert "run" not in sanitise(html)


@each_flavor
@pytest.mark.parametrize(
    "comment",
    [
        "%%\nhush\n```mermaid\n%% hush\n```\nhush\n%%",
        "%% ```r\nhush %% 2 + hush %% 3\n``` %%",
        "> %%\n> ~~~\n> hush %% hush\n> ~~~\n> hush %%",
        "<!--\n```mermaid\nhush --> hush\n```\nhush\n-->",
        "%%\n```dataview\nhush\n```%%",
        "%% hush\n```\n%%",
    ],
)
def test_a_comment_may_hold_code_with_its_own_marks(engine, comment):
    html = parse(f"{comment}\n\nseen\n\n```r\nn %% 2\n```\n\n%% hush %% last", engine).static_html
    assert "hush" not in html
    assert all(text in html for text in ("seen", "%%", "last"))


@each_flavor
@pytest.mark.parametrize(
    "text",
    [
        "%%\n```\n%%\n\n```\ncode\n```\n\n```\n\n```\n%% hush %%",
        "```\ncode\n%% hush\n```\nhush\n%%\n\ntext %% hush %%",
        "\t%% hush\n\nhush %%",
    ],
)
def test_what_either_reading_of_a_comment_hides_is_hidden(engine, text):
    html = parse(f"seen\n\n{text}", engine).static_html
    assert "seen" in html
    assert "hush" not in html


@pytest.mark.parametrize("code", ["```r\nn %% 2\n```", "```mermaid\n%%{a\n```", "`%%`"])
def test_an_operator_opens_no_comment_even_if_a_later_one_is_unclosed(code):
    assert strip_comments(f"{code}\nseen %% hush").text == f"{code}\nseen "


@each_flavor
@pytest.mark.parametrize("space", ["\t", " \xa0"])
def test_unseen_spaces_end_a_fence_and_a_table_s_ruler_like_none(engine, space):
    text = "```\ncode\n```{0}\n\n| a |\n|---|{0}\n| b |"
    assert parse(text.format(space), engine) == parse(text.format(""), engine)


@each_flavor
def test_escaped_percent_signs_after_an_escaped_bracket_open_no_comment(engine):
    assert "last" in parse("\\[a\\]:\\%\\%\n\nlast", engine).static_html
