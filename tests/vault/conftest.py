import pytest

from mkdocs_knowledge.project.scope import Scope
from mkdocs_knowledge.vault.reader import VaultReader
from sites import write


@pytest.fixture
def read(tmp_path):
    """Write files into `tmp_path / "vault"`, and read that."""
    return lambda files, **scope: VaultReader(
        write(tmp_path / "vault", files), Scope(**scope)
    ).vault()


@pytest.fixture
def note(read):
    """The note that has these lines as its frontmatter."""
    return lambda head: read({"a.md": f"---\n{head}\n---\nBody".encode()}).notes["a.md"]
