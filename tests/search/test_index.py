"""The files of the index."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from mkdocs_knowledge.search.index import build_index
from mkdocs_knowledge.search.reader import MANIFEST, IndexFormatError
from mkdocs_knowledge.search.searcher import Searcher
from mkdocs_knowledge.text.tokens import words
from search.corpus import entry, made_up_entries

ENTRIES = made_up_entries(200)
FILES = build_index(ENTRIES, "en")
DIGEST = """
import hashlib
from mkdocs_knowledge.search.index import build_index
from search.corpus import made_up_entries
print(hashlib.sha256(repr(build_index(made_up_entries(40), "en")).encode()).hexdigest())
"""


def test_the_hash_seed_has_no_effect():
    def digest(seed):
        environment = os.environ | {"PYTHONHASHSEED": seed}
        tests = Path(__file__).parents[1]
        return subprocess.check_output([sys.executable, "-c", DIGEST], env=environment, cwd=tests)

    assert digest("1") == digest("2")


def test_the_order_of_entries_has_no_effect():
    assert build_index(ENTRIES[::-1], "en") == FILES


def test_two_indexes_share_no_data_file():
    before, after = (build_index([entry("a.md", text)], "en") for text in ("word.", "word!"))
    assert before.keys() & after.keys() == {"search.js", MANIFEST}


def test_a_query_reads_few_files():
    opened = []
    notes = Searcher(lambda name: opened.append(name) or FILES[name])
    assert notes.search(ENTRIES[0].title)
    assert len(opened) < 20 < len(FILES) / 5


def test_every_word_is_found_whichever_shard_it_falls_in():
    notes = Searcher(FILES.__getitem__)
    note = max(ENTRIES, key=lambda entry: len(entry.sections[-1].text))
    for word in set(words(note.sections[-1].text)):
        assert [hit.path for hit in notes.search(f'"{word}" path:{note.path}')] == [note.path]


def test_another_format_is_refused():
    manifest = json.loads(FILES[MANIFEST]) | {"format": 0}
    with pytest.raises(IndexFormatError):
        Searcher(lambda _: json.dumps(manifest).encode())


def test_a_note_can_keep_out_of_the_search(build):
    site = build({"a.md": "A quokka.", "b.md": "---\nsearch: {exclude: true}\n---\nA quokka."})
    notes = Searcher.from_folder(site.root / "assets/knowledge")
    assert site.has("b/")
    assert [hit.path for hit in notes.search("quokka")] == ["a.md"]
