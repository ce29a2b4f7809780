"""Reads Markdown. Its frontmatter may describe the item or keep it private, and nothing else."""

import os
import posixpath
import re
from collections.abc import Iterator
from urllib.parse import quote, unquote

from mkdocs_knowledge.convert.attachments import AttachmentSet
from mkdocs_knowledge.convert.document import LineError, SourceDocument, decode_declared
from mkdocs_knowledge.convert.items import ITEM_SCHEME, Item
from mkdocs_knowledge.markup.comments import strip_comments
from mkdocs_knowledge.markup.regions import regions
from mkdocs_knowledge.paths import VaultPath, is_note
from mkdocs_knowledge.vault.frontmatter.normalise import normalise
from mkdocs_knowledge.vault.frontmatter.parsing import head_blocks, read_frontmatter
from mkdocs_knowledge.vault.privacy.markers import marking_of

_HEADING = re.compile(r"\s*# +(.+)")
_NOTION_PAGE = re.compile(r" [0-9a-f]{32}\.html$")
_MARKUP = re.compile(r"\\(?=\W)|\*\*|`|(?<=\s)#+\s*$")
_ADDRESS = re.compile(r"\]\((?:<([^<>\n]++)>|([^\s()<>]++))")


def read(document: SourceDocument) -> Iterator[Item]:
    text, path = decode_declared(document.content, document.charset), VaultPath(document.name)
    head = list(head_blocks(text))
    frontmatter, marking = read_frontmatter(head, path), marking_of(text, head)
    for problem in frontmatter.problems:
        raise LineError(problem.line, problem.cause, problem.remedy)
    properties, _ = normalise(frontmatter.fields, path)
    attachments = AttachmentSet()
    body = text[frontmatter.body_start :].strip("\n")
    yield Item(
        document.key,
        properties.title or first_heading(body) or document.stem,
        _with_own_addresses(body, document, attachments) if document.folder else body,
        names=(document.stem,),
        created=properties.created.moment if properties.created else None,
        updated=properties.updated.moment if properties.updated else None,
        description=properties.description,
        tags=properties.tags,
        attachments=attachments.all(),
        encoding=document.guessed_encoding(),
        # Imported text stays text, so its comments would show.
        restricted=bool(marking and not marking.shareable) or strip_comments(body).text != body,
    )


def first_heading(body: str) -> str:
    """Return the words of a top-level heading that opens the text, or nothing."""
    heading = _HEADING.match(body)
    return _MARKUP.sub("", heading[1]).strip() if heading else ""


def _with_own_addresses(body: str, document: SourceDocument, attachments: AttachmentSet) -> str:
    """Rewrite relative URLs to attachments and items, since the note is filed elsewhere."""

    def moved(found: re.Match[str]) -> str:
        address = found[1] or found[2]
        target = attachments.add_picture(address, document.folder) or sibling(address, document)
        return f"]({target}" if target else found[0]

    parts, position = [], 0
    for region in regions(body):
        parts += [
            _ADDRESS.sub(moved, body[position : region.start]),
            body[region.start : region.end],
        ]
        position = region.end
    return "".join(parts) + _ADDRESS.sub(moved, body[position:])


def sibling(address: str, document: SourceDocument) -> str | None:
    """Return the `item:` URL of a note or a Notion page that lies beside the document."""
    path = unquote(address.partition("#")[0])
    if not (is_note(path) or _NOTION_PAGE.search(path)) or ":" in path or path.startswith("/"):
        return None
    if not os.path.isfile(os.path.join(document.folder or "", path)):
        return None
    key = posixpath.normpath(posixpath.join(posixpath.dirname(document.key), path))
    return ITEM_SCHEME + quote(key, safe="")
