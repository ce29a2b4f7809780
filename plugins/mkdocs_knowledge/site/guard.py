"""Collects what code other than ours adds to a build, for the leak check."""

from collections.abc import Iterator
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files

from mkdocs_knowledge.site.files import VaultFile
from mkdocs_knowledge.site.leaks import Additions, find_leaks
from mkdocs_knowledge.site.theme import ASSETS_URL
from mkdocs_knowledge.vault.notes import Vault
from mkdocs_knowledge.vault.problems import Problem
from mkdocs_knowledge.vault.reader import Reader


class Guard:
    def __init__(self, config: MkDocsConfig) -> None:
        self._config, self._site = config, Path(config.site_dir)
        self._additions = Additions()
        self._ours: set[Path] = set()
        self._stamps: dict[Path, tuple[int, int]] = {}

    def see_files(self, files: Files) -> None:
        """Copies of the vault's and the theme's files need no check, and pages have their own."""
        theme_folders = set(self._config.theme.dirs) - {self._config.theme.custom_dir}
        self._ours = {
            Path(file.abs_dest_path)
            for file in files
            if (isinstance(file, VaultFile) and file.src_uri not in self._config.extra_templates)
            or file.src_dir in theme_folders
            or file.src_uri.startswith(f"{ASSETS_URL}/")
            or file.is_documentation_page()
        }

    def see_page(self, html: str, place: str) -> None:
        self._additions.add(html, place)

    def freeze(self) -> None:
        """Note the state of our files, to tell which of them are changed after the build."""
        self._stamps = {file: _stamp(file) for file in self._ours if file.is_file()}

    def leaks(self, vault: Vault, reader: Reader) -> list[Problem]:
        for file in sorted(self._site.rglob("*")):
            place = file.relative_to(self._site)
            foreign = place.parts[0] != ".git" and file.is_file()
            if foreign and self._stamps.get(file) != _stamp(file):
                self._additions.add_file(file, place.as_posix())
        return find_leaks(self._additions, vault, reader, self._public_files())

    def _public_files(self) -> Iterator[Path]:
        if (settings := Path(self._config.config_file_path or "")).is_file():
            yield settings
        for folder in map(Path, self._config.theme.dirs):
            yield from folder.glob("*.html")
            yield from (
                file
                for child in ("partials", "knowledge")
                for file in (folder / child).rglob("*.html")
            )
        yield Path(__file__).with_name("labels.py")


def _stamp(file: Path) -> tuple[int, int]:
    status = file.stat()
    return status.st_mtime_ns, status.st_size
