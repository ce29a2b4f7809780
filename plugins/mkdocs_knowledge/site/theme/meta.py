"""`page.meta`: a note's properties, as Material and other plugins expect them.

Material writes several of these into the page as they are, and stops at some values. Here they
become text, or are dropped. In the `mkdocs` flavour, texts stay as MkDocs has them.
"""

import os
import re
from collections.abc import Sequence
from html import escape
from typing import Any

from mkdocs_knowledge.markup.links import plain_text
from mkdocs_knowledge.project.options import Flavor
from mkdocs_knowledge.vault.notes import Properties
from mkdocs_knowledge.wiki.properties import as_text

_OURS = re.compile(r"\[\[|\]\(|%%|<!--")  # A link or a comment, which may hold what is private.
_SHOWN_BY_MATERIAL = (
    "author", "subtitle", "status", "revision_date",
    "git_revision_date_localized", "git_creation_date_localized",
)  # fmt: skip


def page_meta(
    properties: Properties, theme_folders: Sequence[str], flavor: Flavor
) -> dict[str, Any]:
    meta: dict[str, Any] = dict(properties.data)
    texts = _as_texts(properties)
    if flavor is Flavor.MKDOCS:
        texts = {key: text for key, text in texts.items() if _OURS.search(str(meta.get(key)))}
    meta |= texts
    if properties.unlisted:  # These are the words by which other plugins leave a page out.
        meta |= {"unlisted": True, "draft": True, "tags": [], "search": {"exclude": True}}
    else:
        meta.pop("unlisted", None)
    # Other tools use these two keys for things of their own.
    template = as_text(meta.get("template"))
    if not (template.endswith(".html") and _exists(template, theme_folders)):
        meta.pop("template", None)
    if "icon" in meta and not _exists(f".icons/{as_text(meta['icon'])}.svg", theme_folders):
        del meta["icon"]
    if not isinstance(meta.get("hide", []), list):
        meta["hide"] = as_text(meta["hide"]).replace(",", " ").split()
    unset = {key for key in texts if not meta[key]}
    return {key: value for key, value in meta.items() if key not in unset}


def _as_texts(properties: Properties) -> dict[str, Any]:
    data = properties.data
    shown = {key: as_text(data[key]) for key in _SHOWN_BY_MATERIAL if key in data}
    shown |= {
        "title": plain_text(properties.title),
        "description": plain_text(properties.description),
    }
    tags = [escape(label) for tag in properties.tags if (label := plain_text(tag))]
    return {key: escape(text) for key, text in shown.items()} | {"tags": tags}


def _exists(template: str, theme_folders: Sequence[str]) -> bool:
    inside = ".." not in template and not os.path.isabs(template)
    return inside and any(os.path.isfile(f"{folder}/{template}") for folder in theme_folders)
