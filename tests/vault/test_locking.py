import pytest

from mkdocs_knowledge.problems import UsageError
from mkdocs_knowledge.storage import locking


def test_a_lock_file_that_cannot_be_opened_is_an_error(tmp_path, monkeypatch):
    monkeypatch.setattr(locking, "_shared_folder", lambda: tmp_path)
    with locking.exclusive(tmp_path, "command"):
        (file,) = tmp_path.iterdir()
    file.unlink(missing_ok=True)
    file.mkdir()
    with (
        pytest.raises(UsageError, match="cannot be locked"),
        locking.exclusive(tmp_path, "command"),
    ):
        pass
