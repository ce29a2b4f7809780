"""Which model the plugin's `embedding` option names."""

from importlib.util import find_spec
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct

from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.project.project import Project

DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
_LIBRARIES = ("numpy", "onnxruntime", "tokenizers", "huggingface_hub")


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    model: Annotated[str, Meta(min_length=1)] = DEFAULT_MODEL
    file: str = ""
    max_tokens: Annotated[int, Meta(ge=32, le=32_768)] = 256
    pooling: Literal["mean", "cls"] = "mean"
    query_prefix: str = ""
    text_prefix: str = ""
    base_url: str = ""
    api_key: str | None = None


class ModelError(UsageError):
    """The model cannot be had, or does not answer."""


def settings_of(project: Project) -> Settings:
    written = project.read_settings().options.embedding
    try:
        settings = msgspec.convert(written, Settings)
    except msgspec.ValidationError as error:
        raise UsageError(f"{project.settings}: `embedding` is not valid: {error}.") from None
    if settings.base_url and "model" not in written:
        raise UsageError(f"{project.settings}: `embedding` has a `base_url`, but no `model`.")
    return settings


def is_installed() -> bool:
    return all(map(find_spec, _LIBRARIES))
