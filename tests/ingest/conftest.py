from functools import partial

import pytest

from convert.conftest import pauses, read, serve  # noqa: F401
from ingest.intake import Feed, Vault
from mkdocs_knowledge.ingest import pipeline


@pytest.fixture
def vault(tmp_path, monkeypatch):
    """Makes vaults, in which `feed` is a type of source."""
    real = pipeline.source_type
    monkeypatch.setattr(pipeline, "source_type", lambda n: Feed if n == "feed" else real(n))
    return partial(Vault.make, tmp_path)
