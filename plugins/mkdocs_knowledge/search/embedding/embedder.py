"""Opens the vault's model. Importing this needs no extra."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from mkdocs_knowledge.problems import needs_extra
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.search.embedding.files import download, files_at_hand
from mkdocs_knowledge.search.embedding.settings import is_installed, settings_of

if TYPE_CHECKING:
    from mkdocs_knowledge.search.embedding.caching import Embedder, Model


def is_ready(project: Project) -> bool:
    """Whether a model can be used with nothing to install or download."""
    if not is_installed():
        return False
    settings = settings_of(project)
    return bool(settings.base_url or files_at_hand(settings, project))


def open_embedder(project: Project, contexts: Sequence[str] = ()) -> "Embedder":
    """Downloads the model if need be. Each choice of contexts has a cache of its own."""
    settings = settings_of(project)
    with needs_extra("ai", "Searching by meaning"):
        from mkdocs_knowledge.search.embedding.caching import Embedder

        model: Model
        if settings.base_url:
            from mkdocs_knowledge.search.embedding.endpoint import EndpointModel

            model = EndpointModel(settings)
        else:
            from mkdocs_knowledge.search.embedding.local import LocalModel

            model = LocalModel(files_at_hand(settings, project) or download(settings), settings)
    return Embedder(model, settings, owner=[str(project.docs), *sorted(contexts)])
