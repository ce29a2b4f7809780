"""The format of imported notes: their frontmatter keys, ids, hashes and folders."""

from collections.abc import Mapping, Sequence

from mkdocs_knowledge.storage.formats import checksum
from mkdocs_knowledge.text.edits import Edit
from mkdocs_knowledge.text.encoding import decode, edit_bytes
from mkdocs_knowledge.vault.frontmatter.editing import Value, set_key
from mkdocs_knowledge.vault.frontmatter.parsing import frontmatter_of, head_blocks, with_frontmatter
from mkdocs_knowledge.vault.notes import CATEGORY_FOLDERS, INBOX

ID = "import_id"
"""Identifies a note wherever it is moved."""
ENTRY = "entry"
"""The same for a traced entry."""
CONTENT_HASH = "content_hash"
"""Of what the source gave."""
TEXT_HASH = "text_hash"
"""Of the text as it was written, which tells whether a person has edited it."""
UPDATE_OF = "update_of"
"""In a new version that waits beside its note: that note's id."""
EARLIER = "superseded"
"""Marks the text that a person had edited before accepting a new version."""
CAPTURED = "captured"
PENDING, OCR_FAILED, FETCH_FAILED = FLAGS = ("enrichment_pending", "ocr_failed", "fetch_failed")

_ID_FORMAT = "v1"
_SHORT = 20

FOLDERS = {c: folder for c, folder in CATEGORY_FOLDERS.items() if c != "person"} | {INBOX: INBOX}
"""By category. No import is filed as a person."""


def import_id(source: str, key: str) -> str:
    """Return the id of the note for a source's item."""
    return f"{_ID_FORMAT}-{short_hash(source, key)}"


def content_hash(*parts: str) -> str:
    """Return a checksum of several strings. It is stored, so it must not change."""
    return checksum("\0".join(parts).encode(errors="surrogatepass"))


def short_hash(*parts: str) -> str:
    return content_hash(*parts).partition(":")[2][:_SHORT]


def text_hash(body: str) -> str:
    """Return a hash of a note's body, without the outer white space that editors change."""
    return short_hash(body.strip())


def write_note(fields: Mapping[str, object], body: str) -> bytes:
    """Return a note's bytes. It is private and its HTML is sanitised, whatever `fields` say."""
    if any(head_blocks(f"{body}\n")):
        body = f"# Note\n\n{body}"  # Else its first lines would count as frontmatter.
    given = {key: value for key, value in fields.items() if value or key == "tags"}
    head = given | {"flavor": "obsidian", "shareable": False}
    return with_frontmatter(head, f"{body.rstrip()}\n").encode()


def body_of(data: bytes) -> str:
    text = decode(data)
    return text[frontmatter_of(text).body_start :]


def with_body(data: bytes, body: str) -> bytes:
    """Replace a note's body, and keep its frontmatter and encoding."""
    end = len(decode(data))
    return edit_bytes(data, [Edit(end - len(body_of(data)), end, f"{body.rstrip()}\n")])


def with_keys(data: bytes, values: Mapping[str, Value]) -> bytes:
    """Set keys in a note's frontmatter, and keep all other bytes."""
    for key, value in values.items():
        data = set_key(data, key, value)
    return data


def listed(value: object) -> list[str]:
    """Return a property as a list, be it a list, one string or absent."""
    values = value if isinstance(value, Sequence) and not isinstance(value, str) else [value]
    return [str(each) for each in values if each]


def folder_for(category: str) -> str:
    return FOLDERS.get(category, INBOX)
