"""`page.meta`: a note's properties, as Material and other plugins expect them.

Material writes several of these into the page as they are, and stops at some values. Here they
become text, or are dropped.
"""

import os
from collections.abc import Sequence
from html import escape
from typing import Any

from mkdocs_knowledge.markup.links import plain_text
from mkdocs_knowledge.vault.notes import Properties
from mkdocs_knowledge.wiki.properties import as_text

_SHOWN_BY_MATERIAL = (
    "author", "subtitle", "status", "revision_date",
    "git_revision_date_localized", "git_creation_date_localized",
)  # fmt: skip


def page_meta(properties: Properties, theme_folders: Sequence[str]) -> dict[str, Any]:
    meta: dict[str, Any] = dict(properties.data)
    shown = {key: as_text(meta.get(key)) for key in _SHOWN_BY_MATERIAL if key in meta}
    shown |= {
        "title": plain_text(properties.title),
        "description": plain_text(properties.description),
    }
    meta |= {key: escape(text) for key, text in shown.items()}
    meta["tags"] = [escape(label) for tag in properties.tags if (label := plain_text(tag))]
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
    unset = {key for key in (*shown, "tags") if not meta[key]}
    return {key: value for key, value in meta.items() if key not in unset}


def _exists(template: str, theme_folders: Sequence[str]) -> bool:
    inside = ".." not in template and not os.path.isabs(template)
    return inside and any(os.path.isfile(f"{folder}/{template}") for folder in theme_folders)
