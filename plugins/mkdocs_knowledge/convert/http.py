"""The one HTTP client of ingestion: bounded in time and size, patient, and close with secrets.

A message names only a server's origin, because a path or a query may hold a token.
"""

import logging
import random
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from threading import Timer
from time import monotonic
from typing import Self

import httpx2

from mkdocs_knowledge.convert.addresses import origin, redirected, web_address
from mkdocs_knowledge.convert.items import SourceError
from mkdocs_knowledge.convert.replies import (
    PASSING,
    TRY_AGAIN,
    NoReplyError,
    PauseError,
    Reply,
    StatusError,
    TooLargeError,
    no_reply,
)
from mkdocs_knowledge.convert.retry import retry

__all__ = [
    "Client",
    "Credentials",
    "NoReplyError",
    "PauseError",
    "Reply",
    "StatusError",
    "TooLargeError",
    "origin",
]

SECONDS = 60.0
REPLY_BYTES = 50_000_000
ATTEMPTS = 4
LONGEST_WAIT = 120.0
REDIRECTS = 10

logging.getLogger("httpx2").setLevel(logging.WARNING)  # It logs every address in full.


@dataclass(frozen=True, slots=True)
class Credentials:
    url: str
    """They are sent to this address's scheme, host and port, and nowhere else."""
    headers: Mapping[str, str] = field(repr=False)

    @classmethod
    def of_endpoint(cls, base_url: str, route: str, key: str | None) -> Self:
        """For one route of an OpenAI-compatible API. Azure's base can end in a query."""
        path, mark, query = base_url.partition("?")
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        return cls(f"{path.rstrip('/')}/{route}{mark}{query}", headers)


@dataclass
class Client:
    credentials: Credentials | None = None
    seconds: float = SECONDS
    """For one attempt, with its redirects and the whole of its reply."""
    reply_bytes: int = REPLY_BYTES
    """Counted after decompression."""
    attempts: int = ATTEMPTS

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._connections.close()

    def get(
        self,
        url: str,
        params: Mapping[str, str | int] | None = None,
        *,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        address = web_address(url).copy_merge_params(params) if params else web_address(url)
        return self._persist(_Call("GET", address, headers or {}), repeatable=True)

    def post(
        self,
        url: str,
        content: bytes,
        *,
        repeatable: bool,
        headers: Mapping[str, str] | None = None,
    ) -> Reply:
        """Send JSON, unless `headers` name another type. No redirect is followed.

        What is not `repeatable` is sent again only if the server cannot have acted on it.
        """
        typed = httpx2.Headers({"Content-Type": "application/json"})
        typed.update(_sendable(headers or {}))
        return self._persist(_Call("POST", web_address(url), typed, content), repeatable=repeatable)

    @cached_property
    def _connections(self) -> httpx2.Client:
        return httpx2.Client()

    def _persist(self, call: "_Call", *, repeatable: bool) -> Reply:
        pause = partial(_pause, repeatable=repeatable)
        return retry(partial(self._attempt, call), SourceError, self.attempts, pause)

    def _attempt(self, call: "_Call") -> Reply:
        deadline = monotonic() + self.seconds
        for _ in range(REDIRECTS + 1):
            reply = self._exchange(call, deadline)
            if httpx2.codes.is_success(reply.status):
                return reply
            moved = httpx2.codes.is_redirect(reply.status) and "location" in reply.headers
            if not moved or call.method != "GET":
                raise StatusError(reply)
            call = _Call("GET", redirected(call.url, reply.headers["location"]), call.headers)
        cause = f"{origin(str(call.url))} redirects more than {REDIRECTS} times"
        raise SourceError(cause, "Check the address")

    def _exchange(self, call: "_Call", deadline: float) -> Reply:
        server = origin(str(call.url))
        try:
            response = self._send(self._request(call, deadline), deadline)
            try:
                content = self._read(response, server, deadline)
            finally:
                response.close()
        except (httpx2.HTTPError, httpx2.InvalidURL, UnicodeError) as error:
            raise no_reply(server, error) from None
        return Reply(str(call.url), response.status_code, response.headers, content)

    def _send(self, request: httpx2.Request, deadline: float) -> httpx2.Response:
        """The library's time limit is for each read, so headers that trickle would never end."""
        connections = self._connections
        watchdog = Timer(deadline - monotonic(), connections.close)
        watchdog.start()
        try:
            return connections.send(request, stream=True)
        except (httpx2.HTTPError, RuntimeError):  # The second is for a client that is closed.
            if connections.is_closed:
                raise httpx2.ReadTimeout("") from None
            raise
        finally:
            watchdog.cancel()
            watchdog.join()
            if connections.is_closed:
                del self._connections

    def _request(self, call: "_Call", deadline: float) -> httpx2.Request:
        """Not made by the library's client, which would add cookies that other ports have set."""
        headers = httpx2.Headers({"User-Agent": "mkdocs-knowledge", "Accept-Encoding": "gzip"})
        headers.update(_sendable(call.headers))
        if self.credentials and origin(self.credentials.url) == origin(str(call.url)):
            headers.update(_sendable(self.credentials.headers))
        limits = {"timeout": httpx2.Timeout(max(deadline - monotonic(), 0.001)).as_dict()}
        return httpx2.Request(
            call.method, call.url, headers=headers, content=call.content, extensions=limits
        )

    def _read(self, response: httpx2.Response, server: str, deadline: float) -> bytes:
        declared = response.headers.get("content-length", "")
        self._check_size(int(declared) if declared.isdecimal() else 0, server)
        content = bytearray()
        for chunk in response.iter_bytes():
            content += chunk
            self._check_size(len(content), server)
            if monotonic() > deadline:
                raise httpx2.ReadTimeout("")
        return bytes(content)

    def _check_size(self, size: int, server: str) -> None:
        if size > self.reply_bytes:
            cause = f"the reply from {server} is larger than {self.reply_bytes / 1e6:g} MB"
            raise TooLargeError(cause, "Download it yourself, and import the file")


@dataclass(frozen=True, slots=True, repr=False)
class _Call:
    method: str
    url: httpx2.URL
    headers: Mapping[str, str]
    content: bytes | None = None


def _sendable(headers: Mapping[str, str]) -> dict[str, str]:
    """The library's own complaint would quote the value."""
    trimmed = {name: value.strip() for name, value in headers.items()}
    for name, value in trimmed.items():
        if not (value.isascii() and value.isprintable()):
            cause = f"the header `{name}` holds a line break or a character outside ASCII"
            raise SourceError(cause, "Check the setting that it comes from")
    return trimmed


def _may_retry(error: SourceError, repeatable: bool) -> bool:
    if isinstance(error, NoReplyError):
        return repeatable or not error.sent
    return isinstance(error, StatusError) and error.status in (PASSING if repeatable else {429})


def _pause(error: SourceError, attempt: int, *, repeatable: bool) -> float | None:
    if not _may_retry(error, repeatable):
        return None
    if (asked := error.pause) is None:
        return random.uniform(0.25, 0.5) * 2.0**attempt
    if asked > LONGEST_WAIT:
        raise PauseError(f"{error.cause}, and asks for a pause of {asked:.0f} s", TRY_AGAIN)
    return asked
