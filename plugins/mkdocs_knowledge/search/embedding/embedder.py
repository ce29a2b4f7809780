"""Cuts texts into chunks, embeds them, and caches the vectors. It needs the `ai` extra."""

import logging
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import accumulate
from math import ceil
from typing import NamedTuple, Protocol

import msgspec
import numpy as np
from numpy.typing import NDArray

from mkdocs_knowledge.problems import log
from mkdocs_knowledge.search.documents import pack
from mkdocs_knowledge.search.embedding.models import EmbeddingSettings, ModelError
from mkdocs_knowledge.storage.cache import Cache, digest
from mkdocs_knowledge.text.progress import Progress

Vectors = NDArray[np.float32]

_BREAKS = tuple(map(re.compile, (r"\n", r"[.!?]\s|[。！？]", r"\s")))
"""Best first."""

_FORMAT = "1"
_WIDTH = "width"
_SAVED_EVERY = 40_000
"""Characters. An interruption loses no more work than this."""
_MIN_ANNOUNCED = 300
_MAX_QUERY_LENGTH = 4_000


def unit_length(vectors: Vectors) -> Vectors:
    """Scale vectors to length one, so that a dot product is a cosine. Zero stays zero."""
    lengths = np.linalg.norm(vectors, axis=-1, keepdims=True)
    return np.asarray(vectors / np.maximum(lengths, 1e-12), dtype=np.float32)


def chunks(text: str, tokens: Callable[[str], int], limit: int) -> Iterator[str]:
    """Cut a text into chunks of about equal length, each within the limit of tokens."""
    count = tokens(text)
    if count <= limit or len(text) < 2:
        yield text
        return
    parts = ceil(count / (0.9 * limit))  # The room is for moving a cut to a break.
    cut = _break_near(text, len(text) * (parts // 2) // parts, len(text) // parts // 3)
    yield from chunks(text[:cut], tokens, limit)
    yield from chunks(text[cut:], tokens, limit)


def _break_near(text: str, position: int, radius: int) -> int:
    for pattern in _BREAKS:
        ends = [
            found.end() for found in pattern.finditer(text, position - radius, position + radius)
        ]
        if ends:
            return min(ends, key=lambda end: abs(end - position))
    return max(position, 1)


class EmbeddingModel(Protocol):
    """A model that turns texts into vectors."""

    identity: str
    """Another identity may give other vectors."""

    def fingerprint(self) -> str:
        """Return an identity that is the same on every machine."""

    def tokens(self, text: str) -> int: ...

    def embed(self, texts: Sequence[str]) -> Vectors: ...


class EmbeddingInput(NamedTuple):
    """A text to embed."""

    prefix: str
    """Stands before each chunk of the body, to say what it is about."""
    body: str


class ChunkVectors(msgspec.Struct, array_like=True, gc=False):
    """The vectors of one text's chunks, as the cache stores them."""

    starts: list[int]
    """Where each chunk starts in the body."""
    rows: bytes
    """Their vectors."""


_DECODER = msgspec.msgpack.Decoder(ChunkVectors)


def stacked(embedded: Sequence[ChunkVectors]) -> Vectors:
    """Return the vectors of all chunks as one matrix."""
    count = sum(len(each.starts) for each in embedded)
    numbers = np.frombuffer(b"".join(each.rows for each in embedded), dtype=np.float32)
    return numbers.reshape(count, -1 if count else 0)


@contextmanager
def embedding_progress(count: int) -> Iterator[Callable[[int], None]]:
    """Show the progress of embedding sections, and yield the function that advances it."""
    if count > _MIN_ANNOUNCED:
        log.info("Embedding %s sections. An interrupted run resumes.", f"{count:,}")
    progress = Progress(wanted=log.isEnabledFor(logging.INFO))
    progress.start("Embedding", count)
    try:
        yield progress.advance
    finally:
        progress.clear()


class Embedder:
    """Embeds texts of any length, each only once for a model."""

    def __init__(
        self, model: EmbeddingModel, settings: EmbeddingSettings, owner: Sequence[str]
    ) -> None:
        self.name, self._model, self.settings = settings.model, model, settings
        self._method = (settings.max_tokens, settings.pooling, settings.text_prefix)
        self._cache = Cache("vectors", _FORMAT, repr((model.identity, *self._method)), *owner)
        self._width: bytes | None = None

    def fingerprint(self) -> str:
        """Return a name that is the same on every machine that gives the same vectors."""
        return digest(_FORMAT, self._model.fingerprint(), repr(self._method))

    def width(self) -> int:
        """Return the length of the model's vectors."""
        return int(self._width or self._cache.read(_WIDTH) or len(self.query(_WIDTH)))

    def query(self, text: str) -> Vectors:
        """Return a query's vector, which is not cached."""
        first = self.chunks(self.settings.query_prefix + _valid_unicode(text[:_MAX_QUERY_LENGTH]))[
            0
        ]
        vector: Vectors = self._embed([first])[0]
        return vector

    def vectors(self, texts: Iterable[str]) -> Vectors:
        """Return one vector for each text: the mean of its chunks."""
        embedded = self.embed([EmbeddingInput("", text) for text in texts])
        rows = [stacked([each]).mean(axis=0) for each in embedded]
        return unit_length(np.stack(rows)) if rows else stacked([])

    def tokens(self, text: str) -> int:
        return self._model.tokens(text)

    def chunks(self, text: str, reserved: int = 0) -> list[str]:
        return list(chunks(text, self._model.tokens, self.settings.max_tokens - reserved))

    def backlog(self, texts: Sequence[EmbeddingInput]) -> int:
        """Return how many characters of these texts are not embedded yet."""
        known = self._cache.keys()
        return sum(_length(text) for text in set(texts) if digest(*text) not in known)

    def embed(self, texts: Sequence[EmbeddingInput], *, prune: bool = False) -> list[ChunkVectors]:
        """Return each text's vectors. With `prune`, the cache drops all others."""
        keys = [digest(*text) for text in texts]
        known = self._cache.read_many(keys)
        known |= self._embed_missing(
            {k: t for k, t in zip(keys, texts, strict=True) if k not in known}
        )
        if prune:
            self._cache.update({}, kept=[*keys, _WIDTH])
        return [_DECODER.decode(known[key]) for key in keys]

    def embed_unsaved(self, texts: Sequence[EmbeddingInput]) -> list[ChunkVectors]:
        """Return what `embed` does, but add nothing to the cache."""
        known = self._cache.read_many([digest(*text) for text in texts])
        if missing := {key: text for text in texts if (key := digest(*text)) not in known}:
            known.update(zip(missing, self._embed_batch(list(missing.values())), strict=True))
        return [_DECODER.decode(known[digest(*text)]) for text in texts]

    def _embed_missing(self, texts: Mapping[str, EmbeddingInput]) -> dict[str, bytes]:
        made: dict[str, bytes] = {}
        with embedding_progress(len(texts)) as advance:
            for keys in filter(None, pack(texts, lambda key: _length(texts[key]), _SAVED_EVERY)):
                batch = dict(
                    zip(keys, self._embed_batch([texts[key] for key in keys]), strict=True)
                )
                self._cache.add(batch)
                made |= batch
                advance(len(keys))
        return made

    def _embed_batch(self, texts: Sequence[EmbeddingInput]) -> Iterable[bytes]:
        prefixes = [self._prefix(text.prefix) for text in texts]
        bodies = [
            self.chunks(_valid_unicode(text.body), reserved=self._model.tokens(prefix))
            for text, prefix in zip(texts, prefixes, strict=True)
        ]
        inputs = [
            prefix + part for prefix, body in zip(prefixes, bodies, strict=True) for part in body
        ]
        rows = iter(self._embed([each or " " for each in inputs]))
        for body in bodies:
            starts = [0, *accumulate(map(len, body[:-1]))]
            yield msgspec.msgpack.encode(ChunkVectors(starts, b"".join(next(rows) for _ in body)))

    def _embed(self, texts: Sequence[str]) -> Vectors:
        vectors = unit_length(self._model.embed(texts))
        width = str(vectors.shape[1]).encode()
        known, self._width = self._width or self._cache.read(_WIDTH), width
        if known is None:
            self._cache.add({_WIDTH: width})
        elif known != width:
            self._cache.update({_WIDTH: width})
            raise ModelError(f"{self.name} now gives vectors of another length. Try again.")
        return vectors

    def _prefix(self, prefix: str) -> str:
        """Return the text to put before each chunk, cut to half of the model's tokens."""
        kept = self.chunks(_valid_unicode(prefix), reserved=self.settings.max_tokens // 2)[0]
        return self.settings.text_prefix + (f"{kept}\n" if kept else "")


def _length(text: EmbeddingInput) -> int:
    return len(text.prefix) + len(text.body)


def _valid_unicode(text: str) -> str:
    """Replace the lone surrogates that a command line or JSON can bring."""
    return text.encode(errors="replace").decode()
