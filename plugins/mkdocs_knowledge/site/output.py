"""The output folder. A build empties it, so it must hold nothing that a build did not make."""

import json
import os
import shutil
from collections.abc import Iterable, Set
from contextlib import AbstractContextManager
from pathlib import Path

from mkdocs_knowledge.vault.discovery import OUTPUT_MARKER
from mkdocs_knowledge.vault.locking import exclusive
from mkdocs_knowledge.vault.problems import UsageError

_FORMAT = 1
_ASIDE = ".knowledge-previous"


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


def locked(site: Path) -> AbstractContextManager[None]:
    """Keep other builds out."""
    return exclusive(site, "build")


def set_aside(site: Path) -> None:
    """Move all that earlier builds wrote out of sight. Other hidden files, such as `.git`, stay.

    MkDocs would delete it. Most pages come out as they were, and are quicker kept than written.
    """
    discard_aside(site)
    (site / _ASIDE).mkdir(parents=True)
    recorded = _hidden_names(site)
    for entry in list(site.iterdir()):
        if not entry.name.startswith(".") or entry.name in recorded:
            shutil.move(entry, site / _ASIDE / entry.name)
    mark_output(site, ())


def take_back(site: Path, files: Set[str]) -> None:
    """Return those of the files set aside that are about to be written again, and no others."""
    tops = {file.partition("/")[0] for file in files} - {"assets"}
    for entry in list((site / _ASIDE).iterdir()):
        is_wanted = entry.name in tops and entry.is_dir() and not entry.is_symlink()
        if is_wanted and _keep_only(str(entry), entry.name, files):
            entry.rename(site / entry.name)


def _keep_only(folder: str, name: str, files: Set[str]) -> bool:
    """Whether anything is left."""
    left = False
    with os.scandir(folder) as listing:
        entries = list(listing)
    for entry in entries:
        if entry.is_dir(follow_symlinks=False):
            left |= _keep_only(entry.path, f"{name}/{entry.name}", files)
        elif f"{name}/{entry.name}" in files and not entry.is_symlink():
            left = True
        else:
            os.unlink(entry.path)
    if not left:
        os.rmdir(folder)
    return left


def discard_aside(site: Path) -> None:
    if (site / _ASIDE).exists():
        shutil.rmtree(site / _ASIDE)


def empty_output(site: Path) -> None:
    set_aside(site)
    discard_aside(site)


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
