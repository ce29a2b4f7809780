"""The two Markdown engines, behind one interface."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from html import unescape
from typing import Any, Protocol

import markdown
import pyromark
from markdown.extensions import Extension, toc
from markdown.preprocessors import Preprocessor

from mkdocs_knowledge import compat
from mkdocs_knowledge.markup.comments import strip_from_html
from mkdocs_knowledge.markup.document import Slugify, slug
from mkdocs_knowledge.markup.events import OPTIONS
from mkdocs_knowledge.markup.masking import Masker, Stash, Syntax
from mkdocs_knowledge.markup.nesting import check_html
from mkdocs_knowledge.markup.sanitize import is_plain, sanitise, show_unknown_tags

_GFM = pyromark.Markdown(options=OPTIONS)
_MASKING_PRIORITY = 31  # After snippets are included, and before anything else reads the text.


@dataclass(frozen=True, slots=True)
class Rendered:
    html: str
    masker: Masker
    contents: Mapping[str, str] | None = None
    """The table of contents' labels by id, if the engine has given the headings their ids."""


class Engine(Protocol):
    @property
    def slugify(self) -> Slugify: ...

    def render(self, text: str) -> Rendered: ...


@dataclass(frozen=True)
class ObsidianEngine:
    """CommonMark with GitHub's extensions."""

    trust_html: bool = False
    line_breaks: bool = False
    slugify: Slugify = toc.slugify

    def render(self, text: str) -> Rendered:
        masker = Masker(text, Syntax(line_breaks=self.line_breaks))
        html = masker.stash.expand(strip_from_html(_GFM.html(masker.mask(text))))
        is_safe = self.trust_html or is_plain(html)
        html = html if is_safe else show_unknown_tags(html)
        check_html(html)
        return Rendered(html if is_safe else sanitise(html), masker)


def _nothing(_: str) -> bool:
    return False


@dataclass(frozen=True)
class MkDocsEngine:
    """Python-Markdown with a site's extensions."""

    extensions: Sequence[str | Extension] = ("toc", "tables", "fenced_code")
    settings: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    may_include: Callable[[str], bool] = _nothing
    """Asked about each file that a snippet names. One that it refuses is a missing file."""
    after_snippets: Callable[[str], str] = str
    """Changes the text once its snippets are in."""
    watch: Callable[[str], object] = str
    """Told of each place in which a snippet's file is looked for."""

    @property
    def slugify(self) -> Slugify:
        chosen: Slugify = self.settings.get("toc", {}).get("slugify", toc.slugify)
        return chosen

    def render(self, text: str) -> Rendered:
        syntax = Syntax(
            math=not self._has("arithmatex"),
            bare_addresses=False,
            quoted_fences=not self._has("superfences", "pymdownx.extra"),
            unclosed_fences=True,
        )
        masker = Masker(text, syntax)
        converter = self._converter(masker.stash)
        masking = _Masking(lambda text: masker.mask(self.after_snippets(text)))
        converter.preprocessors.register(masking, "knowledge", _MASKING_PRIORITY)
        html = masker.stash.expand(strip_from_html(converter.convert(text)))
        check_html(html)
        return Rendered(html, masker, _labels(getattr(converter, "toc_tokens", []), masker.stash))

    def _converter(self, stash: Stash) -> markdown.Markdown:
        def slugify(text: str, separator: str) -> str:
            return slug(stash.plain(text), self.slugify, separator)

        footnotes = [] if self._has("footnotes", "extra") else ["footnotes"]
        settings = {**self.settings, "toc": {**self.settings.get("toc", {}), "slugify": slugify}}
        extensions = [*self.extensions, *footnotes]
        converter = markdown.Markdown(extensions=extensions, extension_configs=settings)
        compat.restrict_snippets(converter, self.may_include, self.watch)
        return converter

    def _has(self, *names: str) -> bool:
        return any(isinstance(name, str) and name.endswith(names) for name in self.extensions)


class _Masking(Preprocessor):
    def __init__(self, mask: Callable[[str], str]) -> None:
        super().__init__()
        self._mask = mask

    def run(self, lines: list[str]) -> list[str]:
        return self._mask("\n".join(lines)).split("\n")


def _labels(tokens: Sequence[Mapping[str, Any]], stash: Stash) -> dict[str, str]:
    labels = {}
    for token in tokens:
        labels[token["id"]] = stash.plain(unescape(token["name"]))
        labels |= _labels(token["children"], stash)
    return labels
