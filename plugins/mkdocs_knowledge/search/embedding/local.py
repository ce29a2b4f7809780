"""A sentence model, run by ONNX Runtime on this machine."""

import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import numpy as np
from tokenizers import CompiledTokenizer, Tokenizer, Truncation

from mkdocs_knowledge.search.embedding.embedder import Vectors
from mkdocs_knowledge.search.embedding.models import EmbeddingSettings, ModelError, ModelFiles
from mkdocs_knowledge.storage.formats import checksum

_FATAL = 4


class LocalModel:
    """Embeds texts with ONNX Runtime, which is loaded on first use."""

    def __init__(self, files: ModelFiles, settings: EmbeddingSettings) -> None:
        self._files, self._settings = files, settings
        stamps = ((file.resolve(), file.stat()) for file in files)
        self.identity = repr([(path, status.st_size, status.st_mtime) for path, status in stamps])

    def fingerprint(self) -> str:
        return self._checksums

    def tokens(self, text: str) -> int:
        return len(self._tokenizer.encode(text, truncation=None).ids)

    def embed(self, texts: Sequence[str]) -> Vectors:
        """Embed each text alone. In a batch, private notes could affect a public vector."""
        session, tokenizer = self._session, self._tokenizer
        with self._reporting("fails"), ThreadPoolExecutor(os.cpu_count()) as cores:
            encodings = tokenizer.encode_batch(list(texts))
            return np.stack(list(cores.map(lambda each: self._run(session, each.ids), encodings)))

    def _run(self, session: Any, ids: list[int]) -> Vectors:
        row = np.array([ids], dtype=np.int64)
        inputs = {"input_ids": row, "attention_mask": row * 0 + 1, "token_type_ids": row * 0}
        feed = {wanted.name: inputs[wanted.name] for wanted in session.get_inputs()}
        states: Vectors = session.run(None, feed)[0][0]
        if states.ndim == 1:  # The model pools by itself.
            return states
        pooled: Vectors = states[0] if self._settings.pooling == "cls" else states.mean(axis=0)
        return pooled

    @cached_property
    def _checksums(self) -> str:
        return " ".join(map(checksum, self._files))

    @cached_property
    def _session(self) -> Any:
        import onnxruntime  # Slow to import, and every vector may be in the cache.

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, _FATAL
        with self._reporting("cannot be loaded"):
            return onnxruntime.InferenceSession(
                self._files.weights, options, providers=["CPUExecutionProvider"]
            )

    @cached_property
    def _tokenizer(self) -> CompiledTokenizer:
        with self._reporting("has a tokenizer that cannot be loaded"):
            tokenizer = Tokenizer.from_file(str(self._files.tokenizer))
        tokenizer.truncation, tokenizer.padding = Truncation(self._settings.max_tokens), None
        return tokenizer.compile()

    @contextmanager
    def _reporting(self, failure: str) -> Iterator[None]:
        try:
            yield
        except Exception as error:  # The errors of these libraries have no narrower base.
            cause = f"The model {self._settings.model} {failure}: {str(error).strip()}"
            raise ModelError(f"{cause}. Check its files and `embedding`.") from None
