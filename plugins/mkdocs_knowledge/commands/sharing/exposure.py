"""Keeps private output away from the folders that a site or an export hands on."""

from collections.abc import Iterator
from pathlib import Path

from mkdocs_knowledge.commands.sharing.index import INDEX
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project.config import read_config_file
from mkdocs_knowledge.project.discovery import OUTPUT_MARKER
from mkdocs_knowledge.project.project import SETTINGS_NAMES, Project


def refuse_published(place: Path, project: Project, output: str) -> None:
    """`place` is the file or folder that `output` would become."""
    place = place.resolve()
    above = (place, *place.parents)
    settings = {each / name for each in above for name in SETTINGS_NAMES} | {project.settings}
    published = {each for file in settings if file and file.is_file() for each in _folders_of(file)}
    published |= {each for each in above if (each / OUTPUT_MARKER).exists()}
    published |= {each for each in place.parents if (each / INDEX).exists()}
    if public := published.intersection(above):
        raise UsageError(
            f"{output} holds private text, and {min(public)} may be published. "
            "Choose another folder."
        )


def _folders_of(file: Path) -> Iterator[Path]:
    settings = read_config_file(file)
    theme = settings.get("theme")
    own_theme = theme.get("custom_dir") if isinstance(theme, dict) else None
    for name in (settings.get("docs_dir", "docs"), settings.get("site_dir", "site"), own_theme):
        if name:
            yield (file.parent / str(name)).resolve()
