"""Finds a local model's two files: in the user's folder, or from the model hub."""

from pathlib import Path
from typing import NamedTuple

from mkdocs_knowledge.problems import log
from mkdocs_knowledge.project.project import Project
from mkdocs_knowledge.search.embedding.settings import DEFAULT_MODEL, ModelError, Settings

_TOKENIZER, _WEIGHTS = "tokenizer.json", "onnx/model.onnx"
_DEFAULT_WEIGHTS = "onnx/model_quantized.onnx"  # It ranks as well, and much sooner.


class ModelFiles(NamedTuple):
    weights: Path
    tokenizer: Path


def files_at_hand(settings: Settings, project: Project) -> ModelFiles | None:
    """None if they have yet to be downloaded."""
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


def download(settings: Settings) -> ModelFiles:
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


def _names(settings: Settings) -> tuple[str, str]:
    usual = _DEFAULT_WEIGHTS if settings.model == DEFAULT_MODEL else _WEIGHTS
    return settings.file or usual, _TOKENIZER


def _in_folder(folder: Path, settings: Settings) -> ModelFiles:
    names = [settings.file] if settings.file else [_WEIGHTS, "model.onnx"]
    weights = next((folder / name for name in names if (folder / name).is_file()), None)
    if not weights or not (folder / _TOKENIZER).is_file():
        raise ModelError(f"{folder}: a model's folder needs `{names[0]}` and `{_TOKENIZER}`.")
    return ModelFiles(weights, folder / _TOKENIZER)
