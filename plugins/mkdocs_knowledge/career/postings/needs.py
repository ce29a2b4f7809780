"""What one requirement asks for: skills, years, languages and degrees, joined by and and or.

Every word that is neither known nor a filler becomes a need of its own. So what is not understood
keeps a requirement from being met, and is never passed over.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from mkdocs_knowledge.career.language.lexicon import Lexicon, with_broader
from mkdocs_knowledge.career.language.pieces import ANY_DEGREE, ITEMS, Kind, Piece, pieces_of
from mkdocs_knowledge.career.language.words import Key

_OPTIONAL_PREFIX = re.compile(r"\(\w+-\)")  # "(Wirtschafts-)Informatik"
_QUALIFIERS = {
    Kind.YEARS: "years",
    Kind.LEVEL: "level",
    Kind.DEGREE: "degree",
    Kind.CERTIFICATE: "certified",
}


class Need(NamedTuple):
    kind: Kind
    """`YEARS`, `DEGREE` and `CERTIFICATE` if they are asked for with no subject."""
    text: str
    key: Key = ()
    years: int = 0
    level: int = 0
    degree: int = 0
    certified: int = 0


Choice = tuple[Need, ...]
"""Any one of them will do."""


def needs_of(text: str, lexicon: Lexicon) -> list[Choice]:
    """All of the choices must be met."""
    clauses = _clauses(pieces_of(_OPTIONAL_PREFIX.sub("", text), lexicon))
    return list(dict.fromkeys(c for each in clauses for c in _choices(_qualified(each))))


def _clauses(pieces: list[Piece]) -> list[list[Piece]]:
    """No years of SQL are asked for in "5 years of Go and experience with SQL"."""
    clauses: list[list[Piece]] = [[]]
    depth = 0
    for at, piece in enumerate(pieces):
        depth += (piece.kind is Kind.OPEN) - (piece.kind is Kind.CLOSE)
        if piece.kind is Kind.END or (depth <= 0 and _opens_clause(clauses[-1], pieces, at)):
            clauses.append([])
        else:
            clauses[-1].append(piece)
    return clauses


def _opens_clause(clause: list[Piece], pieces: list[Piece], at: int) -> bool:
    if pieces[at].kind not in (Kind.AND, Kind.COMMA) or not clause:
        return False
    following = [piece.kind for piece in pieces[at + 1 :] if piece.kind is not Kind.FILLER]
    if not following or following[0] is Kind.OR:
        return False
    if pieces[at].kind is Kind.COMMA and not {*ITEMS, Kind.DEGREE} & set(following):
        return False  # "Python, at least three years"
    if clause[-1].kind is Kind.DEGREE and following[0] is not Kind.DEGREE:
        return True
    return following[0] in (*_QUALIFIERS, Kind.EXPERIENCE)


def _qualified(clause: list[Piece]) -> list[Piece | Need]:
    """A qualifier holds for what follows it or, if nothing does, for what precedes it."""
    result: list[Piece | Need] = []
    ahead = Need(Kind.PHRASE, "")
    for at, piece in enumerate(clause):
        if piece.kind in ITEMS:
            result.append(ahead._replace(kind=piece.kind, text=piece.text, key=piece.key))
        elif piece.kind not in _QUALIFIERS:
            result.append(piece)
        elif _looks_ahead(clause, at):
            ahead = _ahead(ahead, piece, is_first=not _is_second_of_two(clause, at))
        else:
            _qualify_earlier(result, piece)
    return result


def _looks_ahead(clause: list[Piece], at: int) -> bool:
    has_subject = any(piece.kind in ITEMS for piece in clause[:at]) and not _after_or(clause, at)
    if has_subject and clause[at].kind is Kind.CERTIFICATE:
        return False
    for piece in clause[at + 1 :]:
        if piece.kind in ITEMS:
            return True
        if piece.kind is Kind.CLOSE and clause[at].kind is Kind.DEGREE:
            continue  # "A degree (MSc) in Physics"
        if has_subject and piece.kind in (Kind.AND, Kind.OR, Kind.COMMA, Kind.CLOSE):
            return False
        if piece.kind is Kind.YEARS and clause[at].kind is Kind.DEGREE:
            return False
    return False


def _after_or(clause: list[Piece], at: int) -> bool:
    before = [piece.kind for piece in clause[:at] if piece.kind is not Kind.FILLER]
    return before[-1:] == [Kind.OR]


def _is_second_of_two(clause: list[Piece], at: int) -> bool:
    """As in "Bachelor's or Master's"."""
    earlier = [piece.kind for piece in clause[:at] if piece.kind in (*ITEMS, clause[at].kind)]
    return earlier[-1:] == [clause[at].kind]


def _ahead(ahead: Need, piece: Piece, *, is_first: bool) -> Need:
    if piece.kind is Kind.DEGREE and not is_first:
        named = [rank for rank in (ahead.degree, piece.value) if rank > ANY_DEGREE]
        return ahead._replace(degree=min(named, default=ANY_DEGREE))
    if piece.kind is Kind.YEARS:
        ahead = ahead._replace(degree=0)
    if piece.kind is Kind.LEVEL and is_first:
        ahead = ahead._replace(level=0)
    return _with(ahead, piece)


def _qualify_earlier(result: list[Piece | Need], piece: Piece) -> None:
    earlier = [(at, each) for at, each in enumerate(result) if isinstance(each, Need)]
    joins = [each.kind for each in result if each.kind is not Kind.FILLER]
    if not earlier or joins[-1] is Kind.OR:
        if piece.kind is not Kind.LEVEL:
            result.append(_with(Need(piece.kind, piece.text), piece))
        return
    for at, need in reversed(earlier):
        if at != earlier[-1][0] and getattr(need, _QUALIFIERS[piece.kind]):
            break  # It has its own, as in "German (C1), English (B2)".
        result[at] = _with(need, piece)


def _with(need: Need, piece: Piece) -> Need:
    name = _QUALIFIERS[piece.kind]
    return need._replace(**{name: max(getattr(need, name), piece.value)})


def _choices(clause: list[Piece | Need]) -> Iterator[Choice]:
    needs = [each for each in clause if isinstance(each, Need)]
    gaps = _gaps(clause)
    joined = _alternatives(needs, gaps)
    choice: list[Need] = []
    for at, need in enumerate(needs):
        if choice and not joined[at]:
            yield tuple(choice)
            choice = []
        if not _only_introduces(need, gaps[at + 1], is_choice=any(joined[at + 2 : at + 3])):
            choice.append(need)
    if choice:
        yield tuple(choice)


def _gaps(clause: list[Piece | Need]) -> list[list[Piece]]:
    """What stands before each need, and after the last."""
    gaps: list[list[Piece]] = [[]]
    for each in clause:
        if isinstance(each, Need):
            gaps.append([])
        else:
            gaps[-1].append(each)
    return gaps


def _alternatives(needs: list[Need], gaps: list[list[Piece]]) -> list[bool]:
    """For each need, whether it may replace the one before it."""
    joined, among_examples = [False] * len(needs), False
    for at, gap in enumerate(gaps):
        kinds = [piece.kind for piece in gap]
        is_open_end = Kind.ALIKE in kinds  # "A, B or similar"
        if Kind.OR in kinds and (is_open_end or at < len(needs)):
            _join_list(joined, gaps, at - 1)
        if 0 < at < len(needs):
            joined[at] = (
                (Kind.OR in kinds and not is_open_end)
                or (among_examples and kinds == [Kind.COMMA])
                or _are_of_one_kind(needs[at - 1], needs[at], kinds)
            )
        among_examples = Kind.EXAMPLE in kinds or (among_examples and kinds == [Kind.COMMA])
    return joined


def _join_list(joined: list[bool], gaps: list[list[Piece]], last: int) -> None:
    """The commas of "A, B or C" mean or."""
    while last > 0 and [piece.kind for piece in gaps[last]] == [Kind.COMMA]:
        joined[last], last = True, last - 1


def _are_of_one_kind(first: Need, second: Need, between: list[Kind]) -> bool:
    """`AWS/GCP` is a choice, and so is "a cloud such as AWS". `HTML/CSS` is not."""
    if between == [Kind.SLASH]:
        shared = with_broader([first.key]) & with_broader([second.key])
        return bool(shared - {("programming", "language")}) or bool(first.degree)
    return Kind.EXAMPLE in between and first.key in with_broader([second.key])


def _only_introduces(need: Need, gap: list[Piece], *, is_choice: bool) -> bool:
    """As "BI tools" do in "BI tools such as Tableau", and in "BI tools (Tableau or Looker)"."""
    kinds = {piece.kind for piece in gap}
    has_examples = Kind.EXAMPLE in kinds or (Kind.OPEN in kinds and is_choice)
    is_adjacent = kinds <= {Kind.EXAMPLE, Kind.OPEN, Kind.COMMA, Kind.COLLECTIVE}
    return need.kind is Kind.PHRASE and has_examples and is_adjacent
