"""Checks each name, title, number and date of a text against a person's facts."""

import re
from collections.abc import Iterator, Sequence

from mkdocs_knowledge.career.facts import Fact
from mkdocs_knowledge.career.language.names import JOB
from mkdocs_knowledge.career.language.periods import PERIOD, readings
from mkdocs_knowledge.career.language.quoting import QuotableText
from mkdocs_knowledge.problems import UsageError

_CAPITALISED = r"(?:[a-z]?[A-ZÀ-ÖØ-Þ][\w+#]*(?:[.&]\w+)*)"
_NAME = re.compile(rf"(?<!\w){_CAPITALISED}(?:(?: of | & |[ -]){_CAPITALISED})*")
_SENTENCE_START = re.compile(r"(?:^|[.!?:\n])[\s\"“„*#-]*\Z")
_OPENERS = frozenset(
    "a after along also an and as at before both but by during earlier for from he her here his i "
    "in it its join let meet my now on our over please she since that the their there these they "
    "this through today together until we welcome what when while with".split()
)
_SPELT = "two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
_SPELT += "sixteen seventeen eighteen nineteen twenty"
_VALUES = {word: str(value) for value, word in enumerate(_SPELT.split(), 2)}
_VAGUE = r"(?:thir|for|fif|six|seven|eigh|nine)ty|(?:dozen|hundred|thousand|[mb]illion|decade)s?"
_AMOUNT = re.compile(
    rf"(?i)(?<![\w.,])(?P<currency>[$€£]?)(?P<value>\d+(?:[.,]\d+)*|(?:{'|'.join(_VALUES)}|{_VAGUE})\b)"
    r"\+?(?:[ -]?(?P<unit>%|(?:percent|year|month|[mb]illion|[kmbx])(?=s?\b)))?"
)
_UNITS = {"percent": "%", "million": "m", "billion": "b"}


def unsupported(text: str, facts: Sequence[Fact], quotable: Sequence[str] = ()) -> list[str]:
    """Return what the facts do not bear out. The text may also quote from `quotable`."""
    parts = [*quotable, *(part for fact in facts for part in fact.parts)]
    aliases = [alias for fact in facts for skill in fact.skills for alias in skill.aliases]
    undated = PERIOD.sub(";", text)
    found = [
        *_names(undated, QuotableText([*parts, *aliases])),
        *_amounts(undated, "\n".join(PERIOD.sub(";", part) for part in parts)),
        *_dates(text, "\n".join(parts)),
    ]
    return list(dict.fromkeys(found))


def refuse_unsupported(text: str, facts: Sequence[Fact], place: str, *quotable: str) -> None:
    """Raise UsageError if a text says what the facts do not."""
    if found := unsupported(text, facts, quotable):
        listed = ", ".join(f"“{each}”" for each in found)
        raise UsageError(
            f"{place}: the graph does not have {listed}. Reword it, or record the fact."
        )


def _names(text: str, source: QuotableText) -> Iterator[str]:
    """Yield the runs of capitalised words, and the names of jobs, that the source lacks."""
    for found in _NAME.finditer(text):
        name = found[0]
        first, _, others = name.partition(" ")
        is_first = _SENTENCE_START.search(text, max(found.start() - 10, 0), found.start())
        is_verb = first.endswith("ed") or (first.endswith("s") and first[:-1] in source)
        is_ordinary = is_verb or first.lower() in (*_OPENERS, *_VALUES) or first.endswith("ly")
        if first == "I" or (is_first and is_ordinary):
            name = others
        if name and name not in source:
            yield name
    jobs = (found[0] for found in JOB.finditer(text) if found[0].islower())
    yield from (job for job in jobs if job not in source and job not in ("lead", "head"))


def _amounts(text: str, source: str) -> Iterator[str]:
    """Yield the numbers that the source lacks. With a unit, it must have them with that unit."""
    known = {_amount(found) for found in _AMOUNT.finditer(source)}
    return (found[0] for found in _AMOUNT.finditer(text) if _amount(found) not in known)


def _amount(found: re.Match[str]) -> tuple[str, str, str]:
    value, unit = found["value"].lower(), (found["unit"] or "").lower()
    number = _VALUES.get(value) or re.sub(r",(?=\d{3}\b)", "", value)
    return found["currency"], number, _UNITS.get(unit, unit)


def _dates(text: str, source: str) -> Iterator[str]:
    known = {day for found in PERIOD.finditer(source) for each in readings(found) for day in each}
    for found in PERIOD.finditer(text):
        if not any(
            all(any(k.startswith(day) for k in known) for day in p) for p in readings(found)
        ):
            yield found[0]
