import os
import sys
from contextlib import ExitStack

import pytest
from anyio.from_thread import start_blocking_portal
from mcp import Client, StdioServerParameters

from mkdocs_knowledge.mcp.server import make_server
from mkdocs_knowledge.mcp.view import AgentView
from mkdocs_knowledge.project.project import Project


class Agent:
    """The SDK's client, for tests that are not async."""

    def __init__(self, portal, client):
        self._portal, self._client = portal, client

    def tools(self):
        return {tool.name: tool for tool in self._portal.call(self._client.list_tools).tools}

    def reply(self, tool, **arguments):
        """An error's text, or the structured result."""
        reply = self._portal.call(self._client.call_tool, tool, arguments)
        if reply.is_error:
            return reply.content[0].text
        return reply.structured_content.get("result", reply.structured_content)

    def __call__(self, tool, **arguments):
        reply = self.reply(tool, **arguments)
        assert not isinstance(reply, str), reply
        return reply


@pytest.fixture
def connect():
    """An agent, on a transport or a server."""
    with start_blocking_portal() as portal, ExitStack() as clients:
        yield lambda to: Agent(
            portal, clients.enter_context(portal.wrap_async_context_manager(Client(to)))
        )


@pytest.fixture
def inside(connect):
    """An agent whose server is in this process, which starts sooner."""

    def start(vault, *, contexts=(), private=False, write=False, published=False, default=None):
        project = Project.find(vault, default)
        view = AgentView(project, contexts, private=private, writes_published=published)
        return connect(make_server(view, write=write or published))

    return start


@pytest.fixture
def agent(connect):
    """An agent with a `knowledge mcp` process of its own."""

    def start(vault, *options):
        arguments = ["-m", "mkdocs_knowledge", "mcp", "--vault", str(vault), *options]
        return connect(
            StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
        )

    return start
