"""How the local enrichment finds tasks and names."""

from datetime import date

import pytest

from mkdocs_knowledge.ingest.enrichment.enricher import KnownNames, NamedEntity, NameIndex, words_of
from mkdocs_knowledge.ingest.enrichment.local import LocalProvider
from mkdocs_knowledge.ingest.enrichment.models import EnrichmentInput


def analysed(text):
    return LocalProvider(KnownNames([]))(EnrichmentInput("Note", text, date(2026, 3, 2)))


@pytest.mark.parametrize(
    ("text", "tasks"),
    [
        ("We need to share sessions. Please call Dr. Reed by Friday. Ada will do it.", []),
        ("## Next steps\n\n- Read the guide\n\nAction: Deny", []),
        ("## Action items\n\n- None\n\n## Other\n\n- Fees", []),
        ("## Action Items\n\n- Sweep\n- [x] Mop\n\nTODO: Dust", ["Sweep", "Dust"]),
        ("Present: Ada\n\nAction: Mop\n\n## Next steps\n\n1. Sweep", ["Mop", "Sweep"]),
    ],
)
def test_a_task_is_only_what_is_marked_as_one(text, tasks):
    assert [action.description for action in analysed(text).action_items] == tasks


@pytest.mark.parametrize(
    ("words", "day"),
    [
        ("bis 4.1.", "2027-01-04"),
        ("bis zum 3. März", "2026-03-03"),
        ("by June 5th", "2026-06-05"),
        ("bis Montag", "2026-03-09"),
        ("by tomorrow", "2026-03-03"),
        ("by 03/04/2026", None),
        ("the minutes of 2026-02-01", None),
    ],
)
def test_deadlines(words, day):
    assert analysed(f"TODO: Send {words}").action_items[0].deadline == day


@pytest.mark.parametrize(
    "text",
    [
        "## Present\n\n* Łukasz O'Neil @luk (chair)\n* Eva van Dam - Sales\n\n## Plan\n\n* Fees",
        "**Attendees:** Łukasz O'Neil (Sales, EU) and Eva van Dam, the usual guests",
        "Teilnehmer:\n\nŁukasz O'Neil; Eva van Dam\n\nDr. Who spoke of Project Calendar.",
    ],
)
def test_people_come_from_the_list_of_attendees(text):
    found = analysed(text)
    assert [person.name for person in found.people] == ["Łukasz O'Neil", "Eva van Dam"]
    assert not found.projects


def test_the_longest_name_is_found_however_its_words_are_joined():
    index = NameIndex((name, NamedEntity(name)) for name in ("ada", "ada_reed", "C", "C++"))
    found = index.find(words_of("Ada Reed writes C++"))
    assert [entity.name for entity, _ in found] == ["ada_reed", "C++"]
