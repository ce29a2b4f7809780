"""The notes that a `tag:`, `category:` or `path:` filter matches."""

from mkdocs_knowledge.search.keys import filter_key
from mkdocs_knowledge.search.query import Filter
from mkdocs_knowledge.search.stored import StoredIndex


def matching_notes(index: StoredIndex, wanted: Filter) -> set[int]:
    if wanted.field != "path":
        return _under(index, filter_key(wanted.field, wanted.value.removeprefix("#")))
    # What follows the last slash starts the name of either a folder or a file.
    folder, slash, name = wanted.value.rpartition("/")
    files = _starting(index, filter_key("file", name)) if name else set()
    if slash:
        files &= _under(index, filter_key("path", folder + slash))
    return files | _starting(index, filter_key("path", wanted.value))


def _under(index: StoredIndex, key: str) -> set[int]:
    return index.notes_in(row for row in index.rows(key) if row.term == key)


def _starting(index: StoredIndex, prefix: str) -> set[int]:
    return index.notes_in(row for row in index.rows(prefix, None) if row.term.startswith(prefix))
