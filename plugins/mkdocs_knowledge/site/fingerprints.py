"""What a note's page is made from, in a few bytes, so that a build can keep an unchanged page.

A page depends on the frame (the code, the settings, and the name, place and properties of every
file), on its own note, and on the notes that it leads to, embeds or is linked from. No rule says
what an edit invalidates: an unchanged page is one whose fingerprint and file are both as they were.
"""

import io
import pickle
from collections.abc import Iterator, Mapping
from functools import cache
from hashlib import sha256
from zlib import crc32

import msgspec

from mkdocs_knowledge.markup.document import Role
from mkdocs_knowledge.site.context import BuildContext
from mkdocs_knowledge.site.emitters.feed import has_feed
from mkdocs_knowledge.site.model import Site
from mkdocs_knowledge.storage.cache import code_version
from mkdocs_knowledge.wiki.articles import Article

_PASSING = ("site_dir", "config_file_path")  # They may be temporary, and no page shows them.


class Fingerprints:
    def __init__(self, setup: BuildContext, edition: Site) -> None:
        self._wiki = edition.wiki
        self._frame = _frame(setup, edition)
        self._of_note = cache(_of_note)

    def of(self, article: Article) -> bytes:
        notes = {article, *self._wiki.sources(article), *self._reached(article)}
        return sha256(self._frame + b"".join(sorted(map(self._of_note, notes)))).digest()

    def _reached(self, article: Article) -> Iterator[Article]:
        """What it leads to, and what the notes that it embeds lead to, at any depth."""
        shown, waiting = {article}, [article]
        while waiting:
            note = waiting.pop()
            yield from (note, *self._wiki.linked_notes(note))
            for number, target in self._wiki.targets[note].items():
                is_embedded = note.document.references[number].role is not Role.LINK
                if is_embedded and isinstance(target, Article) and target not in shown:
                    shown.add(target)
                    waiting.append(target)


def sealed(fingerprint: bytes, page: bytes) -> bytes:
    """With the page itself, since anyone may have changed the output folder."""
    return fingerprint[:12] + crc32(page).to_bytes(4)


def _of_note(article: Article) -> bytes:
    content = article.path, article.document, repr(article.created), repr(article.updated)
    return sha256(msgspec.msgpack.encode(content)).digest()


def _frame(setup: BuildContext, edition: Site) -> bytes:
    wiki = edition.wiki
    settings = {key: value for key, value in setup.config.items() if key not in _PASSING}
    stream = io.BytesIO()
    pickler = pickle.Pickler(stream)
    pickler.fast = True  # Else the bytes would depend on which equal values are one object.
    pickler.dump(
        [
            code_version(),
            _plain([settings, setup.options, edition.written_nav]),
            edition.theme_page("404.html"),
            has_feed(setup, wiki),
            list(edition.pages),
            [
                (file.path, file.url)
                for file in (*wiki.attachments.values(), *wiki.surroundings.fixed)
            ],
            [
                (a.path, a.url, a.title, a.order, a.tags, vars(a.note.properties))
                for a in wiki.articles.values()
            ],
        ]
    )
    return sha256(stream.getvalue()).digest()


def _plain(setting: object) -> object:
    """What has no value of its own to show, such as a plugin, counts by its type."""
    if isinstance(setting, Mapping):
        return [(str(key), _plain(value)) for key, value in setting.items()]
    if isinstance(setting, list | tuple):
        return list(map(_plain, setting))
    text = repr(setting)
    return type(setting).__name__ if " at 0x" in text and not isinstance(setting, str) else text
