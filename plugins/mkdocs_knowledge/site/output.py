"""The output folder. A build empties it, so it must hold nothing that a build did not make."""

import json
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from mkdocs_knowledge.cache import digest
from mkdocs_knowledge.vault.discovery import OUTPUT_MARKER
from mkdocs_knowledge.vault.problems import UsageError

_FORMAT = 1


def check_output(site: Path, vault: Path) -> None:
    site, vault = site.resolve(), vault.resolve()
    if vault.is_relative_to(site):
        raise UsageError(f"The output folder {site} holds the vault. Choose another.")
    if site.is_relative_to(vault):
        raise UsageError(f"The output folder {site} is inside the vault. Choose another.")
    if site.exists() and not site.is_dir():
        raise UsageError(f"The output folder {site} is a file. Choose another.")
    if site.exists() and _visible(site) and not _was_built(site):
        raise UsageError(
            f"The output folder {site} holds files, and was not made by a build. "
            "Empty it, or choose another."
        )


@contextmanager
def locked(site: Path) -> Iterator[None]:
    """Keep other builds out. SQLite's lock works on every system, and ends with its process."""
    file = Path(tempfile.gettempdir(), f"knowledge-{digest(str(site.resolve()))}.lock")
    with closing(sqlite3.connect(file, timeout=0, check_same_thread=False)) as lock:
        try:
            lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
                raise UsageError(
                    f"Another build is writing to {site}. Wait for it to end."
                ) from None
        try:
            yield
        finally:
            with suppress(OSError):
                file.unlink()


def empty_output(site: Path) -> None:
    """Remove all that earlier builds wrote. Other hidden files, such as `.git`, stay."""
    site.mkdir(parents=True, exist_ok=True)
    recorded = _hidden_names(site)
    for entry in site.iterdir():
        if not entry.name.startswith(".") or entry.name in recorded:
            if entry.is_dir() and not entry.is_symlink():
                shutil.rmtree(entry)
            else:
                entry.unlink()
    mark_output(site, ())


def mark_output(site: Path, files: Iterable[str]) -> None:
    """Note the hidden files among these, so that the next build knows that they are ours."""
    hidden = sorted({file.partition("/")[0] for file in files if file.startswith(".")})
    (site / OUTPUT_MARKER).write_text(json.dumps({"format": _FORMAT, "hidden": hidden}) + "\n")


def _hidden_names(site: Path) -> list[str]:
    try:
        return list(json.loads((site / OUTPUT_MARKER).read_bytes())["hidden"])
    except (OSError, ValueError, LookupError, TypeError):
        return []


def _visible(site: Path) -> bool:
    return any(not entry.name.startswith(".") for entry in site.iterdir())


def _was_built(site: Path) -> bool:
    """By us, or by MkDocs without us."""
    if (site / OUTPUT_MARKER).is_file():
        return True
    pages = [page for page in (site / "404.html", site / "index.html") if page.is_file()]
    generators = (b'name="generator" content="mkdocs-', b'name="generator" content="properdocs-')
    return (site / "sitemap.xml.gz").is_file() and any(
        generator in page.read_bytes() for page in pages for generator in generators
    )
