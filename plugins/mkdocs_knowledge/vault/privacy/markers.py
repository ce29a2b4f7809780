"""The lines that make a note private or shareable.

They are read line by line, not as YAML, so that no mistake in the frontmatter can hide one.
Doubt means private: any plain sign counts against publishing, and only an exact marker for it.
"""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache

import yaml

from mkdocs_knowledge import limits
from mkdocs_knowledge.text.edits import Edit, apply_edits
from mkdocs_knowledge.text.similarity import within_one_edit
from mkdocs_knowledge.vault.frontmatter.blocks import HeadBlock

# Each marker, with the value that makes a note private. An unclear value does so too.
_MARKERS = {
    "shareable": False,
    "publish": False,
    "dgpublish": False,
    "draft": True,
    "private": True,
}
# These keys also hold dates, names and prose, so only a yes or a no counts.
_SYNONYMS = dict.fromkeys(
    "published public publishable share shared sharing visible öffentlich veröffentlichen".split(),
    False,
) | dict.fromkeys(
    "confidential secret topsecret stealth unpublished internal internalonly sensitive hidden "
    "classified encrypt encrypted nopublish donotpublish dontpublish noshare "
    "donotshare privat vertraulich geheim intern entwurf".split(),
    True,
)
_LEVEL_KEYS = frozenset(
    "visibility privacy access audience classification confidentiality sensitivity security "
    "sichtbarkeit vertraulichkeit published public share shared sharing".split()
)
_PRIVATE_WORDS = frozenset({"private", "privat", "confidential", "vertraulich"})
PRIVATE_LEVELS = _PRIVATE_WORDS | {
    *"internal intern secret geheim restricted personal hidden sensitive team members".split(),
    *("internal only", "only me", "top secret", "strictly confidential", "not public"),
}
_PASSWORD_KEYS = frozenset({"password", "passphrase", "passwort"})
_DRAFT_KEYS = frozenset({"draft", "entwurf"})
# `drafts: 1` and `stealth: 1` are counts.
_NUMERIC_KEYS = frozenset({"draft", "stealth", "shared", "share", "published", "secret", "hidden"})

# A marker below one of these keys is still the note's own. Below any other, it describes that.
_OWN_KEYS = _LEVEL_KEYS | {
    *"meta metadata params extra properties options settings config frontmatter note page obsidian "
    "knowledge publishing title description summary tags tag aliases alias category categories "
    "cssclasses cssclass date created updated status type author related people projects".split()
}

TRUTHS = dict.fromkeys(("true", "yes", "on", "1", "y", "ja", "wahr"), True) | dict.fromkeys(
    ("false", "no", "off", "0", "n", "nein", "falsch"), False
)

_OPT_IN = re.compile(r"""(["']?)(?:shareable|(?:dg-)?publish)\1\s*(?::\s|=)""", re.IGNORECASE)
_PAIR = re.compile(
    r"""[\s?*-]*+(?:[&!]\S*+\s++)*+["']?([\w .-]{3,24}+)["'*]*+\s*+(?:[:=]+(.*)|$)"""
)
_FIRST_ITEM = re.compile(r"\s*+- ++(.*)")
_FLOW_SEPARATORS = re.compile(r"[{},]")
_TYPOGRAPHY = str.maketrans("‘’“”", "''\"\"", "\u200b\ufeff\u00ad")
_TOML_TABLE = re.compile(r"^\[++([\w-]++).*+(?:\n(?!\[).*+)*+", re.MULTILINE)
_LABELS = re.compile(
    r"""^\W{0,8}(tags?|categor(?:y|ies))["']? ?[:=]++(.*+(?:\n[ \t\]-].*+)*+)""",
    re.IGNORECASE | re.MULTILINE,
)
_LABEL_SEPARATORS = re.compile(r"[\[\],，\n]|\s#")


@dataclass(frozen=True, slots=True)
class Marking:
    """What a note, a folder or a setting says about publishing."""

    shareable: bool
    reason: str
    line: int = 1
    doubtful: bool = False
    source: str = ""
    """The file that says so, if the note itself does not."""
    secret: bool = True
    """Whether even the name is private. That of a draft or an unmarked note is not."""
    opts_in: bool = False
    """Whether it is another tool's `publish: true`, which implies that no other note is public."""


def read_marking(blocks: Sequence[HeadBlock], others: Iterable[Marking] = ()) -> Marking | None:
    """Return the verdict of all markers in these blocks and of the `others`, if there is any."""
    markings = [marking for block in blocks for marking in _markings(block, block is blocks[0])]
    markings += others
    shared = [marking for marking in markings if marking.shareable]
    private = [marking for marking in markings if not marking.shareable]
    if not private:
        return min(shared, key=lambda marking: marking.opts_in, default=None)
    first = replace(private[0], secret=any(marking.secret for marking in private))
    if shared:
        conflict = f"{first.reason} conflicts with {shared[0].reason}"
        return replace(first, reason=conflict, doubtful=True)
    return first


def is_true(value: str) -> bool:
    return TRUTHS.get(value.lower(), False)


def is_private_tag(tag: str) -> bool:
    return tag.lower().partition("/")[0] in _PRIVATE_WORDS


def stray_marking(line: str, number: int) -> Marking | None:
    """Return the private marker on a line of prose. `Draft: a letter` is none."""
    pairs = ((key, value) for key, value in _pairs(line) if _is_plain(value) or "::" in line)
    markings = (_judge(key, value, number, near_misses=False) for key, value in pairs)
    return next((m for m in markings if m and not m.shareable and not m.doubtful), None)


def _markings(block: HeadBlock, first: bool) -> Iterator[Marking]:
    oddity = _oddity(block, first)
    markings = list(_in_lines(block, block.text, may_opt_in=block.fenced and not oddity))
    if not all(marking.shareable for marking in markings) and (own := _own(block)) != block.text:
        markings = list(_in_lines(block, own, may_opt_in=block.fenced and not oddity))
    for marking in (*markings, *_in_labels(block)):
        odd = replace(marking, reason=f"{marking.reason} {oddity}", doubtful=True)
        yield odd if oddity else marking


def _in_lines(block: HeadBlock, text: str, *, may_opt_in: bool) -> Iterator[Marking]:
    lines = text.splitlines()
    margin = min((_indentation(line) for line in lines if _PAIR.match(line.lstrip("{"))), default=0)
    for number, (line, below) in enumerate(zip(lines, [*lines[1:], ""], strict=False), block.line):
        is_top = _indentation(line) <= margin and not line.lstrip().startswith("- ")
        for key, value in _pairs(line):
            if not value and (item := _FIRST_ITEM.match(below)):
                value = _plain_value(item[1])  # Obsidian saves a property of the list type so.
            is_prose = not block.fenced or (
                key[0].isupper() and " " in value and not text[:1].strip()
            )
            if not _is_plain(value) and (is_prose or not is_top):
                continue
            marking = _judge(key, value, number, near_misses=is_top)
            if marking and (not marking.shareable or (may_opt_in and _OPT_IN.match(line))):
                yield marking


def _in_labels(block: HeadBlock) -> Iterator[Marking]:
    lowered = block.text.lower()
    for found in _LABELS.finditer(block.text) if any(map(lowered.count, _PRIVATE_WORDS)) else ():
        is_list = any(sign in found[2] for sign in "[,\n")
        for label in _LABEL_SEPARATORS.split(found[2]) if is_list else found[2].split():
            if is_private_tag(label.strip(" \t-#\"'")):
                kind = "tag" if found[1].lower().startswith("tag") else "category"
                line = block.line + block.text.count("\n", 0, found.start())
                yield Marking(False, f"the {kind} `private`", line)


def _own(block: HeadBlock) -> str:
    """Return a block without the mappings that describe something else, such as a repository.

    In a block that is not valid, indentation means nothing, so all of it stays.
    """
    spans: list[tuple[str, int, int]] = []
    if block.toml:
        spans = [(table[1], *table.span()) for table in _TOML_TABLE.finditer(block.text)]
    elif len(block.text) <= limits.FRONTMATTER_CHARACTERS:
        with suppress(yaml.YAMLError):
            root = yaml.compose(block.text, Loader=yaml.CSafeLoader)
            spans = [
                (str(key.value), value.start_mark.index, value.end_mark.index)
                for key, value in (root.value if isinstance(root, yaml.MappingNode) else ())
                if not isinstance(value, yaml.ScalarNode)
                and value.start_mark.index >= key.end_mark.index
            ]
    foreign = (
        Edit(start, end, "…" + "\n" * block.text.count("\n", start, end))
        for key, start, end in spans
        if _letters(key) not in _OWN_KEYS and "shareable" not in block.text[start:end]
    )
    return apply_edits(block.text, foreign)


def _oddity(block: HeadBlock, first: bool) -> str:
    if not block.closed:
        return "in a block that is never closed"
    if first:
        return ""
    return "in a second frontmatter block" if block.fenced else "below the frontmatter"


def _pairs(line: str) -> Iterator[tuple[str, str]]:
    """What could be a key and a value on this line, as YAML, TOML or a slip of the pen."""
    if not line.isascii():
        line = unicodedata.normalize("NFKC", line).translate(_TYPOGRAPHY)
    line = line.partition(" #")[0]
    in_flow = "{" in line or line.rstrip().endswith(("}", ","))
    for part in _FLOW_SEPARATORS.split(line) if in_flow else (line,):
        if not (pair := _PAIR.match(part)):
            continue
        if pair[2] is not None:
            yield pair[1].strip(), _plain_value(pair[2])
        elif (words := pair[1].lower().split()) and len(words) == 2 and words[1] in TRUTHS:
            if words[0] in _MARKERS and not part.lstrip().startswith("- "):
                yield words[0], words[1]  # The colon is missing.
        elif part.startswith("? "):
            yield pair[1].strip(), ""  # YAML's other way to write a key, with its value below.


def _plain_value(typed: str) -> str:
    return typed.strip(" \t\"'[]*").lower()


def _is_plain(value: str) -> bool:
    return value in TRUTHS or value in PRIVATE_LEVELS


def _judge(key: str, value: str, line: int, *, near_misses: bool) -> Marking | None:
    """Return what one key says. The reason quotes only words of ours, since logs show it."""
    name = _letters(key)
    if name in _MARKERS:
        return _judge_marker(key, name, value, line)
    is_level = name in _LEVEL_KEYS and value in PRIVATE_LEVELS
    if is_level or (name == "status" and value in _PRIVATE_WORDS):
        return Marking(False, f"`{key}: {value}`", line)
    if (
        name in _PASSWORD_KEYS
        and value not in ("", "null", "~", "none")
        and TRUTHS.get(value, True)
    ):
        return Marking(False, f"`{key}` is set", line)
    meant = name if name in _SYNONYMS else _misspelt(name) if near_misses else None
    if not meant or (value.isdigit() and meant in _NUMERIC_KEYS):
        return None
    if _truth_meant(value) is not (_MARKERS | _SYNONYMS)[meant]:
        return None
    spelling = "" if meant == name else f" (read as `{meant}`)"
    is_doubtful = bool(spelling) or value not in TRUTHS
    return Marking(
        False, f"`{key}: {value}`{spelling}", line, is_doubtful, secret=meant not in _DRAFT_KEYS
    )


def _judge_marker(key: str, name: str, value: str, line: int) -> Marking | None:
    truth, secret = TRUTHS.get(value), name not in _DRAFT_KEYS
    exact = key.lower() in (name, "dg-publish")
    if truth is None:
        is_meant = exact or value in PRIVATE_LEVELS or _truth_meant(value) is _MARKERS[name]
        reason = f"`{key}` is neither true nor false"
        return Marking(False, reason, line, True, secret=secret) if is_meant else None
    if truth is _MARKERS[name]:
        spelling = "" if exact else f" (read as `{name}`)"
        return Marking(False, f"`{key}: {value}`{spelling}", line, not exact, secret=secret)
    if exact and truth:
        return Marking(True, f"`{key}: {value}`", line, opts_in=name != "shareable")
    return None


def _truth_meant(value: str) -> bool | None:
    """Read a yes or a no, also as `flase` or `ture`."""
    misspelt = (word == "true" for word in ("true", "false") if within_one_edit(value, word))
    return TRUTHS[value] if value in TRUTHS else next(misspelt, None)


@lru_cache(maxsize=1024)
def _letters(key: str) -> str:
    return "".join(filter(str.isalpha, key.lower())).removeprefix("is")


@lru_cache(maxsize=1024)
def _misspelt(letters: str) -> str | None:
    names = (*_MARKERS, "confidential", "unpublished")
    return next((name for name in names if within_one_edit(letters, name)), None)


def _indentation(line: str) -> int:
    return len(line) - len(line.lstrip())
