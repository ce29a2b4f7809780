"""The vault's contexts, from the plugin's options. Nothing here loads MkDocs."""

from collections.abc import Mapping
from pathlib import Path

from mkdocs_knowledge.site.project import Project
from mkdocs_knowledge.site.written import strings_in, written_options
from mkdocs_knowledge.vault.paths import VaultPath, holds
from mkdocs_knowledge.vault.problems import UsageError


def context_folders(contexts: Mapping[str, str], root: Path) -> dict[str, VaultPath]:
    folders = {name: _folder(name, path) for name, path in contexts.items()}
    for name, folder in folders.items():
        # Were it misspelt, its notes would count as those of the context around it.
        is_nested = sum(holds(other, folder) for other in folders.values()) > 1
        if is_nested and not (root / folder).is_dir():
            raise UsageError(f"The folder of the context `{name}`, {folder}, does not exist.")
    return folders


def written_contexts(project: Project) -> tuple[dict[str, VaultPath], tuple[str, ...]]:
    """The folder of each context, and those that the `context` option names."""
    options = written_options(project.settings) if project.settings else {}
    contexts = options.get("contexts") or {}
    if not isinstance(contexts, dict) or not all(
        isinstance(text, str) for pair in contexts.items() for text in pair
    ):
        raise UsageError(f"{project.settings}: write `contexts` as `name: folder` lines.")
    return context_folders(contexts, project.docs), tuple(strings_in(options.get("context")))


def _folder(context: str, path: str) -> VaultPath:
    names = [name for name in path.replace("\\", "/").split("/") if name not in ("", ".")]
    if ".." in names:
        raise UsageError(f"The folder of the context `{context}` must lie inside `docs_dir`.")
    return VaultPath("/".join(names))
