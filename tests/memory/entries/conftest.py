from functools import partial

import pytest

from convert.conftest import pauses, serve  # noqa: F401
from memory.entries.workspace import Workspace


@pytest.fixture
def make(tmp_path):
    return partial(Workspace.make, tmp_path)


@pytest.fixture
def vault(make):
    return make({"index.md": "# Home\n"})


@pytest.fixture(autouse=True)
def _no_waiting(pauses):  # noqa: F811
    """Retries record their pauses instead of sleeping."""
