"""Collects what code other than ours adds to a build, for the leak check."""

from collections.abc import Iterator
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files

from mkdocs_knowledge.markup.engines import ObsidianEngine
from mkdocs_knowledge.project.config import strings_in
from mkdocs_knowledge.site.files import VaultFile
from mkdocs_knowledge.site.leaks import Additions, find_leaks
from mkdocs_knowledge.site.output import Output, files_in
from mkdocs_knowledge.vault.notes import Vault
from mkdocs_knowledge.vault.problems import Problem
from mkdocs_knowledge.vault.reader import Reader
from mkdocs_knowledge.vault.stamps import Stamp, stamps_of
from mkdocs_knowledge.wiki.documents import parse_note


class Guard:
    def __init__(self, config: MkDocsConfig, vault: Vault, reader: Reader, output: Output) -> None:
        """`vault` is as it lies on disk, before any script has added to it."""
        self._config, self._vault, self._reader = config, vault, reader
        self._site, self._output = output.staging, output
        self._additions = Additions()
        self._checked: list[str] = []
        self._stamps: dict[str, Stamp] = {}
        self._ours: dict[str, str] = {}

    def see_files(self, files: Files) -> None:
        """Copies of the vault's and the theme's files need no check, and pages have their own."""
        theme_folders = set(self._config.theme.dirs) - {self._config.theme.custom_dir}
        self._checked = [
            file.dest_uri
            for file in files
            if (isinstance(file, VaultFile) and file.abs_src_path)
            or file.src_dir in theme_folders
            or file.generated_by == "knowledge"
            or file.is_documentation_page()
        ]

    def vouch(self, html: str, file: str) -> None:
        """Name a part of a page that we made from a note that nothing else has touched."""
        self._ours[file] = html

    def see_page(self, html: str, file: str) -> None:
        ours = self._ours.pop(file, "")
        self._additions.add(html.replace(ours, "\n", 1) if ours else html, file)

    def freeze(self) -> None:
        """Note the state of the checked files, to tell which are changed after the build."""
        self._stamps = dict(zip(self._checked, stamps_of(self._site, self._checked), strict=True))

    def leaks(self) -> list[Problem]:
        names = sorted(files_in(self._site)) if self._site.is_dir() else []
        for name in self._output.added_meanwhile():
            self._additions.add_file(self._output.site / name, name)
        for name, stamp in zip(names, stamps_of(self._site, names), strict=True):
            if self._stamps.get(name) != stamp:
                self._additions.add_file(self._site / name, name)
        private = filter(None, map(self._reader.unseal, self._vault.withheld))
        return find_leaks(self._additions, private, self._public_texts())

    def _public_texts(self) -> Iterator[str]:
        """The shareable notes, the settings and the theme's words, the cheapest first."""
        notes = self._vault.notes.values()
        for note in notes:
            yield "\n".join([note.path, *strings_in(note.properties.data), note.body])
        yield "\n".join(strings_in([self._config.theme, self._config.site_name]))
        files = [Path(self._config.config_file_path or ""), Path(__file__).with_name("labels.py")]
        for folder in map(Path, self._config.theme.dirs):
            files += [*folder.glob("*.html"), *folder.glob("partials/**/*.html")]
        yield from (file.read_text("utf-8", "ignore") for file in files if file.is_file())
        yield from (parse_note(note.body, ObsidianEngine(), "").document.html for note in notes)
