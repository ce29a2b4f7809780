"""How the local enrichment splits text and finds names."""

from datetime import date

import pytest

from mkdocs_knowledge.ingest.enrichment.action_items import find_actions
from mkdocs_knowledge.ingest.enrichment.enricher import NamedEntity, NameIndex, words_of


@pytest.mark.parametrize(
    ("line", "description", "deadline"),
    [
        ("Danke. Bitte bis 3. März zahlen. Gruß", "Bitte bis 3. März zahlen", "2026-03-03"),
        ("Hi. Please call Dr. Reed by Friday.", "Please call Dr. Reed by Friday", "2026-03-06"),
    ],
)
def test_a_request_is_one_whole_sentence(line, description, deadline):
    (action,) = find_actions([line], date(2026, 3, 2), lambda _: None)
    assert (action.description, action.deadline) == (description, deadline)


def test_the_longest_name_is_found_however_its_words_are_joined():
    index = NameIndex((name, NamedEntity(name)) for name in ("ada", "ada_reed", "C", "C++"))
    found = index.find(words_of("Ada Reed writes C++"))
    assert [entity.name for entity, _ in found] == ["ada_reed", "C++"]
