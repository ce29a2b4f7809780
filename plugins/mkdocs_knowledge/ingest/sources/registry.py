"""Finds a type of source by its name, among ours and those of other packages."""

from contextlib import nullcontext
from importlib.metadata import entry_points

from mkdocs_knowledge.ingest.items import Source
from mkdocs_knowledge.problems import UsageError, needs_extra

GROUP = "mkdocs_knowledge.sources"


def source_type(name: str) -> type[Source]:
    """Return the class that is registered under a name. Raises UsageError if there is none."""
    known = entry_points(group=GROUP)
    if name not in known.names:
        names = ", ".join(sorted(known.names))
        raise UsageError(f"There is no type of source `{name}`. Choose one of: {names}.")
    entry, subject = known[name], f"The `{name}` source"
    is_ours = entry.module.startswith("mkdocs_knowledge.")
    try:
        with needs_extra("ingest", subject) if is_ours else nullcontext():
            found: type[Source] = entry.load()
    except (ImportError, AttributeError) as error:
        raise UsageError(f"{subject} cannot be loaded: {error}. Reinstall its package.") from None
    return found
