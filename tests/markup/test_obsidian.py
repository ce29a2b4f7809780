"""Syntax that only the `obsidian` flavour reads."""

import pytest

from documents import outline
from mkdocs_knowledge.markup.engines import ObsidianEngine
from mkdocs_knowledge.markup.parser import parse

TIP = '<div class="admonition tip" data-callout="tip"><p class="admonition-title">Tip</p>{}</div>'
WRAPPED = (
    "The kiln takes all of a day to reach its heat, and so we light it on\n"
    "Monday before the sun is up. Nobody may open it until it has cooled.\n"
    "Then the shelves come out one by one."
)


def html(text):
    return outline(parse(text, ObsidianEngine(line_breaks=None)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("- a\n\n<!-- x -->\n\n- b", "<ul><li>a</li></ul><ul><li>b</li></ul>"),
        ("- a\n<!-- x -->\n- b", "<ul><li>a</li><li>b</li></ul>"),
        (
            "> - a\n>\n> <!-- x -->\n>\n> - b",
            "<blockquote><ul><li>a</li></ul><ul><li>b</li></ul></blockquote>",
        ),
        ("To a.b@c.org.", '<p>To <a href="mailto:a.b@c.org">a.b@c.org</a>.</p>'),
        ("git@c.org:a @a@c.org a@2x.png b@1.2.3", "<p>git@c.org:a @a@c.org a@2x.png b@1.2.3</p>"),
        ("ftp://c.org&hl;", '<p><a href="ftp://c.org">ftp://c.org</a>&amp;hl;</p>'),
        ("[see [[Oak]]]: this", '<p>[see <a href="{link Oak}">Oak</a>]: this</p>'),
        (
            "<div>ink: #20af20</div>\n\n#facade",
            '<div>ink: #20af20</div><p><a href="{tag facade}">#facade</a></p>',
        ),
        ("<p>Done.</p>\n> [!tip]\n> Go", "<p>Done.</p>" + TIP.format("<p>Go</p>")),
        (
            "Above\n```ad-tip\n[[Oak]]\n```\nBelow",
            "<p>Above</p>" + TIP.format('<p><a href="{link Oak}">Oak</a></p>') + "<p>Below</p>",
        ),
        ("````ad-tip\n```ad-tip\nIn\n```\n````", TIP.format(TIP.format("<p>In</p>"))),
        ("- ```ad-tip\n  In\n  ```", f"<ul><li>{TIP.format('<p>In</p>')}</li></ul>"),
        (
            "~~~ad-tip\ntitle: Go\ncollapse: closed\nIn\n~~~",
            '<details class="tip" data-callout="tip"><summary>Go</summary><p>In</p></details>',
        ),
        ("````\n```ad-tip\n```\n````", "<pre><code>```ad-tip\n```\n</code></pre>"),
        ("> 1. a\n> \t- b", "<blockquote><ol><li>a<ul><li>b</li></ul></li></ol></blockquote>"),
        (
            "![[a.png|9|right]]",
            '<p><img src="{media a.png}" alt="right" width="9" class="knowledge-right"></p>',
        ),
        (
            "![](a.png#center)",
            '<p><img src="{media a.png#center}" alt="" class="knowledge-center"></p>',
        ),
    ],
)
def test_syntax(text, expected):
    assert html(text) == expected


@pytest.mark.parametrize(
    ("text", "breaks"),
    [
        ("Plugin ID: `a`\nLinks: [The code](https://a.example/) or more\nby: [[Ada]]", 2),
        ("Milk\nEggs\n2 loaves", 2),
        ("[[oak]]\n[[ash]]", 1),
        ("> Roses are red,\n> Violets are blue", 1),
        ("第一行\n第二行", 1),
        (WRAPPED, 0),
        (f"Firing\n{WRAPPED}", 1),
        (f"{WRAPPED}\n\n{WRAPPED}\n\n{'Long ' * 12}line.\nNext.\n\nMilk\nEggs", 1),
        (f"{'Long ' * 12}line, as\nin:", 0),
        ("![A badge](https://a.example/a.svg)\n![B](https://a.example/b.svg)", 0),
        ("a thought that\ngoes on", 0),
    ],
)
def test_lines_stay_lines_and_wrapped_prose_flows(text, breaks):
    assert html(text).count("<br>") == breaks


@pytest.mark.parametrize(
    ("address", "player"),
    [
        ("https://youtu.be/abcdefghijk?si=x&t=1m30s", "embed/abcdefghijk?start=90"),
        (
            "https://www.youtube.com/watch?list=L&v=abcdefghijk&end=9",
            "abcdefghijk?list=L&amp;end=9",
        ),
        ("https://vimeo.com/12#t=5s", "player.vimeo.com/video/12#t=5s"),
    ],
)
def test_a_video_keeps_its_parameters(address, player):
    assert f'{player}"' in html(f"![]({address})")
