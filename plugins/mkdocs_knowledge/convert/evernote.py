"""Converts an Evernote export, which holds the notes of one notebook."""

import re
from base64 import b64decode
from collections import Counter
from collections.abc import Iterator
from hashlib import md5
from html import escape
from io import BytesIO
from mimetypes import guess_extension
from xml.etree.ElementTree import Element, ParseError, iterparse

from mkdocs_knowledge.convert.attachments import AttachmentSet
from mkdocs_knowledge.convert.document import LineError, SourceDocument, parse_time
from mkdocs_knowledge.convert.html import html_element, html_to_markdown, parse_html
from mkdocs_knowledge.convert.items import Item
from mkdocs_knowledge.text import escaping

_EMPTY = re.compile(r"<([\w-]++)(?<!<br)([^<>]*)/>")
_BOX = '<input type="checkbox"{}>'


def read(document: SourceDocument) -> Iterator[Item]:
    repeats: Counter[str] = Counter()
    try:
        for note in (
            each for _, each in iterparse(BytesIO(document.content)) if each.tag == "note"
        ):
            key = f"{document.key}#{note.findtext('created', '')}:{note.findtext('title', '')}"
            repeats[key] += 1  # An export has no ids.
            yield _item(note, f"{key}:{repeats[key]}")
            note.clear()
    except ParseError as error:
        raise LineError(error.position[0], "it is not valid XML", "Export it again") from None


def _item(note: Element, key: str) -> Item:
    attachments, addresses = AttachmentSet(), {}
    for resource in note.iterfind("resource"):
        content = b64decode(resource.findtext("data", ""))
        unnamed = f"attachment{guess_extension(resource.findtext('mime', '')) or ''}"
        address = attachments.add(resource.findtext("*/file-name") or unnamed, content)
        addresses[md5(content, usedforsecurity=False).hexdigest()] = address
    text = html_to_markdown(_html(note.findtext("content", ""), addresses), attachments)
    tasks = (
        f"- [{'x' if task.findtext('taskStatus') == 'completed' else ' '}] "
        + escaping.phrase(task.findtext("title", ""))
        for task in note.iterfind("task")
    )
    return Item(
        key,
        note.findtext("title", ""),
        escaping.blocks(text, "\n".join(tasks), attachments.section(text)),
        created=parse_time(note.findtext("created")),
        updated=parse_time(note.findtext("updated")),
        tags=tuple(tag.text for tag in note.iterfind("tag") if tag.text),
        attachments=attachments.all(),
    )


def _html(content: str, addresses: dict[str, str]) -> str:
    """Return a note's content with HTML in place of Evernote's own elements and styles."""
    page = parse_html(_EMPTY.sub(r"<\1\2></\1>", content))
    for media in page.css("en-media"):
        address = addresses.get(media.attrs.sget("hash"), "")
        media.inner_html = html_element("img", src=address, alt=address.partition(":")[2])
    for secret in page.css("en-crypt"):
        secret.inner_html = "(Encrypted text, which was not imported)"
    for box in page.css("en-todo"):
        is_done = box.attrs.get("checked") == "true"
        box.inner_html = _BOX.format(" checked" * is_done)
    for line in reversed(page.css("div:has(> en-todo:first-child):not(li > div)")):
        line.inner_html = f"<ul><li>{line.inner_html}</li></ul>"
    for entry in reversed(page.css('li[style*="en-checked"]')):
        is_done = "true" in entry.attrs.sget("style")
        first = entry.css_first("div") or entry
        first.inner_html = _BOX.format(" checked" * is_done) + (first.inner_html or "")
    for code in page.css('div[style*="en-codeblock"]'):
        lines = (line.text() for line in code.iter(include_text=True) if line.tag != "br")
        code.inner_html = html_element("pre", escape("\n".join(lines)))
    return page.html or ""
