"""The `wissensdatenbank` source: a folder that another pipeline writes, and that we only read."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from mkdocs_knowledge.convert.items import Failure, Item, SourceError
from mkdocs_knowledge.ingest.items import Run, Unchanged
from mkdocs_knowledge.ingest.sources.files import FileSource
from mkdocs_knowledge.ingest.sources.registry import Params, read_params


class _Params(Params, frozen=True):
    output_path: str


class WissensdatenbankSource:
    """Imports a folder's files as references."""

    def __init__(self, params: Mapping[str, object]) -> None:
        self._files = FileSource({"paths": read_params(params, _Params).output_path})

    def items(self, run: Run) -> Iterator[Item | Unchanged | Failure]:
        result = None
        for result in self._files.items(run):
            yield replace(result, category="reference") if isinstance(result, Item) else result
        if result is None:
            cause = "`output_path` holds no documents"
            raise SourceError(cause, "Check that the pipeline that fills it has run")
