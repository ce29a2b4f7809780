"""Which part of a vault exists for a command, judged by paths and settings alone."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from pathspec import GitIgnoreSpec

from mkdocs_knowledge.vault.categories import MEMORY_STATE
from mkdocs_knowledge.vault.paths import (
    ROOT,
    VaultPath,
    entity_type,
    fold,
    folder_of,
    holds,
    is_note,
    join,
    name_of,
)
from mkdocs_knowledge.vault.problems import UsageError

EXCLUDED_BY_MKDOCS = "/templates/"

_STATE_FILE = re.compile(r"(?:_index|sources|graph-index|mkdocs|properdocs)\.ya?ml", re.IGNORECASE)
_NEVER_PUBLISHED = {
    "a backup": r"~$|^#.*#$|^~\$|\.(?:bak|backup|old|orig|rej|sw[op]|tmp)$|\.(?:bak|orig)\.\w+$",
    "a sync conflict": (
        r"\.sync-conflict-\d|\([^()]*(?:conflicted copy|case conflict|konflikt ?stehende kopie"
        r"|conflict[ _-]+\d|sfconflict)[^()]*\)|_conflict-\d"
        r"|_(?:backup|base|local|remote)_\d{3,}\.md$"
    ),
    "a canvas or a base, which can name private notes": r"\.(?:canvas|base)$",
}
_STRAY = re.compile("|".join(f"({names})" for names in _NEVER_PUBLISHED.values()), re.IGNORECASE)


@dataclass(frozen=True)
class Scope:
    private_by_default: bool = False
    contexts: Mapping[str, VaultPath] = field(default_factory=dict)
    """The folder of each context. Where they are nested, the innermost one holds a file."""
    chosen: frozenset[str] = frozenset()
    within: VaultPath = ROOT
    exclusions: Mapping[str, GitIgnoreSpec] = field(default_factory=dict)
    """Patterns that exclude files, by the name of their setting."""
    include: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        known = ", ".join(sorted(self.contexts))
        if unknown := self.chosen - self.contexts.keys():
            remedy = f"Known: {known}" if known else "The `contexts` option defines none"
            raise UsageError(f"There is no context named `{min(unknown)}`. {remedy}.")
        if len(self.contexts) > 1 and not self.chosen:
            raise UsageError(
                f"This vault has several contexts: {known}. "
                "Name those that you mean with `--context` or the `context` option."
            )

    def includes(self, path: str) -> bool:
        """Whether the `include` option asks for a file, whether or not a note uses it."""
        return bool(self.include) and self._included.match_file(path)

    def names(self, path: str) -> bool:
        """Whether `include` spells out this name. A wildcard never reaches a dot-file or a link."""
        name = name_of(path)
        return name != MEMORY_STATE and any(name in each.split("/") for each in self.include)

    def why_outside(self, path: VaultPath) -> str | None:
        """Why a file is in another context or another part of the vault, if it is."""
        if is_note(path) and not holds(self.within, path):
            return "outside the folder that was asked for"
        if not self.contexts:
            return None
        if (context := self.context_of(path)) is None:
            return "in no context" if is_note(path) else None
        return None if context in (self.chosen or self.contexts) else "in another context"

    def why_excluded(self, path: VaultPath) -> str | None:
        """Why a file is left out whatever it says about itself, if it is."""
        if _STATE_FILE.fullmatch(name_of(path)) and not self._is_among_entities(path):
            return "a state file"
        if stray := _STRAY.search(name_of(path)):
            return list(_NEVER_PUBLISHED)[(stray.lastindex or 1) - 1]
        for setting, patterns in self.exclusions.items():
            if patterns.match_file(path) or self._folded[setting].match_file(fold(path)):
                return f"excluded by `{setting}`"
        return None

    def in_inbox(self, path: VaultPath) -> bool:
        roots = (ROOT, self.within, *self.contexts.values())
        return "inbox/" in path.lower() and any(holds(join(root, "inbox"), path) for root in roots)

    def context_of(self, path: VaultPath) -> str | None:
        holding = [name for name, folder in self.contexts.items() if holds(folder, path)]
        return max(holding, key=lambda name: len(self.contexts[name]), default=None)

    def home_folder(self) -> VaultPath:
        """The folder below which new notes go."""
        folders = [self.contexts[name] for name in self.chosen or self.contexts]
        if len(folders) > 1:
            raise UsageError("A note belongs to one context. Name it with `--context`.")
        return self.within if not folders or holds(folders[0], self.within) else folders[0]

    def _is_among_entities(self, path: VaultPath) -> bool:
        """There, `mkdocs.yaml` is a skill. A context's own folder holds its settings."""
        roots = (self.within, *self.contexts.values())
        return bool(entity_type(path)) and folder_of(path) not in roots and name_of(path)[0] != "_"

    @cached_property
    def _folded(self) -> dict[str, GitIgnoreSpec]:
        """On macOS and Windows, a name in another case or with a decomposed accent is the same."""
        return {setting: _fold_all(patterns) for setting, patterns in self.exclusions.items()}

    @cached_property
    def _included(self) -> GitIgnoreSpec:
        return GitIgnoreSpec.from_lines(self.include)


def _fold_all(spec: GitIgnoreSpec) -> GitIgnoreSpec:
    """But for MkDocs' own, which is not meant for a folder of notes called `Templates`."""
    lines = (str(pattern.pattern) for pattern in spec.patterns if pattern.include is not None)
    return GitIgnoreSpec.from_lines(fold(line) for line in lines if line != EXCLUDED_BY_MKDOCS)
