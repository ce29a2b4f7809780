"""Finds a type of source by its name, among ours and those of other packages."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib.metadata import entry_points

from mkdocs_knowledge.ingest.items import Source
from mkdocs_knowledge.vault.problems import UsageError

GROUP = "mkdocs_knowledge.sources"
INSTALL = "Install it with `pip install 'mkdocs-knowledge[ingest]'`"


def source_type(name: str) -> type[Source]:
    known = entry_points(group=GROUP)
    if name not in known.names:
        names = ", ".join(sorted(known.names))
        raise UsageError(f"There is no type of source `{name}`. Choose one of: {names}.")
    entry, subject = known[name], f"The `{name}` source"
    is_ours = entry.module.startswith("mkdocs_knowledge.")
    try:
        with needs_extra(subject) if is_ours else nullcontext():
            found: type[Source] = entry.load()
    except (ImportError, AttributeError) as error:
        raise UsageError(f"{subject} cannot be loaded: {error}. Reinstall its package.") from None
    return found


@contextmanager
def needs_extra(subject: str) -> Iterator[None]:
    """Around the import of a module that uses the libraries of the `ingest` extra."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise UsageError(f"{subject} needs the `ingest` extra. {INSTALL}.") from error
