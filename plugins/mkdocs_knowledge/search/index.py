"""Entries -> the files of a sharded search index."""

from collections.abc import Mapping, Sequence
from hashlib import sha256
from pathlib import Path

from mkdocs_knowledge.search import shards
from mkdocs_knowledge.search.entries import Entry
from mkdocs_knowledge.search.passages import passages
from mkdocs_knowledge.search.postings import Vocabulary, collect
from mkdocs_knowledge.search.stored import FORMAT, MANIFEST, Manifest, file_name
from mkdocs_knowledge.text.tokens import stems

ENGINE = Path(__file__).with_name("engine.min.js")


def build_index(entries: Sequence[Entry], language: str) -> Mapping[str, bytes]:
    """The files by their paths under `assets/knowledge/`. The entries' order has no effect."""
    notes = [(entry, passages(entry)) for entry in sorted(entries, key=lambda entry: entry.path)]
    vocabulary = Vocabulary()
    postings = collect(notes, vocabulary)
    words = [term for term in postings if term[0].isalnum()]
    term_starts, terms = shards.term_shards(postings, stems(words, vocabulary.accented, language))
    spelling_starts, spellings = shards.spelling_shards(words, postings)
    text_counts, texts = shards.text_files([passage for _, cut in notes for passage in cut])
    tables = {"terms": terms, "spellings": spellings, "passages": texts}
    manifest = Manifest(
        format=FORMAT,
        hash=_digest(tables),
        terms=term_starts,
        spellings=spelling_starts,
        notes=[len(cut) for _, cut in notes],
        passages=text_counts,
    )
    return _files(manifest, tables)


def _digest(tables: Mapping[str, list[bytes]]) -> str:
    """One hash for all the files: a hash for each would make the manifest the largest download."""
    digest = sha256()
    for files in tables.values():
        digest.update(b"".join(files))
    return digest.hexdigest()[:12]


def _files(manifest: Manifest, tables: Mapping[str, list[bytes]]) -> dict[str, bytes]:
    encoded = shards.encode(manifest)
    files = {MANIFEST: encoded, "search.js": _browser_module(encoded)}
    for table, contents in tables.items():
        for number, content in enumerate(contents):
            files[file_name(manifest["hash"], table, number)] = content
    return files


def _browser_module(manifest: bytes) -> bytes:
    """The engine and the manifest in one file, which saves a first query two round trips."""
    export = b"export const search = engine.createSearch(%b, import.meta.url);\n"
    return ENGINE.read_bytes() + export % manifest
