"""The parts of a requirement's wording: what it names, how it qualifies that, and what joins it."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from mkdocs_knowledge.career.language.lexicon import Lexicon, vocabulary
from mkdocs_knowledge.career.language.tongues import language_code
from mkdocs_knowledge.career.language.words import Key, Word, words_of


class Kind(Enum):
    THING = auto()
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
    FILLER = auto()
    AND = auto()
    OR = auto()
    COMMA = auto()
    SLASH = auto()
    OPEN = auto()
    CLOSE = auto()
    END = auto()


ITEMS = (Kind.THING, Kind.PHRASE, Kind.LANGUAGE)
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
# The first that fits wins.
_WORDINGS = [
    (Kind.LEVEL, STRONG, r"very good|sehr gute?[nmrs]?|business[ -]fluent|full professional"),
    (Kind.LEVEL, EXPERT, r"c2|near[ -]native|expert(?:[ -]level)?|experten\w*|mastery"),
    (Kind.LEVEL, NATIVE, r"native|mother tongue|bilingual|muttersprach\w*"),
    (Kind.LEVEL, STRONG, r"c1|fluen(?:t|tly|cy)|flie(?:ß|ss)end\w*|verhandlungssicher\w*|strong"),
    (Kind.LEVEL, STRONG, r"advanced|deep|in-depth|excellent|extensive|outstanding|exceptional"),
    (Kind.LEVEL, STRONG, r"(?:fundiert|tief|vertieft|tiefgehend|ausgeprägt|umfassend)e?[nmrs]?"),
    (Kind.LEVEL, STRONG, r"(?:exzellent|hervorragend|ausgezeichnet|umfangreich)e?[nmrs]?"),
    (Kind.LEVEL, GOOD, r"b2|good|solid|sound|proficien(?:t|cy)|gute?[nmrs]?|sichere?[nmrs]?"),
    (Kind.LEVEL, WORKING, r"b1|conversational|intermediate"),
    (Kind.LEVEL, BASIC + 1, r"a2"),
    (Kind.LEVEL, BASIC, r"a1|basics?|beginner|elementary|grund(?:legende)?|erste"),
    (Kind.DEGREE, DOCTOR, r"ph\.? ?d|doctor(?:ate|al)?|promotion|dr(?=\.)"),
    (Kind.DEGREE, MASTER, r"master(?:abschluss|s)?|m\.? ?(?:sc|eng)|m\.[as]|mba|diplom|dipl"),
    (Kind.DEGREE, BACHELOR, r"bachelor(?:abschluss|s)?|b\.? ?(?:sc|eng)|b\.[as]|bs"),
    (Kind.DEGREE, ANY_DEGREE, r"degree|studium|(?:hochschul|studien)abschluss"),
    (Kind.CERTIFICATE, 1, r"certif(?:ied|icat\w+)|zertifi\w+"),
    (Kind.EXAMPLE, 0, r"such as|e\. ?g|z\. ?b|for (?:example|instance)|like|wie|beispielsweise"),
    (Kind.EXAMPLE, 0, r"bspw|zum beispiel|(?:(?:at least )?one (?:or more )?|any )of(?: the)?"),
    (Kind.EXAMPLE, 0, r"(?:ideally|preferably|idealerweise|vorzugsweise)(?! (?:with|in|im|mit)\b)"),
    (Kind.FILLER, 0, r"ideally|preferably|idealerweise|vorzugsweise"),
    (Kind.ONE, 0, r"at least (?:one|a)|one or more|mindestens eine[mnr]?"),
    (Kind.FILLER, 0, r"(?:written|spoken|verbal|oral) (?:and|&) (?:written|spoken|verbal|oral)"),
    (Kind.FILLER, 0, r"wort und schrift|or (?:higher|above|better)|oder höher"),
    (Kind.ALIKE, 0, r"similar|equivalent|comparable|related(?:(?: \w+)? (?:field|discipline))?"),
    (Kind.ALIKE, 0, r"(?:vergleichbar|ähnlich|verwandt)\w*(?: (?:quali|ausb|stud|fach)\w*)?"),
    (Kind.EXPERIENCE, 0, r"experienced?|knowledge|familiar(?:ity)?|understanding|expertise"),
    (Kind.EXPERIENCE, 0, r"exposure|verständnis"),
    (Kind.EXPERIENCE, 0, r"background|command|kenntnisse?n?|erfahrung(?:en)?|kompetenz|know-?how"),
    (Kind.OR, 0, r"and/or|und/oder|or|oder|bzw|alternativ(?:ely)?"),
    (Kind.AND, 0, r"and|und|sowie|as well as|including|davon"),
]  # fmt: skip
# A word may also end where a compound's second part begins.
_WORD_END = r"(?:\b|(?=kenntnis|erfahrung|studium))"
_WORDING = re.compile(
    "|".join(f"({pattern}){_WORD_END}" for *_, pattern in _WORDINGS), re.IGNORECASE
)
_SIGNS = {
    ",": Kind.COMMA, "/": Kind.SLASH, "&": Kind.AND, "(": Kind.OPEN, ")": Kind.CLOSE,
    ";": Kind.END, ":": Kind.FILLER,
}  # fmt: skip


class Piece(NamedTuple):
    kind: Kind
    text: str
    key: Key = ()
    value: int = 0


def pieces_of(text: str, lexicon: Lexicon) -> list[Piece]:
    pieces: list[Piece] = []
    wants_one = False
    for piece in _pieces(text, lexicon):
        wants_one = wants_one or piece.kind is Kind.ONE
        before = pieces[-1] if pieces else Piece(Kind.END, "")
        is_version = before.kind is Kind.THING and piece.text.isdigit()  # As in "Java 17".
        if piece.kind is Kind.OPEN and wants_one:
            pieces += [piece, Piece(Kind.EXAMPLE, "")]
        elif piece.kind is Kind.PHRASE and before.kind in (Kind.PHRASE, Kind.LANGUAGE):
            # "German tax law" asks for no German.
            pieces[-1] = Piece(Kind.PHRASE, f"{before.text} {piece.text}")
        elif not is_version:
            pieces.append(piece)
    return pieces


def rank(text: str, kind: Kind) -> int:
    """The level or the degree that a profile's own words give, or 0."""
    found = filter(None, (_worded(text, word)[0] for word in words_of(text)))
    return max((piece.value for piece in found if piece.kind is kind), default=0)


def _pieces(text: str, lexicon: Lexicon) -> Iterator[Piece]:
    words = words_of(text)
    mentions = {mention.first: mention for mention in lexicon.mentions(text, words)}
    position = 0
    for at, word in enumerate(words):
        if word.start < position:
            continue
        if mention := mentions.get(at):
            position = words[mention.end - 1].end
            yield Piece(Kind.THING, text[word.start : position], mention.thing)
        else:
            piece, position = _worded(text, word)
            yield piece or _plain(word)


def _worded(text: str, word: Word) -> tuple[Piece | None, int]:
    """With the place where it ends."""
    if found := _YEARS.match(text, word.start):
        number = int(found[1]) if found[1].isdigit() else _NUMBERS.get(found[1].lower(), 1)
        return Piece(Kind.YEARS, found[0], value=number), found.end()
    if found := _WORDING.match(text, word.start):
        kind, value, _ = _WORDINGS[(found.lastindex or 1) - 1]
        return Piece(kind, found[0], value=value), found.end()
    return None, word.end


def _plain(word: Word) -> Piece:
    if word.key in _SIGNS:
        return Piece(_SIGNS[word.key], word.text)
    if word.key in vocabulary().collectives:
        return Piece(Kind.COLLECTIVE, word.text)
    if word.key in vocabulary().fillers and not (word.text.isupper() and len(word.text) > 1):
        return Piece(Kind.FILLER, word.text)
    code = language_code(word.text)
    return Piece(Kind.LANGUAGE, word.text, (code,)) if code else Piece(Kind.PHRASE, word.text)
