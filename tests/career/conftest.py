import json

import pytest
import yaml

from convert.loopback import Answer, Server
from sites import write


@pytest.fixture
def model(vault, monkeypatch):
    """Configure a model on loopback that gives this answer, and return its server."""
    monkeypatch.setenv("no_proxy", "*")
    servers = []

    def start(answer):
        reply = Answer({"choices": [{"message": {"content": json.dumps(answer)}}]})
        servers.append(server := Server(lambda _: reply))
        settings = {"enrichment": {"provider": "openai", "model": "m", "base_url": server.url}}
        write(vault, {"sources.yaml": yaml.safe_dump({"settings": settings})})
        return server

    yield start
    for server in servers:
        server.close()
