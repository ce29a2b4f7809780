"""An embedding model behind an OpenAI-compatible endpoint."""

import json
from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from mkdocs_knowledge.convert import http
from mkdocs_knowledge.convert.items import SourceError
from mkdocs_knowledge.search.embedding.embedder import Vectors
from mkdocs_knowledge.search.embedding.models import EmbeddingSettings, ModelError
from mkdocs_knowledge.text.tokens import estimated_tokens

_TEXTS_PER_REQUEST = 32


class _Row(Struct):
    embedding: list[float]
    index: int = 0  # Gemini leaves a 0 out.


class _Reply(Struct):
    data: list[_Row]


class EndpointModel:
    """Embeds texts by requests to an endpoint."""

    def __init__(self, settings: EmbeddingSettings) -> None:
        self._settings = settings
        self._credentials = http.Credentials.of_endpoint(
            settings.base_url, "embeddings", settings.api_key
        )
        self.identity = f"{settings.base_url.partition('?')[0]} {settings.model}"

    def fingerprint(self) -> str:
        return self.identity

    def tokens(self, text: str) -> int:
        return estimated_tokens(text)  # The endpoint's tokenizer is unknown.

    def embed(self, texts: Sequence[str]) -> Vectors:
        starts = range(0, len(texts), _TEXTS_PER_REQUEST)
        try:
            with http.Client(self._credentials) as client:
                batches = [
                    self._request(client, texts[at : at + _TEXTS_PER_REQUEST]) for at in starts
                ]
        except SourceError as error:
            raise ModelError(
                f"The embedding model failed: {error.cause}. {error.remedy}."
            ) from None
        rows = [row for batch in batches for row in batch]
        if len({len(row) for row in rows}) > 1 or not np.isfinite(rows).all() or not rows[0]:
            raise ModelError("The embedding model gave vectors that are empty or not alike.")
        return np.array(rows, dtype=np.float32)

    def _request(self, client: http.Client, texts: Sequence[str]) -> list[list[float]]:
        request = {"model": self._settings.model, "input": texts, "encoding_format": "float"}
        reply = client.post(self._credentials.url, json.dumps(request).encode(), repeatable=True)
        rows = sorted(reply.json(_Reply).data, key=lambda row: row.index)
        if [row.index for row in rows] != list(range(len(texts))):
            raise SourceError("it did not give one vector for each text", "Check `embedding`")
        return [row.embedding for row in rows]
