import pytest

from mkdocs_knowledge.text.similarity import within_edits, within_one_edit


@pytest.mark.parametrize(
    ("typed", "edits"),
    [("serch", 1), ("searchh", 1), ("zearch", 1), ("saerch", 1), ("esarhc", 2), ("srch", 2)],
)
def test_edits_are_counted(typed, edits):
    assert within_edits(typed, ["search"], edits) == ["search"]
    assert within_edits(typed, ["search"], edits - 1) == []
    assert within_one_edit(typed, "search") == (edits == 1)


def test_swapped_letters_are_not_edited_again_as_in_the_browser():
    assert within_edits("ca", ["abc"], 2) == []
