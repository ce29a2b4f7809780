"""The server over HTTP: on this machine only, and only for clients that have the token."""

import os
import secrets
import socket
from contextlib import suppress
from typing import Any

import uvicorn
from mcp.server import MCPServer
from mcp.server.transport_security import TransportSecuritySettings
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send

from mkdocs_knowledge.problems import UsageError, log
from mkdocs_knowledge.text.addresses import is_loopback

TOKEN_VARIABLE = "KNOWLEDGE_MCP_TOKEN"
_SHORTEST_TOKEN = 16


def serve_http(server: MCPServer[Any], address: str) -> None:
    given = os.environ.get(TOKEN_VARIABLE, "").strip()
    if given and len(given) < _SHORTEST_TOKEN:
        raise UsageError(f"{TOKEN_VARIABLE} needs at least {_SHORTEST_TOKEN} characters.")
    token = given or secrets.token_urlsafe(24)
    host, listener = _listen(address)
    # A web page can point its own host name at this machine, so only these names are answered.
    names = [f"{name}:*" for name in (host, "localhost")]
    security = TransportSecuritySettings(
        allowed_hosts=names, allowed_origins=[f"http://{name}" for name in names]
    )
    app = _with_token(server.streamable_http_app(transport_security=security), token)
    log.info("Serving on http://%s:%d/mcp", host, listener.getsockname()[1])
    if not given:
        log.info("Clients must send the header: Authorization: Bearer %s", token)
    config = uvicorn.Config(app, log_level="warning", ws="none", timeout_graceful_shutdown=2)
    with listener, suppress(KeyboardInterrupt):
        uvicorn.Server(config).run([listener])


def _listen(address: str) -> tuple[str, socket.socket]:
    host, _, port = address.rpartition(":")
    host = host or "127.0.0.1"
    if not (port.isdecimal() and int(port) < 2**16):
        raise UsageError(f"`--http` takes a port, such as 8765 or 127.0.0.1:8765, not `{address}`.")
    if not is_loopback(host):
        raise UsageError(f"`--http` serves only this machine, not {host}. Use 127.0.0.1.")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    return host, socket.create_server((host.strip("[]"), int(port)), family=family)


def _with_token(app: ASGIApp, token: str) -> ASGIApp:
    refusal = PlainTextResponse("Send the token.", 401, {"WWW-Authenticate": "Bearer"})

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        is_let_in = scope["type"] == "lifespan" or _holds(Headers(scope=scope), token)
        await (app if is_let_in else refusal)(scope, receive, send)

    return guard


def _holds(headers: Headers, token: str) -> bool:
    scheme, _, sent = headers.get("authorization", "").partition(" ")
    return scheme.lower() == "bearer" and secrets.compare_digest(sent.encode(), token.encode())
