"""The files, folders and addresses that are named on the command line, as a source."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from mkdocs_knowledge.contexts import Context
from mkdocs_knowledge.convert.discovery import walk
from mkdocs_knowledge.convert.items import Failure, Item
from mkdocs_knowledge.ingest.items import Run, Unchanged
from mkdocs_knowledge.ingest.sources.files import Files, is_supported
from mkdocs_knowledge.ingest.sources.registry import source_type
from mkdocs_knowledge.paths import is_note
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.text.cleaning import is_url


class Given:
    def __init__(self, home: Context, names: Sequence[str]) -> None:
        self._home = home
        self._paths = [Path(name) for name in names if not is_url(name)]
        urls = list(filter(is_url, names))
        self._pages = source_type("web")({"urls": urls}) if urls else None
        for path in self._paths:
            if not path.exists():
                raise UsageError(f"There is no file or folder {path}.")
            if path.resolve().is_relative_to(home.root) and (path.is_dir() or is_note(path.name)):
                raise UsageError(f"{path} is in the vault already. For the inbox, name no file.")

    def items(self, run: Run) -> Iterator[Item | Unchanged | Failure]:
        found = [
            each
            for given in self._paths
            for each in walk(given.resolve(), avoid=self._home.root)
            if isinstance(each, Failure) or not given.is_dir() or is_supported(each)
        ]
        yield from Files(run.ocr, run.versions).read_all(found, self._name)
        yield from self._pages.items(run) if self._pages else ()

    def _name(self, file: Path) -> Path:
        """Relative if it lies beside the vault, so that it is the same in a clone."""
        root = self._home.root
        return Path(os.path.relpath(file, root)) if file.is_relative_to(root.parent) else file
