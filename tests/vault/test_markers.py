"""Which notes are withheld. Doubt means private."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mkdocs_knowledge.vault.frontmatter.normalise import normalise
from mkdocs_knowledge.vault.frontmatter.parsing import head_blocks, read_frontmatter
from mkdocs_knowledge.vault.privacy.markers import read_marking

CLEAR = [
    *("shareable: false", "publish: No", "draft: 1", "PRIVATE: 'on'", "draft : true # soon"),
    *("published: false", "public: no", "share: off", "dg-publish: false", "{a: 1, draft: true}"),
    *("draft：true", "draft: “true”", "private true", "- draft: true", "meta:\n  private: yes"),
    *("&a draft: true", "a: [\ndraft: true"),
    *("visibility: Internal", "visibility:\n  - private", "confidential: yes", "secret: true"),
    *("password: pear", "stealth: true", "privat: ja", "status: confidential", "shared: false"),
    *("tags:\n  - a\n  - Private", "tags: a #private/b", "tags: [a, private", "category: Private"),
    *("title: a\n  private: true", "tags:\n  private: true", "repo:\n  shareable: false"),
]
AMBIGUOUS = [
    *("darft: true", "shareble: false", "is_private: true", "draft:", "private: [a]"),
    *("publish: later", "publish: true\ndraft: true", "shareable: true\nshareable: false"),
    *("draft: true\npublish: true", "shareable: false\nshareable: true"),
    *("? draft\n: true", "title: a\n---\n---\ndraft: true", "title: a\n...\ndraft: true"),
    *("dg-publish: flase", "public: flase", "craft: yes", "confidental: true"),
]
HARMLESS = [
    *("draft: false", "private: no", "published: 2020-01-01", "public: all", "publisher: false"),
    *("title: 'draft: true'", "tags:\n  - draft", "# draft: true", "a: b: c"),
    *("craft: pottery", "drift: 0.2", "drafts: 1", "primate: lemur", "aliases:\n  - Draft 1"),
    *("text: >\n  My first\n  draft: it was bad", "repo:\n  private: true", "pr: {draft: true}"),
    *(
        "visibility: 10 km",
        "secret: the butler",
        "stealth: 1",
        "password:",
        "tags: [private equity]",
    ),
]


def withheld(read, text, **scope):
    data = text.encode() if isinstance(text, str) else text
    return read({"a.md": data}, **scope).withheld.get("a.md")


@pytest.mark.parametrize("head", CLEAR)
def test_a_clear_marker_withholds_quietly(read, head):
    assert withheld(read, f"---\n{head}\n---\n").problem is None


@pytest.mark.parametrize("head", AMBIGUOUS)
def test_doubt_withholds_and_says_why(read, head):
    assert "withheld, because `" in withheld(read, f"---\n{head}\n---\n").problem.cause


@pytest.mark.parametrize("head", HARMLESS)
def test_other_keys_do_not_withhold(read, head):
    assert not withheld(read, f"---\n{head}\n---\n")


@pytest.mark.parametrize(
    "text",
    [
        "\n \n---\ndraft: true\n---",
        "%% a template %%\n---\ndraft: true\n---",
        "+++\ndraft = true\n+++",
        "---\ntitle: Never closed\n\nWords.\n\ndraft: true",
        "---\rdraft: true\r---\r",
        "draft: true\n\nWords.",
        "\nTitle: Plans\n    and more\nPrivate: yes\n\nWords.",
        "public:: false",
        "# Title\n\nprivate: true\n\nWords.",
        "Words.\n\n---\ntitle: a\n\ndraft: true\n---",
        "<<<<<<< HEAD\ntitle: a\n=======\ntitle: b\nprivate: true\n>>>>>>> b",
        "—\npassword: pear\n—",
        "a---\ntags:\n  - private\n---",
        '{\n "title": "a",\n "draft": true\n}',
        '{"title": "a", "draft": true}\n\nWords.',
        '{\n "draft": true\n}\nWords.',
        '{\n "title": "a", "tags": ["private"]\n}\nWords.',
        '{\n "draft": true,\n "draft": false\n}\nWords.',
        '{\n "title": "a"\n}\nWords. #private',
        '{\n "title": "a"\n}\nprivate: true',
        pytest.param("---\na: b\n---\n" * 200 + "---\ndraft: true\n---\n", id="many blocks"),
        "+++\n[extra]\nprivate = true\n+++",
        "Words.\n\n- Private:: yes",
        "Words [private:: true] and more.",
        "Words. #Private/health",
        "%% #private %%",
        "---\ndraft: true\n---".encode("utf-16"),
        "---\ndraft: true\n---".encode("utf-16-le"),
        "---\ntitle: Café\ndraft: true\n---".encode("windows-1252"),
    ],
)
def test_a_marker_is_found_in_any_head(read, text):
    assert withheld(read, text)


@pytest.mark.parametrize(
    "text",
    [
        "Draft: a letter to the bank",
        "Words.\ndraft: true",
        "Write `private:: true` or `#private`:\n\n```yaml\n---\ndraft: true\n---\n```",
        "[Keys](#private), [[#private]], #privateer and https://a.invalid/#private",
        "# Hotel\n\n- Private: yes\n- Pool: no",
        "---\n\nDraft: a letter\n\n---",
        '{\n "repo": {"private": true}\n}',
        "+++\n[repo]\nprivate = true\n+++",
    ],
)
def test_the_body_holds_no_marker(read, text):
    assert not withheld(read, text)


@pytest.mark.parametrize(
    ("text", "opts_in"),
    [
        ("---\nshareable: true\n---", True),
        ("---\npublish: yes\n---", True),
        ("---\ndraft: false\n---", False),
        ("---\npublished: true\n---", False),
        ("---\nsharable: true\n---", False),
        ("---\nmeta:\n  publish: true\n---", False),
        ("---\npublish: true\n", False),
        ("publish: true\n", False),
        ('{\n "shareable": true\n}\nWords.', True),
        ('{\n"repo": {\n"shareable": true}\n}\nWords.', False),
        ('{\n "text": "a\\nshareable: true"\n}\nWords.', False),
        ('{\n "shareable": false, "shareable": true\n}\nWords.', False),
    ],
)
def test_only_an_exact_marker_opts_in(read, text, opts_in):
    assert (not withheld(read, text, default="private")) is opts_in


PIECES = "a 1 : - [ ] { } , ' \" # | > & * ! ? % title: date: tags: links: é publish true".split()
LINES = st.lists(st.sampled_from([*PIECES, " ", "  ", "\t", "\n", "\n"]), max_size=30).map("".join)


@given(LINES, st.sampled_from([head for head in CLEAR if head[0] not in "-{"]), LINES)
def test_nothing_around_a_marker_hides_it(above, marker, below):
    text = f"---\nx {above.replace('---', '')}\n{marker}\n{below}\n---\n"
    assert read_marking(list(head_blocks(text))).shareable is False


@given(LINES, st.sampled_from(["---", "+++"]))
def test_any_frontmatter_can_be_read(head, fence):
    text = f"{fence}\n{head}\n{fence}\n\nBody"
    frontmatter = read_frontmatter(list(head_blocks(text)), "a.md")
    _, problems = normalise(frontmatter.fields, "a.md")
    assert text[frontmatter.body_start :].endswith("Body")
    assert all(1 <= p.line <= text.count("\n") for p in (*frontmatter.problems, *problems))
