"""OpenTelemetry spans, where its API is installed. The host program chooses where they go."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager

try:
    from opentelemetry.trace import Tracer, get_tracer

    _TRACER: Tracer | None = get_tracer("mkdocs_knowledge")
except ModuleNotFoundError:
    _TRACER = None

_SHOWN = ("event", "event_id", "context", "subject", "trace", "agent", "module", "revision")


@contextmanager
def span(name: str, facts: Mapping[str, object]) -> Iterator[None]:
    """Only identifiers become attributes: traces are read by more people than the vault is."""
    if not _TRACER:
        yield
        return
    attributes = {f"knowledge.{key}": str(facts[key]) for key in _SHOWN if facts.get(key)}
    with _TRACER.start_as_current_span(f"memory.{name.replace(' ', '_')}", attributes=attributes):
        yield
