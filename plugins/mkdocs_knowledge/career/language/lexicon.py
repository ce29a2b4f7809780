"""Finds the skills that a text names, with a tokenizer that keeps `C++` and `.NET` whole."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

import yaml

from mkdocs_knowledge.text.phrases import ABBREVIATION, is_initial

Key = tuple[str, ...]
"""A name, as the keys of its words."""
_WORD = re.compile(
    rf"{ABBREVIATION}|(?<![\w.])\.net(?![^\W\d])|\band/or\b|\bund/oder\b"
    r"|(?P<word>[^\W_]+(?:\.(?:js|net|io)\b|\+\+|#(?![^\W\d]))?)"
    r"(?:['’][a-z]{1,2}\b|[*:_]in(?:nen)?\b|/-?in(?:nen)?\b|\(in\))?"
    r"|[,;:()/&]",
    re.IGNORECASE,
)
_COMPOUND = re.compile(r"(?i)(.{2,}?)(kenntnisse?n?|erfahrung(?:en)?|kompetenz|studium|umfeld)")
_GERMAN = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})

_ENDINGS = ("s", "en", "n")
_JOINS = frozenset([*",;:()/", "and", "or", "und", "oder", "and/or", "und/oder", "bzw", "sowie"])
_SAYS_SKILL = frozenset(
    "experience knowledge skills expertise proficiency developer developers development engineer "
    "engineers programming programmer code services backend based is would required preferred "
    "kenntnisse kenntnissen erfahrung erfahrungen entwickler entwicklerin entwicklung "
    "programmierung umfeld ist von".split()
)
_ORDINARY_BEFORE = frozenset(
    "series class klasse plan vitamin grade level type typ category appendix building section "
    "hepatitis usb mr mrs ms herr frau dr the pokémon".split()
)
_ORDINARY_AFTER = re.compile(
    r"(?i)[ -](?:live|to[ -]market|level|suite|ahead|the extra|above|beyond|further|\d{4})\b"
    r"|\s?[&+]\s?D\b"
)
_BRACKETS = re.compile(r"(.+?) \((.+)\)")


class WordToken(NamedTuple):
    """A word with its normalized form and its position."""

    key: str
    text: str
    start: int
    end: int


def words_of(text: str) -> list[WordToken]:
    """Split a text into words and punctuation. German compounds with `kenntnisse` come apart."""
    return [word for found in _WORD.finditer(text) for word in _parts(found)]


def key_of(name: str) -> Key:
    return tuple(word.key for word in words_of(name))


def _parts(found: re.Match[str]) -> Iterator[WordToken]:
    text, start = found["word"] or found[0], found.start()
    if len(text) > 8 and (compound := _COMPOUND.fullmatch(text)):
        yield WordToken(_folded(compound[1]), compound[1], start, start + compound.end(1))
        text, start = compound[2], start + compound.end(1)
    yield WordToken(_folded(text), text, start, found.end())


@lru_cache(maxsize=50_000)
def _folded(text: str) -> str:
    lower = unicodedata.normalize("NFKC", text).casefold().translate(_GERMAN)
    return lower[0] + lower[1:].replace(".", "").replace(" ", "")


class SkillMention(NamedTuple):
    """A place where a text names a skill."""

    skill_key: Key
    """The key of its first name."""
    first: int
    end: int
    """Like `first`, an index into the words."""


@dataclass(frozen=True)
class SkillVocabulary:
    """The built-in synonyms and broader terms."""

    skill_keys: dict[Key, Key]
    broader: dict[Key, set[Key]]
    everyday: dict[str, str]


@cache
def vocabulary() -> SkillVocabulary:
    data = yaml.load(Path(__file__).with_name("vocabulary.yaml").read_bytes(), yaml.CSafeLoader)
    groups = [list(map(key_of, line.split(", "))) for line in data["synonyms"].splitlines()]
    broader = defaultdict(set)
    for kind, members in data["kinds"].items():
        for member in members.split(", "):
            broader[key_of(member)].add(key_of(kind))
    return SkillVocabulary(
        {name: group[0] for group in groups for name in group},
        dict(broader),
        {name.lower(): name for name in data["everyday"].split()},
    )


def with_broader(skill_keys: Iterable[Key]) -> set[Key]:
    """Return skills together with the broader ones that they imply."""
    broader = vocabulary().broader
    return {each for skill_key in skill_keys for each in (skill_key, *broader.get(skill_key, ()))}


class SkillLexicon:
    """Recognizes the built-in skills and a profile's own, under any of their names."""

    def __init__(self, skills: Iterable[Sequence[str]] = ()) -> None:
        """Each skill is given as its name and its aliases."""
        self._skill_keys = dict(vocabulary().skill_keys)
        for names in skills:
            keys = list(_name_keys(names))
            skill_key = next(filter(None, map(self._skill_key, keys)), keys[0] if keys else ())
            self._skill_keys |= {key: skill_key for key in keys if not self._skill_key(key)}
        self._beginnings = {key[:end] for key in self._skill_keys for end in range(1, len(key))}

    def keys_of_names(self, names: Sequence[str]) -> set[Key]:
        return set(filter(None, map(self._skill_key, _name_keys(names))))

    def skills_named_in(self, text: str) -> set[Key]:
        return {mention.skill_key for mention in self.mentions(text, words_of(text))}

    def mentions(self, text: str, words: Sequence[WordToken]) -> Iterator[SkillMention]:
        """Yield the skills that are named. The longest wins: `React Native` is not `React`."""
        keys, at = tuple(word.key for word in words), 0
        while at < len(keys):
            found = self._longest(keys, at)
            if found and (found.end > at + 1 or self._is_meant(text, words, at)):
                yield found
            at = found.end if found else at + 1

    def _longest(self, keys: Key, first: int) -> SkillMention | None:
        found = None
        for end in range(first + 1, len(keys) + 1):
            if skill_key := self._skill_key(keys[first:end]):
                found = SkillMention(skill_key, first, end)
            if keys[first:end] not in self._beginnings:
                break
        return found

    def _skill_key(self, key: Key) -> Key | None:
        if key in self._skill_keys:
            return self._skill_keys[key]
        for ending in _ENDINGS:
            stem = key[-1].removesuffix(ending)
            is_inflected = 2 < len(stem) < len(key[-1]) and stem not in vocabulary().everyday
            if is_inflected and (skill_key := self._skill_keys.get((*key[:-1], stem))):
                return skill_key
        return None

    def _is_meant(self, text: str, words: Sequence[WordToken], at: int) -> bool:
        """Whether a skill's name that is also an everyday word means the skill here."""
        word = words[at]
        spelling = vocabulary().everyday.get(word.key)
        if not spelling and not (len(word.key) <= 2 and word.key.isalpha()):
            return True
        before = words[at - 1].key if at else ""
        after = words[at + 1].key if at + 1 < len(words) else ""
        if before in _ORDINARY_BEFORE and after not in _SAYS_SKILL:
            return False
        if _ORDINARY_AFTER.match(text, word.end) or is_initial(text, word.start):
            return False
        if word.text not in (spelling, word.text.upper()):
            return self._is_listed(words, at)
        is_open = (
            after in _JOINS or after in _SAYS_SKILL or not after or (after,) in self._skill_keys
        )
        # A sentence's first word has its capital anyway, and a hyphen makes another word.
        is_doubtful = not before or before == ":" or text.startswith("-", word.end)
        return is_open or not is_doubtful or (word.text.isupper() and len(word.text) > 1)

    def _is_listed(self, words: Sequence[WordToken], at: int) -> bool:
        """Whether a word stands between commas near another skill, as in `python, go, rust`."""
        beside = (words[each].key for each in (at - 1, at + 1) if 0 <= each < len(words))
        near = (words[each].key for each in (at - 2, at + 2) if 0 <= each < len(words))
        is_among_names = len(words) == 1 or any((key,) in self._skill_keys for key in near)
        return is_among_names and all(key in _JOINS or key in ("with", "in") for key in beside)


def _name_keys(names: Iterable[str]) -> Iterator[Key]:
    """Yield the keys of names. `Amazon Web Services (AWS)` gives two, and `Python (Django)` one."""
    for name in names:
        spellings = [name]
        if found := _BRACKETS.fullmatch(name):
            spellings = [found[1], *filter(str.isupper, [found[2]])]
        yield from filter(None, map(key_of, spellings))
