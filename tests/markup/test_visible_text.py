"""What of a note's text is published: code is, and comments, stray footnotes and data are not."""

import pyromark
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from documents import ENGINES
from mkdocs_knowledge.markup.engines import MkDocsEngine, ObsidianEngine
from mkdocs_knowledge.markup.regions import COMMENTS, regions
from mkdocs_knowledge.vault.notes import Note, Properties
from mkdocs_knowledge.wiki.documents import parse_note, visible_text
from sites import knowledge, snapshot, write

each_flavor = pytest.mark.parametrize("engine", ENGINES.values(), ids=list(ENGINES))
MARGINS = st.sampled_from(["", "", "  ", "    ", "\t", "> ", ">     ", "- ", "-     ", "      "])
LINES = st.tuples(MARGINS, st.sampled_from(["", "é中", "# é", "***", "1. a"])).map("".join)
SCENE = "Drawing\n```compressed-json\nhush\n```\n%%"
BANNER = "==⚠  Switch to EXCALIDRAW VIEW in the MORE OPTIONS menu. ⚠== You can hush"


def visible(text, **options):
    return visible_text(text, ObsidianEngine(), **options)


@settings(max_examples=500, derandomize=True)
@given(above=st.lists(LINES, max_size=5), margin=MARGINS)
def test_percent_signs_are_code_where_the_parser_says_so(above, margin):
    text = "\n".join([*above, f"{margin}7 %% 2"])
    is_code = "7 %% 2\n</code>" in pyromark.html(text + "\n")
    assert is_code != any(region.kind in COMMENTS for region in regions(text))


@each_flavor
@pytest.mark.parametrize(
    "above",
    [
        "## 中é\n",
        "Title\n===\n",
        "> ",
        "> a\n>\n> ",
        "***\n",
        "```\n<!--\n```\n",
        "- a\n\n    ",
        "%% hush\n```\n%%\n\n# a\n",
        "a[^1]\n\n[^1]: b\n\n    ",
    ],
)
def test_text_after_indented_code_stays(engine, above):
    parsed = parse_note(
        Note("a.md", f"{above}    7 %% 2\n\nlast %% hush %%", 1, Properties(), (), ""), engine
    )
    assert all(shown in parsed.document.static_html for shown in ("7 %% 2", "last"))
    assert "hush" not in repr(parsed)
    assert parsed.unclosed_line is None


@pytest.mark.parametrize(
    "above",
    ["a\n", "- a\n\n", "!!! note\n\n", '=== "a"\n\n', "a\n: b\n\n", "<!-- a -->\n", "<div>\n"],
)
def test_an_indented_comment_is_a_comment(above):
    assert "hush" not in visible_text(f"{above}    %% hush %%", MkDocsEngine())[0]


@pytest.mark.parametrize(
    "rest",
    [
        "[^b]: hush\nhush\n\n    hush",
        "%% [^b] %%\n\n[^b]: hush",
        "`[^b]` $[^b]$ \\[^b]\n\n[^b]: hush",
        "[^b]: hush[^c]\n[^c]: hush[^b]",
        "> [^b]: hush\n>\n> quoted",
        "- [^b]: hush\n- item",
    ],
)
def test_an_uncited_footnote_is_left_out(rest):
    text, _ = visible(f"é[^Ä]\n\n[^ä]: one[^2]\n\n{rest}\n\n[^2]: two\n\nlast")
    assert "hush" not in text
    assert all(shown in text for shown in ("[^ä]: one", "\n[^2]: two", "\nlast"))
    assert all(line in text for line in ("\n> quoted", "\n- item") if line in rest)


@each_flavor
@pytest.mark.parametrize(
    "text",
    [
        "$seen %% hush %% + b$",
        "$$\nseen\n%% hush\n$$",
        "```mermaid\n%%{init: {}}%%\nseen --> b\n  %% hush\n```",
        ">" * 200 + " [[hush|seen]] [a](hush.md) ![[hush]]\n\n[//]: # (hush)",
    ],
)
def test_published_source_holds_nothing_that_a_page_would_hide(engine, text):
    html = parse_note(
        Note("a.md", f"{text}\n\nlast", 1, Properties(), (), ""), engine
    ).document.static_html
    assert "hush" not in html
    assert all(shown in html for shown in ("seen", "last"))


@pytest.mark.parametrize("above", ["a\n    ```\n", "- ~~~\n>\n"])
def test_a_fence_that_the_parser_does_not_see_shields_no_comment(above):
    assert "hush" not in visible(f"{above}  %% hush %%")[0]


def test_mkdocs_shows_every_footnote():
    assert visible_text("[^a]: b", MkDocsEngine())[0] == "[^a]: b"


@pytest.mark.parametrize(
    "data",
    [
        f"# Text Elements\nhush ^a\n\n# Embedded files\na: [[hush]]\n\n%%\n# {SCENE}",
        f"# Excalidraw Data\n## Text Elements\n5 %% hush\n```\n## Element Links\n%%\n## {SCENE}",
        f"%%\n# Excalidraw Data\n\n## Text Elements\nhush\n## {SCENE}",
        '# Text Elements\nhush\n# Drawing\n```json\n{\n\t"type": "excalidraw"}\n```',
    ],
)
@pytest.mark.parametrize("banner", ["", BANNER])
def test_a_drawing_keeps_only_its_author_s_text(banner, data):
    text, unclosed_line = visible(f"{banner}\n\n## Drawing\nMine\n\n{data}")
    assert (text.strip(), unclosed_line) == ("## Drawing\nMine", None)


@pytest.mark.parametrize(
    "text",
    [
        "# Text Elements\nIn Excalidraw\n## Drawing\n```json\n{}\n```",
        f"````\n{BANNER}\n# Excalidraw Data\n## Text Elements\n## {SCENE}\n````\nlast",
    ],
)
def test_a_note_about_drawings_loses_nothing(text):
    assert visible(text)[0] == text


def test_a_known_drawing_needs_no_whole_layout():
    assert visible("Mine\n# Text Elements\nhush", drawing=True)[0] == "Mine\n"


def test_lines_are_counted_as_typed():
    assert visible(f"{BANNER}\n\n[^a]: b\n\n<!-- c\n# Text Elements\n")[1] == 4


def test_neither_the_site_nor_the_export_has_what_is_left_out(build, tmp_path):
    files = {
        "a.md": "seen\n\n[^1]: hushed ![[scan.txt]]",
        "b.md": "seen\n# Excalidraw Data\n## Embedded Files\nhushed: [[scan.txt]]",
        "c.excalidraw.md": "# Text Elements\nhushed",
        "d.md": "---\nexcalidraw-plugin: parsed\n---\n# Text Elements\nhushed",
        "scan.txt": "hushed",
    }
    knowledge("export", tmp_path / "export", "--vault", write(tmp_path / "vault", files))
    for output in (build(files).root, tmp_path / "export"):
        content = b"".join(snapshot(output).values())
        assert b"seen" in content
        assert b"hushed" not in content
