"""Makes what a context's settings ask for. It contacts nothing, so it can refuse before a run."""

from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_knowledge.contexts import Context
from mkdocs_knowledge.convert.items import Ocr, SourceError
from mkdocs_knowledge.convert.ocr import tesseract
from mkdocs_knowledge.ingest.config import Config, SourceConfig, read_config
from mkdocs_knowledge.ingest.desk import Desk
from mkdocs_knowledge.ingest.enrichment.enricher import Enricher
from mkdocs_knowledge.ingest.enrichment.local import LocalProvider
from mkdocs_knowledge.ingest.enrichment.models import Model, model_ocr, model_provider, open_model
from mkdocs_knowledge.ingest.enrichment.vocabulary import Vocabulary
from mkdocs_knowledge.ingest.items import Source
from mkdocs_knowledge.ingest.sources.registry import source_type
from mkdocs_knowledge.problems import UsageError, needs_extra


@dataclass(frozen=True)
class Equipment:
    home: Context
    config: Config
    sources: Sequence[tuple[SourceConfig, Source]]
    """Those that are enabled."""
    ocr: Ocr
    model: Model | None

    def enricher(self, desk: Desk) -> Enricher:
        """What it knows ends up in committed notes, so it learns nothing from ignored ones."""
        cards = (card for path, card in desk.catalogue.cards.items() if not desk.ignored.path(path))
        settings, vocabulary = self.config.settings.enrichment, Vocabulary(cards)
        own = None if settings.provider == "none" else LocalProvider(vocabulary)
        provider = model_provider(self.model) if self.model else own
        return Enricher(provider, vocabulary, settings.confidence_threshold)


def equip(home: Context, *, dry: bool) -> Equipment:
    """A dry run asks no model: that may cost money, and sends text away."""
    config = read_config(home)
    settings = config.settings
    if settings.webhook:
        with needs_extra("ingest", "Sending tasks"):
            import mkdocs_knowledge.ingest.webhook  # noqa: F401
    model = open_model(settings.enrichment) if settings.enrichment.is_model else None
    sources = [(s, _source(config, number)) for number, s in enumerate(config.sources) if s.enabled]
    return Equipment(home, config, sources, _ocr(config, dry=dry), None if dry else model)


def _source(config: Config, number: int) -> Source:
    source, place = config.sources[number], f"$.sources[{number}]"
    try:
        return source_type(source.type)(source.params)
    except UsageError as error:
        raise config.document.error(f"{place}.type", config.redact(str(error))) from None
    except ValueError as error:
        raise config.document.error(f"{place}.params", config.redact(str(error))) from None


def _ocr(config: Config, *, dry: bool) -> Ocr:
    settings = config.settings.ocr
    if settings.is_model:
        read = model_ocr(open_model(settings))
        return (lambda _: "") if dry else read
    return _no_ocr if settings.provider == "none" else tesseract(settings.languages)


def _no_ocr(_: bytes) -> str:
    raise SourceError("OCR is switched off", "Choose a `provider` under `ocr` in sources.yaml")
