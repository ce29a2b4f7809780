"""Postings, word lists and passages, each cut into files of a few kilobytes."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from operator import sub

from mkdocs_knowledge.search.packing import pack
from mkdocs_knowledge.search.passages import Passage
from mkdocs_knowledge.search.postings import Postings
from mkdocs_knowledge.search.spelling import shared_start, spelling_keys
from mkdocs_knowledge.search.stored import WEIGHT_ZERO, term_order

# Bytes before compression. Smaller files mean a longer manifest, and more files for the host.
_SHARD_SIZE = 5500
_TEXT_FILE_SIZE = 4000

# Typical sizes, which spare encoding everything twice.
_ROW_SIZE = 16
_POSTING_SIZE = 3
_LISTED_WORD_SIZE = 13

_WEIGHT_CHARACTERS = bytes(min(WEIGHT_ZERO + weight, ord("~")) for weight in range(256))
_ENCODER = json.JSONEncoder(ensure_ascii=False, separators=(",", ":"), check_circular=False)


def encode(content: object) -> bytes:
    return _ENCODER.encode(content).encode(errors="replace")


def term_shards(postings: Postings, stems: Mapping[str, str]) -> tuple[list[str], list[bytes]]:
    """Where each shard starts, and the shards.

    A shard also holds the other forms of its words, wherever they sort, so that one request
    answers for a word.
    """
    families = defaultdict(list)
    for term, stem in sorted(stems.items()):
        families[stem].append(term)
    groups = pack(
        sorted(postings, key=term_order),
        lambda term: _ROW_SIZE + len(term) + _POSTING_SIZE * len(postings[term]) // 2,
        _SHARD_SIZE,
    )
    files = []
    for group in groups:
        relatives = [kin for term in group if term in stems for kin in families[stems[term]]]
        terms = dict.fromkeys(group + relatives)
        files.append(encode([_row(term, stems.get(term, term), postings[term]) for term in terms]))
    return _starts(groups), files


def spelling_shards(words: Iterable[str], postings: Postings) -> tuple[list[str], list[bytes]]:
    lists: dict[str, dict[str, int]] = defaultdict(dict)
    for word in sorted(words):
        for key in spelling_keys(word):
            lists[key][word] = len(postings[word]) // 2
    keys = sorted(lists, key=term_order)
    groups = pack(keys, lambda key: _LISTED_WORD_SIZE * len(lists[key]), _SHARD_SIZE)
    return _starts(groups), [encode({key: lists[key] for key in group}) for group in groups]


def text_files(passages: Sequence[Passage]) -> tuple[list[int], list[bytes]]:
    """How many passages each file holds, and the files."""
    files = pack(map(encode, passages), len, _TEXT_FILE_SIZE)
    return [len(file) for file in files], [b"[%b]" % b",".join(file) for file in files]


def _row(term: str, stem: str, posted: list[int]) -> tuple[str, str, list[int], str]:
    numbers = posted[::2]
    gaps = list(map(sub, numbers, [0, *numbers]))
    weights = bytes(posted[1::2]).translate(_WEIGHT_CHARACTERS).decode()
    return term, "" if stem == term else stem, gaps, weights


def _starts(groups: list[list[str]]) -> list[str]:
    """The shortest strings that part each group from the one before."""
    borders = ((before[-1], after[0]) for before, after in pairwise(groups))
    return ["", *(first[: len(shared_start(last, first)) + 1] for last, first in borders)]
