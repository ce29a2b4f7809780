"""Parses a requirement into criteria: skills, years, languages and degrees.

Every word that is neither known nor a stop word becomes a criterion of its own. So what is not
understood keeps a requirement from being met, and is never passed over.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_knowledge.career.language.lexicon import Key, SkillLexicon, with_broader
from mkdocs_knowledge.career.language.terms import ANY_DEGREE, ITEMS, Term, TermKind, terms_of

_OPTIONAL_PREFIX = re.compile(r"\(\w+-\)")  # "(Wirtschafts-)Informatik"
_QUALIFIERS = {
    TermKind.YEARS: "years",
    TermKind.LEVEL: "level",
    TermKind.DEGREE: "degree",
    TermKind.CERTIFICATE: "certified",
}


class Criterion(NamedTuple):
    """One thing that a requirement asks for, with its qualifiers."""

    kind: TermKind
    """`YEARS`, `DEGREE` and `CERTIFICATE` if they are asked for with no subject."""
    text: str
    key: Key = ()
    years: int = 0
    level: int = 0
    degree: int = 0
    certified: int = 0


Alternatives = tuple[Criterion, ...]
"""Criteria of which any one is enough."""


def criteria_of(text: str, lexicon: SkillLexicon) -> list[Alternatives]:
    """Return the groups of alternatives in a requirement. Every group must be met."""
    clauses = _clauses(terms_of(_OPTIONAL_PREFIX.sub("", text), lexicon))
    return list(dict.fromkeys(c for each in clauses for c in _choices(_qualified(each))))


def _clauses(terms: list[Term]) -> list[list[Term]]:
    """Split terms into clauses, so that "5 years of Go and experience with SQL" has two."""
    clauses: list[list[Term]] = [[]]
    depth = 0
    for at, term in enumerate(terms):
        depth += (term.kind is TermKind.OPEN) - (term.kind is TermKind.CLOSE)
        if term.kind is TermKind.END or (depth <= 0 and _opens_clause(clauses[-1], terms, at)):
            clauses.append([])
        else:
            clauses[-1].append(term)
    return clauses


def _opens_clause(clause: list[Term], terms: list[Term], at: int) -> bool:
    if terms[at].kind not in (TermKind.AND, TermKind.COMMA) or not clause:
        return False
    following = [term.kind for term in terms[at + 1 :] if term.kind is not TermKind.STOP_WORD]
    if not following or following[0] is TermKind.OR:
        return False
    if terms[at].kind is TermKind.COMMA and not {*ITEMS, TermKind.DEGREE} & set(following):
        return False  # "Python, at least three years"
    if clause[-1].kind is TermKind.DEGREE and following[0] is not TermKind.DEGREE:
        return True
    return following[0] in (*_QUALIFIERS, TermKind.EXPERIENCE)


def _qualified(clause: list[Term]) -> list[Term | Criterion]:
    """Apply each qualifier to what follows it or, if nothing does, to what precedes it."""
    result: list[Term | Criterion] = []
    ahead = Criterion(TermKind.PHRASE, "")
    for at, term in enumerate(clause):
        if term.kind in ITEMS:
            result.append(ahead._replace(kind=term.kind, text=term.text, key=term.key))
        elif term.kind not in _QUALIFIERS:
            result.append(term)
        elif _looks_ahead(clause, at):
            ahead = _ahead(ahead, term, is_first=not _is_second_of_two(clause, at))
        else:
            _qualify_earlier(result, term)
    return result


def _looks_ahead(clause: list[Term], at: int) -> bool:
    has_subject = any(term.kind in ITEMS for term in clause[:at]) and not _after_or(clause, at)
    if has_subject and clause[at].kind is TermKind.CERTIFICATE:
        return False
    for term in clause[at + 1 :]:
        if term.kind in ITEMS:
            return True
        if term.kind is TermKind.CLOSE and clause[at].kind is TermKind.DEGREE:
            continue  # "A degree (MSc) in Physics"
        if has_subject and term.kind in (TermKind.AND, TermKind.OR, TermKind.COMMA, TermKind.CLOSE):
            return False
        if term.kind is TermKind.YEARS and clause[at].kind is TermKind.DEGREE:
            return False
    return False


def _after_or(clause: list[Term], at: int) -> bool:
    before = [term.kind for term in clause[:at] if term.kind is not TermKind.STOP_WORD]
    return before[-1:] == [TermKind.OR]


def _is_second_of_two(clause: list[Term], at: int) -> bool:
    """Whether a qualifier follows another of its kind, as in "Bachelor's or Master's"."""
    earlier = [term.kind for term in clause[:at] if term.kind in (*ITEMS, clause[at].kind)]
    return earlier[-1:] == [clause[at].kind]


def _ahead(ahead: Criterion, term: Term, *, is_first: bool) -> Criterion:
    if term.kind is TermKind.DEGREE and not is_first:
        named = [rank for rank in (ahead.degree, term.value) if rank > ANY_DEGREE]
        return ahead._replace(degree=min(named, default=ANY_DEGREE))
    if term.kind is TermKind.YEARS:
        ahead = ahead._replace(degree=0)
    if term.kind is TermKind.LEVEL and is_first:
        ahead = ahead._replace(level=0)
    return _with(ahead, term)


def _qualify_earlier(result: list[Term | Criterion], term: Term) -> None:
    earlier = [(at, each) for at, each in enumerate(result) if isinstance(each, Criterion)]
    joins = [each.kind for each in result if each.kind is not TermKind.STOP_WORD]
    if not earlier or joins[-1] is TermKind.OR:
        if term.kind is not TermKind.LEVEL:
            result.append(_with(Criterion(term.kind, term.text), term))
        return
    for at, criterion in reversed(earlier):
        if at != earlier[-1][0] and getattr(criterion, _QUALIFIERS[term.kind]):
            break  # It has its own, as in "German (C1), English (B2)".
        result[at] = _with(criterion, term)


def _with(criterion: Criterion, term: Term) -> Criterion:
    name = _QUALIFIERS[term.kind]
    return criterion._replace(**{name: max(getattr(criterion, name), term.value)})


def _choices(clause: list[Term | Criterion]) -> Iterator[Alternatives]:
    criteria = [each for each in clause if isinstance(each, Criterion)]
    gaps = _gaps(clause)
    joined = _alternatives(criteria, gaps)
    choice: list[Criterion] = []
    for at, criterion in enumerate(criteria):
        if choice and not joined[at]:
            yield tuple(choice)
            choice = []
        if not _only_introduces(criterion, gaps[at + 1], is_choice=any(joined[at + 2 : at + 3])):
            choice.append(criterion)
    if choice:
        yield tuple(choice)


def _gaps(clause: list[Term | Criterion]) -> list[list[Term]]:
    """Return the terms before each criterion, and those after the last."""
    gaps: list[list[Term]] = [[]]
    for each in clause:
        if isinstance(each, Criterion):
            gaps.append([])
        else:
            gaps[-1].append(each)
    return gaps


def _alternatives(criteria: list[Criterion], gaps: list[list[Term]]) -> list[bool]:
    """Return for each criterion whether it may replace the one before it."""
    joined, among_examples = [False] * len(criteria), False
    for at, gap in enumerate(gaps):
        kinds = [term.kind for term in gap]
        is_open_end = TermKind.ALIKE in kinds  # "A, B or similar"
        if TermKind.OR in kinds and (is_open_end or at < len(criteria)):
            _join_list(joined, gaps, at - 1)
        if 0 < at < len(criteria):
            joined[at] = (
                (TermKind.OR in kinds and not is_open_end)
                or (among_examples and kinds == [TermKind.COMMA])
                or _are_of_one_kind(criteria[at - 1], criteria[at], kinds)
            )
        among_examples = TermKind.EXAMPLE in kinds or (among_examples and kinds == [TermKind.COMMA])
    return joined


def _join_list(joined: list[bool], gaps: list[list[Term]], last: int) -> None:
    """Mark the items of "A, B or C" as alternatives."""
    while last > 0 and [term.kind for term in gaps[last]] == [TermKind.COMMA]:
        joined[last], last = True, last - 1


def _are_of_one_kind(first: Criterion, second: Criterion, between: list[TermKind]) -> bool:
    """Whether two criteria are alternatives, as in `AWS/GCP` but not in `HTML/CSS`."""
    if between == [TermKind.SLASH]:
        shared = with_broader([first.key]) & with_broader([second.key])
        return bool(shared - {("programming", "language")}) or bool(first.degree)
    return TermKind.EXAMPLE in between and first.key in with_broader([second.key])


def _only_introduces(criterion: Criterion, gap: list[Term], *, is_choice: bool) -> bool:
    """Whether a phrase only introduces examples, as in "BI tools such as Tableau"."""
    kinds = {term.kind for term in gap}
    has_examples = TermKind.EXAMPLE in kinds or (TermKind.OPEN in kinds and is_choice)
    is_adjacent = kinds <= {TermKind.EXAMPLE, TermKind.OPEN, TermKind.COMMA, TermKind.COLLECTIVE}
    return criterion.kind is TermKind.PHRASE and has_examples and is_adjacent
