import pytest

from mkdocs_knowledge.vault.reader import Reader
from mkdocs_knowledge.vault.scope import Scope
from sites import write


@pytest.fixture
def read(tmp_path):
    """Write files into `tmp_path / "vault"`, and read that."""
    return lambda files, **scope: Reader(write(tmp_path / "vault", files), Scope(**scope)).vault()


@pytest.fixture
def note(read):
    """The note that has these lines as its frontmatter."""
    return lambda head: read({"a.md": f"---\n{head}\n---\nBody".encode()}).notes["a.md"]
