"""A person's or a project's page lists the notes that name it, by category and date."""

import pytest

from sites import text_of


def note(category, created, naming="people: [Ada]", text=""):
    return f"---\ncategory: {category}\ncreated: {created}\n{naming}\n---\n{text}"


def outline(site, url):
    return [text_of(e) for e in site.article(url).select(".knowledge-backlinks :is(h2, a, time)")]


def test_notes_are_grouped_by_category_with_the_newest_first(build):
    site = build(
        {
            "Ada.md": "A colleague.",
            "A kickoff.md": note("Meeting", "2024-01-05", "people: [Ada]\nupdated: 2025-01-01"),
            "Review.md": note("meeting", "2024-03-01"),
            "Use tabs.md": note("Decision", "2023-07-08", "", "As [[Ada]] wished."),
            "Loose.md": "Ask [[Ada]].",
            "Secret.md": note("Appraisal", "2024-06-01", "people: [Ada]\nprivate: true"),
        }
    )
    assert outline(site, "Ada/") == [
        "Named in",
        *("Decision", "Use tabs", "Jul 8, 2023"),
        *("Meeting", "Review", "Mar 1, 2024", "A kickoff", "Jan 5, 2024"),
        "Loose",
    ]


@pytest.mark.parametrize(("head", "heading"), [("type: Project", "Named in"), ("", "Linked from")])
def test_a_note_can_say_that_it_is_a_project(build, head, heading):
    site = build({"Moon.md": f"---\n{head}\n---\n", "Plan.md": "To the [[Moon]]."})
    assert outline(site, "Moon/") == [heading, "Plan"]


@pytest.mark.parametrize(
    ("head", "tier"),
    [
        ("generated: {by: agent/1}", ["Not verified"]),
        ("verified: {by: 'process:nightly'}", ["Confirmed by a machine"]),
        ("verified: [{by: agent/1}, {by: 'human:ada'}]", ["Reviewed by a person"]),
        ("status: draft", []),
    ],
)
def test_trust_follows_from_who_verified_a_note(build, head, tier):
    article = build({"A.md": f"---\n{head}\n---\n"}).article("A/")
    assert [text_of(badge) for badge in article.select("[data-trust]")] == tier
