"""What follows for a file's privacy from where it lies."""

from collections.abc import Iterable
from functools import cached_property

from mkdocs_knowledge.paths import VaultPath, folder_of, folders_above, is_markdown, is_note
from mkdocs_knowledge.project.discovery import VaultEntry
from mkdocs_knowledge.project.scope import Scope, lies_in
from mkdocs_knowledge.vault.folders import Folders
from mkdocs_knowledge.vault.privacy.gitignore import GitIgnore
from mkdocs_knowledge.vault.privacy.markers import Marking

_IGNORED = Marking(False, "ignored by git")


class PlaceRules:
    def __init__(
        self, scope: Scope, folders: Folders, gitignore: GitIgnore, paths: Iterable[VaultPath]
    ) -> None:
        self._scope, self._folders, self._gitignore = scope, folders, gitignore
        self._paths = list(paths)

    def binding(self, file: VaultEntry) -> Marking | None:
        """Return the setting that keeps a file private whatever the file itself says."""
        return next(filter(None, map(self._binding, file.places)), None)

    def by_default(self, file: VaultEntry) -> Marking | None:
        """Return what holds for a file that says nothing. A link is as private as its target."""
        markings = [self._by_default(path) for path in file.places]
        return next((each for each in markings if each and not each.shareable), markings[0])

    def _binding(self, path: VaultPath) -> Marking | None:
        scope = self._scope
        if scope.keeps_excluded and (setting := scope.excluding_setting(path)):
            return Marking(False, f"excluded by `{setting}`", secret=setting != "draft_docs")
        if is_note(path) and scope.obsidian.excludes(scope.in_obsidian(path)):
            return Marking(False, "among Obsidian's excluded files")
        return _IGNORED if scope.is_obsidian and self._is_ignored(path) else None

    def _is_ignored(self, path: VaultPath) -> bool:
        """People also ignore attachments for their size, so one counts only among ignored notes."""
        if path.startswith("../") or not self._gitignore.ignores(path):
            return False
        return is_note(path) or not self._ignored_note_folders.isdisjoint(folders_above(path))

    @cached_property
    def _ignored_note_folders(self) -> set[VaultPath]:
        folders = {up for path in self._paths if is_markdown(path) for up in folders_above(path)}
        return {up for up in folders if up and self._gitignore.matches(VaultPath(f"{up}/"))}

    def _by_default(self, path: VaultPath) -> Marking | None:
        scope, obsidian = self._scope, self._scope.obsidian
        if scope.in_inbox(path):
            return Marking(False, "in the inbox")
        marking = self._folders.defaults(folder_of(path)).marking
        if is_note(path) and lies_in(obsidian.publish_excluded, scope.in_obsidian(path)):
            return Marking(False, "in a folder that Obsidian Publish excludes")
        is_chosen = lies_in(obsidian.publish_included, scope.in_obsidian(path))
        if is_chosen and not marking and not scope.default:
            return Marking(True, "in a folder that Obsidian Publish includes")
        return marking
