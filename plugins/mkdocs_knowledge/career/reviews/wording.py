"""A review as lines for a person to read."""

from collections.abc import Iterator, Sequence

from mkdocs_knowledge.career.reviews.ranking import Standing
from mkdocs_knowledge.career.reviews.review import NextInterview, Review


def review_lines(review: Review, limit: int | None) -> Iterator[str]:
    sections = {
        "Profiles": [_profile(each) for each in review.profiles],
        "Mistakes": list(map(str, review.problems)),
        "Thin or stale": [_standing(each) for each in review.ranking],
        "Notices": review.notices,
        "Missing relations (add one with --accept ID)": [
            f"{each.id}  ({each.reason})" for each in review.suggestions
        ],
        "Next interview": [_interview(each) for each in review.interviews],
    }
    filled = [(heading, lines) for heading, lines in sections.items() if lines]
    for number, (heading, lines) in enumerate(filled):
        if number:
            yield ""
        yield heading
        yield from (f"  {line}" for line in _cut(lines, limit))


def _cut(lines: Sequence[str], limit: int | None) -> Sequence[str]:
    if limit is None or len(lines) <= limit:
        return lines
    return [*lines[:limit], f"… and {len(lines) - limit:,} more, which --all lists"]


def _profile(standing: Standing) -> str:
    missing = f", lacks {', '.join(standing.missing)}" if standing.missing else ""
    return f"{standing.completeness:4.0%}  {standing.id}{missing}"


def _standing(standing: Standing) -> str:
    faults = []
    if standing.stale:
        faults.append("undated" if standing.age is None else f"{standing.age:,} days old")
    if standing.missing:
        faults.append(f"lacks {', '.join(standing.missing)}")
    return f"{standing.completeness:4.0%}  {standing.path}: {'; '.join(faults)}"


def _interview(interview: NextInterview) -> str:
    command = f"knowledge career interview {interview.person} --topic {interview.topic}"
    return f"{command}  (incomplete)" if interview.unfinished else command
