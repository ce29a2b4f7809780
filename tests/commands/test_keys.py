import pytest

from mkdocs_knowledge.text.encoding import UneditableError
from mkdocs_knowledge.vault.frontmatter.editing import set_key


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
    ],
)
def test_one_key_changes_in_place(before, after):
    assert set_key(before.encode(), "k", ["a", "b"]).decode() == after


def test_an_edit_that_would_change_another_key_is_refused():
    with pytest.raises(UneditableError):
        set_key(b"---\nk: &shared x\nz: *shared\n---", "k", "y")
