import pytest

from mkdocs_knowledge.text.encoding import UneditableError
from mkdocs_knowledge.vault.frontmatter.editing import head_scalars, mark, set_key


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Text", '---\nk: ["a", "b"]\n---\nText'),
        ("---\n---\n", '---\nk: ["a", "b"]\n---\n'),
        ("---\nA rule.\n---\n", '---\nk: ["a", "b"]\n---\n---\nA rule.\n---\n'),
        ("---\nz: 1 # c\n---", '---\nz: 1 # c\nk: ["a", "b"]\n---'),
        ("---\nk:\nz: 1\n---", '---\nk: ["a", "b"]\nz: 1\n---'),
        ("---\nK: a # c\n---", '---\nK: ["a", "b"] # c\n---'),
        ("---\nk: [ a ] # c\n---", '---\nk: [ a, "b" ] # c\n---'),
        ("---\nk:\n- a # c\nz: 1\n---", '---\nk:\n- a # c\n- "b"\nz: 1\n---'),
        ("---\nk:\n  - x\nz: 1\n---", '---\nk: ["a", "b"]\nz: 1\n---'),
        ("---\nk: |\n  x\nz: 1\n---", '---\nk: ["a", "b"]\nz: 1\n---'),
        ("---\nz: 'open\nk: x\n---", '---\nz: \'open\nk: ["a", "b"]\n---'),
        ("+++\nz = 1\n[t]\ny = 2\n+++", '+++\nk = ["a", "b"]\nz = 1\n[t]\ny = 2\n+++'),
        ("+++\nk = [\n'x',\n] # c\n+++", '+++\nk = ["a", "b"] # c\n+++'),
        ("+++\r\nz = 1\nk = 'x'\r\n+++", '+++\r\nz = 1\nk = ["a", "b"]\r\n+++'),
        ("---\nk:\n- a\n- b # c\n- d\nz: 1\n---", "---\nk:\n- a\n- b\nz: 1\n---"),
        ("---\n{z: 1}\n---", '---\n{z: 1, "k": ["a", "b"]}\n---'),
        ('{\n  "z": 1\n}\nText', '{\n  "z": 1,\n  "k": ["a", "b"]\n}\nText'),
        ('{\n\t"k": null, "z": 1\n}\nText', '{\n\t"k": ["a", "b"], "z": 1\n}\nText'),
    ],
)
def test_one_key_changes_in_place(before, after):
    assert set_key(before.encode(), "k", ["a", "b"]).decode() == after


def test_an_edit_that_would_change_another_key_is_refused():
    with pytest.raises(UneditableError):
        set_key(b"---\nk: &shared x\nz: *shared\n---", "k", "y")


def test_each_string_of_toml_is_found_where_it_is_typed():
    text = (
        "+++\n# 'a'\n'a' = 'a' # \"a\"\nb = [ \"\\u0061\", {c = '''x\ny'''} ]\nd.e = 'f'\n"
        "[t]\nu = 'v'\n[[links]]\ntarget = 'w'\n[t.z]\nu = 'q'\n+++\n"
    )
    scalars, _ = head_scalars(text)
    assert {(s.keys, s.value, text[s.start : s.start + len(s.typed)]) for s in scalars} == {
        (("a",), "a", "'a'"),
        (("b", "-"), "a", '"\\u0061"'),
        (("b", "-", "c"), "x\ny", "'''x\ny'''"),
        (("d", "e"), "f", "'f'"),
        (("t", "u"), "v", "'v'"),
        (("t", "z", "u"), "q", "'q'"),
        (("links", "-", "target"), "w", "'w'"),
    }
    assert scalars[0].start == text.index("= 'a'") + 2


@pytest.mark.parametrize("shareable", [True, False])
def test_json_frontmatter_takes_a_marker(shareable):
    marked = mark(b'{\n  "title": "A"\n}\nText', shareable=shareable).decode()
    assert marked == f'{{\n  "title": "A",\n  "shareable": {str(shareable).lower()}\n}}\nText'
