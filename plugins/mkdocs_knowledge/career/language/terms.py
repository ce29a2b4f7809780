"""Splits a requirement into terms: what it names, what qualifies that, and what joins it."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from mkdocs_knowledge.career.language.grammar import language_code
from mkdocs_knowledge.career.language.lexicon import (
    Key,
    SkillLexicon,
    WordToken,
    vocabulary,
    words_of,
)


class TermKind(Enum):
    SKILL = auto()
    PHRASE = auto()
    """Words that the lexicon does not know."""
    LANGUAGE = auto()
    YEARS = auto()
    LEVEL = auto()
    DEGREE = auto()
    CERTIFICATE = auto()
    EXPERIENCE = auto()
    EXAMPLE = auto()
    ONE = auto()
    """As in "at least one cloud (AWS, GCP)"."""
    ALIKE = auto()
    COLLECTIVE = auto()
    STOP_WORD = auto()
    AND = auto()
    OR = auto()
    COMMA = auto()
    SLASH = auto()
    OPEN = auto()
    CLOSE = auto()
    END = auto()


ITEMS = (TermKind.SKILL, TermKind.PHRASE, TermKind.LANGUAGE)
# One scale serves skills and languages: from A1 to C2, and then a native speaker.
BASIC, WORKING, GOOD, STRONG, EXPERT, NATIVE = 1, 3, 4, 5, 6, 7
ANY_DEGREE, BACHELOR, MASTER, DOCTOR = 1, 2, 3, 4

_NUMBERS = {
    word: value
    for names in (
        "one two three four five six seven eight nine ten eleven twelve",
        "ein zwei drei vier fünf sechs sieben acht neun zehn elf zwölf",
    )
    for value, word in enumerate(names.split(), 1)
} | {"a": 1, "several": 2, "multiple": 2, "mehr": 2, "mehrere": 2, "many": 5, "lang": 5}
_NUMBER = rf"\d\d?|{'|'.join(_NUMBERS)}"
_YEARS = re.compile(
    rf"(?i)(?:at least |mindestens )?({_NUMBER})(?: \(\d+\))?"
    rf"(?: ?(?:[-–]|to|bis) ?(?:{_NUMBER}))?(?: ?\+| or more| plus)?"
    r"[ -]?(?:years?|yrs?|jahre?n?|jährige\w?)\b"
)
_MEDIUM = "(?:written|spoken|verbal|oral)"
_LEVEL, _DEGREE, _EXAMPLE = TermKind.LEVEL, TermKind.DEGREE, TermKind.EXAMPLE
_ALIKE, _EXPERIENCE = TermKind.ALIKE, TermKind.EXPERIENCE
# The first that fits wins.
_KEYWORDS = [
    (_LEVEL, STRONG, r"very good|sehr gute?[nmrs]?|business[ -]fluent|full professional"),
    (_LEVEL, EXPERT, r"c2|near[ -]native|expert(?:[ -]level)?|experten\w*|mastery"),
    (_LEVEL, NATIVE, r"native|mother tongue|bilingual|muttersprach\w*"),
    (_LEVEL, STRONG, r"c1|fluen(?:t|tly|cy)|flie(?:ß|ss)end\w*|verhandlungssicher\w*|strong"),
    (_LEVEL, STRONG, r"advanced|deep|in-depth|excellent|extensive|outstanding|exceptional"),
    (_LEVEL, STRONG, r"(?:fundiert|tief|vertieft|tiefgehend|ausgeprägt|umfassend)e?[nmrs]?"),
    (_LEVEL, STRONG, r"(?:exzellent|hervorragend|ausgezeichnet|umfangreich)e?[nmrs]?"),
    (_LEVEL, GOOD, r"b2|good|solid|sound|proficien(?:t|cy)|gute?[nmrs]?|sichere?[nmrs]?"),
    (_LEVEL, WORKING, r"b1|conversational|intermediate"),
    (_LEVEL, BASIC + 1, r"a2"),
    (_LEVEL, BASIC, r"a1|basics?|beginner|elementary|grund(?:legende)?|erste"),
    (_DEGREE, DOCTOR, r"ph\.? ?d|doctor(?:ate|al)?|promotion|dr(?=\.)"),
    (_DEGREE, MASTER, r"master(?:abschluss|s)?|m\.? ?(?:sc|eng)|m\.[as]|mba|diplom|dipl"),
    (_DEGREE, BACHELOR, r"bachelor(?:abschluss|s)?|b\.? ?(?:sc|eng)|b\.[as]|bs"),
    (_DEGREE, ANY_DEGREE, r"degree|studium|(?:hochschul|studien)abschluss"),
    (TermKind.CERTIFICATE, 1, r"certif(?:ied|icat\w+)|zertifi\w+"),
    (_EXAMPLE, 0, r"such as|e\. ?g|z\. ?b|for (?:example|instance)|like|wie|beispielsweise"),
    (_EXAMPLE, 0, r"bspw|zum beispiel|(?:(?:at least )?one (?:or more )?|any )of(?: the)?"),
    (_EXAMPLE, 0, r"(?:ideally|preferably|idealerweise|vorzugsweise)(?! (?:with|in|im|mit)\b)"),
    (TermKind.STOP_WORD, 0, r"ideally|preferably|idealerweise|vorzugsweise"),
    (TermKind.ONE, 0, r"at least (?:one|a)|one or more|mindestens eine[mnr]?"),
    (TermKind.STOP_WORD, 0, rf"{_MEDIUM} (?:and|&) {_MEDIUM}"),
    (TermKind.STOP_WORD, 0, r"wort und schrift|or (?:higher|above|better)|oder höher"),
    (_ALIKE, 0, r"similar|equivalent|comparable|related(?:(?: \w+)? (?:field|discipline))?"),
    (_ALIKE, 0, r"(?:vergleichbar|ähnlich|verwandt)\w*(?: (?:quali|ausb|stud|fach)\w*)?"),
    (_EXPERIENCE, 0, r"experienced?|knowledge|familiar(?:ity)?|understanding|expertise"),
    (_EXPERIENCE, 0, r"exposure|verständnis"),
    (_EXPERIENCE, 0, r"background|command|kenntnisse?n?|erfahrung(?:en)?|kompetenz|know-?how"),
    (TermKind.OR, 0, r"and/or|und/oder|or|oder|bzw|alternativ(?:ely)?"),
    (TermKind.AND, 0, r"and|und|sowie|as well as|including|davon"),
]  # fmt: skip
# A word may also end where a compound's second part begins.
_WORD_END = r"(?:\b|(?=kenntnis|erfahrung|studium))"
_KEYWORD = re.compile(
    "|".join(f"({pattern}){_WORD_END}" for *_, pattern in _KEYWORDS), re.IGNORECASE
)
_SIGNS = {
    ",": TermKind.COMMA, "/": TermKind.SLASH, "&": TermKind.AND, "(": TermKind.OPEN,
    ")": TermKind.CLOSE, ";": TermKind.END, ":": TermKind.STOP_WORD,
}  # fmt: skip


class Term(NamedTuple):
    """One or more words of a requirement. `value` is a level, a degree or a number of years."""

    kind: TermKind
    text: str
    key: Key = ()
    value: int = 0


def terms_of(text: str, lexicon: SkillLexicon) -> list[Term]:
    terms: list[Term] = []
    wants_one = False
    for term in _terms(text, lexicon):
        wants_one = wants_one or term.kind is TermKind.ONE
        before = terms[-1] if terms else Term(TermKind.END, "")
        is_version = before.kind is TermKind.SKILL and term.text.isdigit()  # As in "Java 17".
        if term.kind is TermKind.OPEN and wants_one:
            terms += [term, Term(TermKind.EXAMPLE, "")]
        elif term.kind is TermKind.PHRASE and before.kind in (TermKind.PHRASE, TermKind.LANGUAGE):
            # "German tax law" asks for no German.
            terms[-1] = Term(TermKind.PHRASE, f"{before.text} {term.text}")
        elif not is_version:
            terms.append(term)
    return terms


def rank(text: str, kind: TermKind) -> int:
    """Return the highest level or degree that a text names, or 0."""
    found = filter(None, (_keyword_at(text, word)[0] for word in words_of(text)))
    return max((term.value for term in found if term.kind is kind), default=0)


def _terms(text: str, lexicon: SkillLexicon) -> Iterator[Term]:
    words = words_of(text)
    mentions = {mention.first: mention for mention in lexicon.mentions(text, words)}
    position = 0
    for at, word in enumerate(words):
        if word.start < position:
            continue
        if mention := mentions.get(at):
            position = words[mention.end - 1].end
            yield Term(TermKind.SKILL, text[word.start : position], mention.skill_key)
        else:
            term, position = _keyword_at(text, word)
            yield term or _plain(word)


def _keyword_at(text: str, word: WordToken) -> tuple[Term | None, int]:
    """Return the keyword term that starts at a word, if any, and where it ends."""
    if found := _YEARS.match(text, word.start):
        number = int(found[1]) if found[1].isdigit() else _NUMBERS.get(found[1].lower(), 1)
        return Term(TermKind.YEARS, found[0], value=number), found.end()
    if found := _KEYWORD.match(text, word.start):
        kind, value, _ = _KEYWORDS[(found.lastindex or 1) - 1]
        return Term(kind, found[0], value=value), found.end()
    return None, word.end


def _plain(word: WordToken) -> Term:
    if word.key in _SIGNS:
        return Term(_SIGNS[word.key], word.text)
    if word.key in vocabulary().collectives:
        return Term(TermKind.COLLECTIVE, word.text)
    if word.key in vocabulary().stop_words and not (word.text.isupper() and len(word.text) > 1):
        return Term(TermKind.STOP_WORD, word.text)
    code = language_code(word.text)
    return Term(TermKind.LANGUAGE, word.text, (code,)) if code else Term(TermKind.PHRASE, word.text)
