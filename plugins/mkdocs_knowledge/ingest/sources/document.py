"""What the reader of a format is given."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from mkdocs_knowledge.ingest.items import Failure, Item, Ocr, SourceError
from mkdocs_knowledge.ingest.sources.charsets import guessed_encoding


@dataclass(frozen=True, slots=True)
class Document:
    key: str
    """For its item, unless the content has an identity of its own, as a mail has."""
    place: str
    """What messages call it."""
    name: str
    """Its file's name."""
    content: bytes
    ocr: Ocr
    folder: Path | None = None
    """Where the pictures that it shows may lie. A download has none."""
    charset: str = ""
    """As a server declared it."""
    date_order: str = ""
    """`day-first` or `month-first`, for dates that could be either."""

    @property
    def stem(self) -> str:
        return PurePosixPath(self.name).stem

    def guessed_encoding(self) -> str:
        return "" if self.charset else guessed_encoding(self.content)

    def failure(self, error: SourceError, line: int = 0) -> Failure:
        line = error.line if isinstance(error, LineError) else line
        return Failure(f"{self.place}:{line}" if line else self.place, error.cause, error.remedy)


class LineError(SourceError):
    """A fault on a known line of a document."""

    def __init__(self, line: int, cause: str, remedy: str) -> None:
        super().__init__(cause, remedy)
        self.line = line


Reader = Callable[[Document], Iterator[Item | Failure]]
"""May raise `SourceError`."""
