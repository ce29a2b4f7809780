"""Reads the `embedding` option, and finds, downloads and opens its model.

Importing this needs no extra.
"""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, NamedTuple

import msgspec
from msgspec import Meta, Struct

from mkdocs_knowledge.problems import UsageError, log, needs_extra
from mkdocs_knowledge.project.project import Project

if TYPE_CHECKING:
    from mkdocs_knowledge.search.embedding.embedder import Embedder, EmbeddingModel


DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_LIBRARIES = ("numpy", "onnxruntime", "tokenizers", "huggingface_hub")

_TOKENIZER, _WEIGHTS = "tokenizer.json", "onnx/model.onnx"
_DEFAULT_WEIGHTS = "onnx/model_quantized.onnx"  # It ranks as well, and much sooner.


class StoreSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The long form of `embedding.store`."""

    url: str | None
    private: bool = False


class EmbeddingSettings(Struct, frozen=True, forbid_unknown_fields=True):
    """The plugin's `embedding` option."""

    model: Annotated[str, Meta(min_length=1)] = DEFAULT_MODEL
    file: str = ""
    max_tokens: Annotated[int, Meta(ge=32, le=32_768)] = 256
    pooling: Literal["mean", "cls"] = "mean"
    query_prefix: str = ""
    text_prefix: str = ""
    base_url: str = ""
    api_key: str | None = None
    store: str | StoreSettings | None = None

    @property
    def shared(self) -> StoreSettings:
        """The shared vector store. Without a `url`, there is none."""
        return self.store if isinstance(self.store, StoreSettings) else StoreSettings(self.store)


class ModelError(UsageError):
    """The embedding model is unavailable, or failed."""


class StoreError(UsageError):
    """The shared vector store is unreachable, or failed."""


def embedding_settings(project: Project) -> EmbeddingSettings:
    written = project.read_settings().options.embedding
    try:
        settings = msgspec.convert(written, EmbeddingSettings)
    except msgspec.ValidationError as error:
        raise UsageError(f"{project.settings}: `embedding` is not valid: {error}.") from None
    if settings.base_url and "model" not in written:
        raise UsageError(f"{project.settings}: `embedding` has a `base_url`, but no `model`.")
    return settings


def is_installed() -> bool:
    """Whether the libraries of the `ai` extra are installed."""
    return all(map(find_spec, _LIBRARIES))


def is_ready(project: Project) -> bool:
    """Whether a model can be used with nothing to install or download."""
    if not is_installed():
        return False
    settings = embedding_settings(project)
    return bool(settings.base_url or local_files(settings, project))


def open_embedder(project: Project, contexts: Sequence[str] = ()) -> "Embedder":
    """Open the project's model, and download it if need be.

    Each choice of contexts has a cache of its own.
    """
    settings = embedding_settings(project)
    with needs_extra("ai", "Searching by meaning"):
        from mkdocs_knowledge.search.embedding.embedder import Embedder

        model: EmbeddingModel
        if settings.base_url:
            from mkdocs_knowledge.search.embedding.endpoint import EndpointModel

            model = EndpointModel(settings)
        else:
            from mkdocs_knowledge.search.embedding.local import LocalModel

            model = LocalModel(local_files(settings, project) or download(settings), settings)
    return Embedder(model, settings, owner=[str(project.docs), *sorted(contexts)])


class ModelFiles(NamedTuple):
    """The two files of a local model."""

    weights: Path
    tokenizer: Path


def local_files(settings: EmbeddingSettings, project: Project) -> ModelFiles | None:
    """Find the model in a folder or the hub's cache. Return None if it needs a download."""
    base = project.settings.parent if project.settings else project.docs
    folder = base / Path(settings.model).expanduser()
    if folder.is_dir() or settings.model.startswith((".", "/", "~")):
        return _in_folder(folder, settings)
    from huggingface_hub import try_to_load_from_cache

    try:
        found = [try_to_load_from_cache(settings.model, name) for name in _names(settings)]
    except ValueError:
        raise ModelError(f"`{settings.model}` is neither a folder nor a model's name.") from None
    paths = [Path(file) for file in found if isinstance(file, str)]
    return ModelFiles(*paths) if len(paths) == len(found) else None


def download(settings: EmbeddingSettings) -> ModelFiles:
    """Download the model from the Hugging Face hub."""
    from httpx2 import HTTPError
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    log.info("Downloading %s. This happens once.", settings.model)
    names = _names(settings)
    try:
        return ModelFiles(*(Path(hf_hub_download(settings.model, name)) for name in names))
    except (OSError, HTTPError, EntryNotFoundError):
        raise ModelError(
            f"`{names[0]}` and `{names[1]}` of {settings.model} cannot be downloaded. Check the "
            "name and the network, or name a folder that holds them as `embedding.model`."
        ) from None


def _names(settings: EmbeddingSettings) -> tuple[str, str]:
    usual = _DEFAULT_WEIGHTS if settings.model == DEFAULT_MODEL else _WEIGHTS
    return settings.file or usual, _TOKENIZER


def _in_folder(folder: Path, settings: EmbeddingSettings) -> ModelFiles:
    names = [settings.file] if settings.file else [_WEIGHTS, "model.onnx"]
    weights = next((folder / name for name in names if (folder / name).is_file()), None)
    if not weights or not (folder / _TOKENIZER).is_file():
        raise ModelError(f"{folder}: a model's folder needs `{names[0]}` and `{_TOKENIZER}`.")
    return ModelFiles(weights, folder / _TOKENIZER)
