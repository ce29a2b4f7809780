import os
import shutil
from pathlib import Path

import pytest

from convert.loopback import Server
from convert.samples import no_ocr, read_file
from mkdocs_knowledge.convert import retry
from mkdocs_knowledge.convert.ocr import tesseract

IN_CI = bool(os.environ.get("CI"))


@pytest.fixture(autouse=True)
def pauses(monkeypatch):
    """The seconds that the client would have slept."""
    asked = []
    monkeypatch.setattr(retry, "sleep", asked.append)
    monkeypatch.setenv("no_proxy", "*")
    return asked


@pytest.fixture
def serve():
    servers = []

    def start(answer):
        servers.append(Server(answer))
        return servers[-1]

    yield start
    for server in servers:
        server.close()


@pytest.fixture
def read(tmp_path, monkeypatch):
    """Save a file, and give all that is read from it."""
    monkeypatch.chdir(tmp_path)

    def save_and_read(name, content, ocr=no_ocr):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return list(read_file(path, ocr))

    return save_and_read


@pytest.fixture
def real_ocr():
    if not shutil.which("tesseract"):
        (pytest.fail if IN_CI else pytest.skip)("The OCR tests need Tesseract on PATH.")
    return tesseract("eng")
