"""English phrasing for a CV's fragments, and the names of languages."""

import re
from collections.abc import Sequence
from functools import cache

from babel import Locale

LANGUAGES = ("en", "de")
_SHORTEST_NAME = 4
_OTHER_NAMES = {"mandarin": "zh", "farsi": "fa"}

_ROLE_NOUNS = frozenset(
    "accountant administrator adviser advisor advocate analyst architect assistant associate "
    "author coach consultant coordinator designer developer director doctor economist editor "
    "educator engineer entrepreneur executive expert fellow founder head intern journalist lawyer "
    "lead leader lecturer manager master mathematician nurse officer owner physician physicist "
    "planner president professional professor programmer researcher scientist specialist "
    "strategist student teacher technician tester trainee trainer writer".split()
)
_OTHER_ROLES = re.compile(
    r"(?i)\b(?:c[etfoi]o|vp|freelancer)\b|(?:entwickler|leiter|berater|ingenieur|referent"
    r"|mitarbeiter|architekt|student|praktikant|manager|analyst|führer|assistent|bearbeiter"
    r"|techniker|spezialist|administrator|koordinator|informatiker|gründer|dozent|disponent"
    r"|planer)(?:in)?\b|leitung\b|praktikum|kauf(?:mann|frau)"
)
_NUMBERS = "no one two three four five six seven eight nine ten eleven twelve".split()
_SPELT_OUT = re.compile(r"(?:[A-Z]{1,4}|[A-Z]\.?(?:Sc|Eng|Phil|Ed|Res|hD))(?![A-Za-z])|ML(?=Ops)")
_SAID_AS_A_WORD = re.compile(r"(?:NASA|NATO|REST|RUST|LEAD|HEAD|SOC|SEM|LEAN|FULL)\b")
_VOWEL_SOUND = re.compile(
    r"(?i)(?!uni(?![dmn])|u[bkrst][aeiou]|eu|one\b)[aeiouäöüé]|ho(?:n|ur)|8|1[18]\b"
)
_UNIQUE_OFFICE = re.compile(
    r"(?i)(?:(?:deputy|acting|interim|global|managing|executive|senior) )*"
    r"(?:head|chief|director|vice|president|chair\w*|dean|[se]?vp|c[a-z]{1,2}o|the)\b"
    r"|professor of|.*(?:founder|,)"
)
_TAKES_THE = re.compile(
    r"(?:(?:Technical )?University|Ministry|Department|City|(?:\w+ )*Institute) (?:of|for) "
)
_LEGAL_FORM = re.compile(
    r",? (?:GmbH(?: & Co\. KG)?|AG|SE|AB|KG|LLC|plc|(?:Inc|Ltd|e\. ?V|B\.V)\.?)$"
)
_IRREGULAR_PAST = frozenset(
    "became began brought built chose cut drew drove found gave grew held kept led made met "
    "oversaw put ran rebuilt rewrote sold set shrank sped spoke taught took won wrote".split()
)
_ADJECTIVES = frozenset(
    "accomplished advanced based certified dedicated distributed embedded experienced focused "
    "interested motivated qualified seasoned skilled speed".split()
)
_PASSIVE = re.compile(
    r"(?i)(?:awarded|named|elected|appointed|nominated|invited|recogni[sz]ed|involved|tasked"
    r"|promoted (?:to|from|twice)|selected (?:as|for|to)|hired (?:as|to)|featured in|ranked)\b"
)
_PRESENT = frozenset(
    "advises analyses analyzes builds coaches conducts coordinates creates defines delivers "
    "designs develops directs drives has heads helps holds investigates is leads maintains "
    "manages mentors operates oversees owns plans researches runs specialises specializes studies "
    "supervises supports teaches trains turns works writes".split()
)
_ANOTHER_SUBJECT = re.compile(r"\b(?:I|[Mm]y|me|[Ww]e|[Oo]ur|us)\b")


def language_code(name: str) -> str | None:
    """Return the code of a language that is named in English or German."""
    return _codes().get(name.casefold())


def language_name(name: str, language: str) -> str:
    """Translate the name of a language. An unknown name stays as it is."""
    code = None if name.casefold() in _OTHER_NAMES else language_code(name)
    return str(Locale(language).languages[code]) if code else name


@cache
def _codes() -> dict[str, str]:
    return _OTHER_NAMES | {
        name.casefold(): code
        for language in LANGUAGES
        for code, name in Locale(language).languages.items()
        if len(code) == 2 and len(name) >= _SHORTEST_NAME
    }


def is_title(text: str) -> bool:
    """Whether it names a job, in English or in German."""
    return bool(_ROLE_NOUNS & set(re.findall(r"\w+", text.lower())) or _OTHER_ROLES.search(text))


def with_article(noun: str) -> str:
    if _SPELT_OUT.match(noun) and not _SAID_AS_A_WORD.match(noun):
        return f"an {noun}" if noun[0] in "AEFHILMNORSX" else f"a {noun}"
    return f"an {noun}" if _VOWEL_SOUND.match(noun) else f"a {noun}"


def as_office(title: str) -> str:
    """Add an article where a title takes one: "an Engineer", but "Head of Sales"."""
    if not _UNIQUE_OFFICE.match(title):
        return with_article(title)
    return f"{title}," if "," in title else title


def spoken_name(organization: str) -> str:
    """Return an organization's name without its legal form, and with "the" if it takes one."""
    name = _LEGAL_FORM.sub("", organization)
    return f"the {name}" if _TAKES_THE.match(name) else name


def listed(items: Sequence[str]) -> str:
    """Join items with commas and "and". A serial comma is added only to avoid ambiguity."""
    *others, last = items or [""]
    comma = "," if any(" and " in item or "," in item for item in others) else ""
    return f"{', '.join(others)}{comma} and {last}" if others else last


def counted(number: int, noun: str) -> str:
    spelt = _NUMBERS[number] if number < len(_NUMBERS) else number
    return f"{spelt} {noun}" if number == 1 else f"{spelt} {noun}s"


def in_lower_case(name: str) -> str:
    """Lower the case of a field's name, except for acronyms and languages."""
    return re.sub(r"\b[A-Z][a-z]+\b", lambda w: w[0] if language_code(w[0]) else w[0].lower(), name)


def as_sentence(text: str) -> str:
    text = text.replace(",,", ",").rstrip(", ")
    return text if text.rstrip("”").endswith((".", "!", "?")) else f"{text}."


def past_predicate(text: str) -> str | None:
    """Turn "Cut costs" into "cut costs", which can follow a name. None if it is no such clause."""
    first, rest = _opening(text)
    if _ANOTHER_SUBJECT.search(rest) or first in _ADJECTIVES or not rest:
        return None
    if _PASSIVE.match(first + rest):
        return f"was {first}{rest}"
    verb = first.removeprefix("co-")
    if verb.endswith("ly"):
        return first + rest if past_predicate(rest.strip()) else None
    return first + rest if verb.endswith("ed") or verb in _IRREGULAR_PAST else None


def predicate(text: str, *, is_current: bool) -> str | None:
    """Turn a description into a predicate, in the present tense only for current work."""
    first, rest = _opening(text)
    if _ANOTHER_SUBJECT.search(rest):
        return None
    if first in ("responsible", "accountable") or (first + rest).startswith("in charge of"):
        return f"{'is' if is_current else 'was'} {first}{rest}"
    if is_current and f"{first}s" in _PRESENT and text.startswith("I ") and " and " not in rest:
        return f"{first}s{rest}"
    return first + rest if is_current and first in _PRESENT else past_predicate(text)


def as_complement(text: str, names: Sequence[str]) -> str | None:
    """Turn "Data engineer who…" into "a data engineer who…", which can follow "is"."""
    text = re.sub(r"^(?:I am |I['’]m )?(?:[Aa]n? )?", "", text).rstrip(".")
    words = text.split()[:5]
    at = next(
        (at for at, word in enumerate(words) if word.lower().rstrip(",") in _ROLE_NOUNS), None
    )
    if at is None or _ANOTHER_SUBJECT.search(text) or predicate(text, is_current=True):
        return None
    is_title = at > 0 and words[at][0].isupper()
    is_name = words[0] in names or language_code(words[0]) or words[0].endswith("-based")
    if words[0] in ("Head", "Director", "Professor") and words[1:2] == ["of"]:
        return text
    return with_article(text if is_title or is_name else _lowered(text))


def _opening(text: str) -> tuple[str, str]:
    first, space, rest = text.removeprefix("I ").rstrip(". ").partition(" ")
    return _lowered(first), space + rest


def _lowered(text: str) -> str:
    return text[0].lower() + text[1:] if re.match(r"[A-Z][a-z]+(?![A-Za-z])", text) else text
