"""`sources.yaml`: a context's sources and settings. All of it is checked before anything starts."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from pathlib import PureWindowsPath
from typing import Annotated, Any

from msgspec import Meta, Struct, field

from mkdocs_knowledge.contexts import Context
from mkdocs_knowledge.ingest.redaction import secrets_in
from mkdocs_knowledge.ingest.templates import unknown_placeholder
from mkdocs_knowledge.ingest.yamlfile import SettingsFile
from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.text.cleaning import is_url

FILE = "sources.yaml"
INTERVALS = {
    "on-push": timedelta(0),
    "hourly": timedelta(hours=1),
    "daily": timedelta(days=1),
    "weekly": timedelta(weeks=1),
    "manual": None,
}
GIVEN_FILES, INBOX_FILES = OWN_SOURCES = ("files", "inbox")

_MODELS = ("openai", "kiro")


class _Strict(Struct, forbid_unknown_fields=True, frozen=True):
    pass


class SourceConfig(_Strict, frozen=True):
    name: Annotated[str, Meta(min_length=1)]
    type: str
    params: dict[str, Any] = {}
    target_folder: str = ""
    sync_frequency: str = "manual"
    enabled: bool = True
    shareable: bool = False


class ModelConfig(_Strict, frozen=True):
    provider: str = ""
    model: str = ""
    base_url: str = ""
    api_key: str = ""
    timeout: Annotated[float, Meta(gt=0)] = 120

    @property
    def is_model(self) -> bool:
        return self.provider in _MODELS


class EnrichmentConfig(ModelConfig, frozen=True):
    provider: str = "local"
    confidence_threshold: Annotated[float, Meta(ge=0, le=1)] = 0.7


class OcrConfig(ModelConfig, frozen=True):
    provider: str = "tesseract"
    languages: str = "eng"


class EventsConfig(_Strict, frozen=True):
    url: str
    headers: dict[str, str] = {}


class WebhookConfig(EventsConfig, frozen=True):
    body: dict[str, Any] | None = None
    id_field: str = "id"


class GitConfig(_Strict, frozen=True):
    auto_commit: bool = True


class Settings(_Strict, frozen=True):
    create_tasks: bool | None = None
    tasks: WebhookConfig | None = None
    events: EventsConfig | None = None
    enrichment: EnrichmentConfig = field(default_factory=EnrichmentConfig)
    ocr: OcrConfig = field(default_factory=OcrConfig)
    git: GitConfig = field(default_factory=GitConfig)

    @property
    def webhook(self) -> WebhookConfig | None:
        return None if self.create_tasks is False else self.tasks


class _File(_Strict, frozen=True):
    version: str | int = "1.0"
    sources: list[SourceConfig] = []
    settings: Settings = field(default_factory=Settings)


@dataclass(frozen=True)
class Config:
    sources: list[SourceConfig]
    settings: Settings
    secrets: tuple[str, ...]
    document: SettingsFile

    def redact(self, text: str) -> str:
        for secret in self.secrets:
            text = text.replace(secret, "REDACTED")
        return text


def read_config(home: Context, *, needs_secrets: bool = True) -> Config:
    """For a command that runs no source and no model, a variable may be unset."""
    if home.file("sources.yml").exists() and not home.file(FILE).exists():
        raise UsageError(f"{home.file('sources.yml')}: rename it to {FILE}.")
    document = SettingsFile(home.file(FILE), os.environ, is_strict=needs_secrets)
    file = document.read(_File)
    faults = (*_source_faults(file, home), *_setting_faults(file.settings))
    for place, cause in faults if needs_secrets else ():
        raise document.error(place, cause)
    return Config(file.sources, file.settings, secrets_in(file, document), document)


def read_part(home: Context, name: str) -> Config:
    """For a command that uses one of the settings: only its variables need to be set."""
    config, part = read_config(home, needs_secrets=False), f"$.settings.{name}"
    for place, cause in (*config.document.unset, *_setting_faults(config.settings)):
        if place.startswith(part):
            raise config.document.error(place, cause)
    return config


def _source_faults(file: _File, home: Context) -> Iterator[tuple[str, str]]:
    if str(file.version).partition(".")[0] != "1":
        yield "$.version", "only version 1.0 is known. Upgrade mkdocs-knowledge"
    names = set(OWN_SOURCES)
    for number, source in enumerate(file.sources):
        place = f"$.sources[{number}]"
        if source.name.casefold() in names:
            yield f"{place}.name", "the name is taken. Give each source its own"
        names.add(source.name.casefold())
        yield from _choice(f"{place}.sync_frequency", source.sync_frequency, *INTERVALS)
        if source.target_folder and not _is_usable(source.target_folder, home):
            yield f"{place}.target_folder", "it must be a plainly named folder of this context"


def _is_usable(folder: str, home: Context) -> bool:
    path = PureWindowsPath(folder)
    is_odd = any(re.search(r'^\.|[\x00-\x1f<>:"|?*#^\[\]]', part) for part in path.parts)
    return not (path.anchor or is_odd) and home.owns(home.path(path.as_posix()))


def _setting_faults(settings: Settings) -> Iterator[tuple[str, str]]:
    yield from _model_faults("$.settings.enrichment", settings.enrichment, "local")
    yield from _model_faults("$.settings.ocr", settings.ocr, "tesseract")
    if settings.events:
        yield from _webhook_faults("$.settings.events", settings.events)
    if not (tasks := settings.tasks):
        if settings.create_tasks:
            yield "$.settings.create_tasks", "it needs `tasks`, with the `url` to send them to"
        return
    yield from _webhook_faults("$.settings.tasks", tasks)
    if name := unknown_placeholder(tasks.body):
        yield "$.settings.tasks.body", f"a task has no `{name}`"


def _webhook_faults(place: str, hook: EventsConfig) -> Iterator[tuple[str, str]]:
    if not is_url(hook.url):
        yield f"{place}.url", "it must be an http or https address"
    if not all(t.isascii() and t.isprintable() for pair in hook.headers.items() for t in pair):
        yield f"{place}.headers", "a header may hold only one line of ASCII"


def _model_faults(place: str, model: ModelConfig, own: str) -> Iterator[tuple[str, str]]:
    yield from _choice(f"{place}.provider", model.provider, own, *_MODELS, "none")
    if model.provider == "openai" and not (is_url(model.base_url) and model.model):
        yield place, "`openai` needs a `model`, and an http or https `base_url`"
    if not (model.api_key.isascii() and model.api_key.isprintable()):
        yield f"{place}.api_key", "it may hold only one line of ASCII"


def _choice(place: str, value: str, *known: str) -> Iterator[tuple[str, str]]:
    if value not in known:
        yield place, f"it must be one of {', '.join(known)}"
