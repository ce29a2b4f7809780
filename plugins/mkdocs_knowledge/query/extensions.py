"""The entry points of queries. A vault that has none never loads what runs them."""

import re
from importlib import import_module
from typing import TYPE_CHECKING, Any

from mkdocs_knowledge.extensions import NoteContent, Reader, SourceFile, Transformer
from mkdocs_knowledge.paths import name_of, suffix
from mkdocs_knowledge.text.escaping import backticks_around

if TYPE_CHECKING:
    from collections.abc import Callable


class BaseReader(Reader):
    suffixes = (".base",)
    noun = "a base"
    only_if_used = True
    has_views = True

    def read(self, file: SourceFile) -> NoteContent:
        fence = backticks_around(file.text, 3)
        title = name_of(file.path).rpartition(".")[0]
        return NoteContent(f"{fence}base\n{file.text}\n{fence}\n", {"title": title})


def _on_demand(module: str, name: str) -> "Callable[..., Any]":
    return lambda *given: getattr(import_module(f"{__package__}.{module}"), name)(*given)


_configure = _on_demand("settings", "configure")

bases = BaseReader()
base_files = Transformer(
    _on_demand("transformers", "add_base_slot"),
    applies_to=lambda note: suffix(note.path) == "base",
    order=90,
)
queries = Transformer(
    _on_demand("transformers", "add_slots"),
    trigger=re.compile("<code"),
    configure=_configure,
    export=_on_demand("export", "with_results"),
    files=_on_demand("export", "shown_files"),
    order=91,
)
inline_fields = Transformer(
    _on_demand("transformers", "mark_fields"), re.compile("::"), configure=_configure, order=92
)
render_query = _on_demand("html", "render_query")
