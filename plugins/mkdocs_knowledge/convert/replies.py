"""What comes of an HTTP request: a reply, or an error that names no more than the server."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import TypeVar

import httpx2
import msgspec

from mkdocs_knowledge.convert.addresses import origin
from mkdocs_knowledge.convert.items import SourceError

_Shape = TypeVar("_Shape")
TRY_AGAIN = "Try again later"
PASSING = frozenset({408, 429, 500, 502, 503, 504})
"""The statuses of a fault that may be over by the next attempt."""
_REMEDIES = {
    400: "Check the settings that make up the request",
    401: "Check the token: it may have expired",
    403: "Check that the account may read it",
    404: "Check the address, and that the account may see it",
}


@dataclass(frozen=True, slots=True)
class Reply:
    url: str = field(repr=False)
    """After any redirects."""
    status: int
    headers: Mapping[str, str] = field(repr=False)
    content: bytes = field(repr=False)

    def json(self, shape: type[_Shape]) -> _Shape:
        """A reply of another shape, such as a login page, is an error and never an empty result."""
        try:
            return msgspec.json.decode(self.content, type=shape)
        except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
            cause = f"{origin(self.url)} did not answer with the expected JSON"
            raise SourceError(cause, "Check the address, and that no login page hides it") from None


class StatusError(SourceError):
    """The server answered, with something other than success."""

    def __init__(self, reply: Reply) -> None:
        status = f"{reply.status} {httpx2.codes.get_reason_phrase(reply.status)}".strip()
        remedy = TRY_AGAIN if reply.status in PASSING else "Check the address"
        cause = f"{origin(reply.url)} answered {status}"
        super().__init__(cause, _REMEDIES.get(reply.status, remedy))
        self.reply, self.status, self.pause = reply, reply.status, _retry_after(reply)


class TooLargeError(SourceError):
    """The reply is past the size limit."""


class PauseError(SourceError):
    """The server asks for a longer pause than a run will wait."""


class NoReplyError(SourceError):
    """The connection failed, broke or timed out."""

    def __init__(self, cause: str, *, sent: bool) -> None:
        super().__init__(cause, "Check the address and the network, or try again later")
        self.sent = sent
        """Whether the server may have acted on the request."""


def no_reply(server: str, error: Exception) -> NoReplyError:
    if isinstance(error, httpx2.ConnectError) and "CERTIFICATE" in str(error).upper():
        return NoReplyError(f"the certificate of {server} is not trusted", sent=False)
    if isinstance(error, httpx2.ConnectError | httpx2.ConnectTimeout | httpx2.ProxyError):
        return NoReplyError(f"{server} cannot be reached", sent=False)
    if isinstance(error, httpx2.TimeoutException):
        return NoReplyError(f"{server} took too long to answer", sent=True)
    return NoReplyError(f"the reply from {server} broke off or is damaged", sent=True)


def _retry_after(reply: Reply) -> float | None:
    value = reply.headers.get("retry-after", "").strip()
    if value.replace(".", "", 1).isdecimal():
        return float(value)
    try:
        moment = parsedate_to_datetime(value)
    except ValueError:
        return None
    pause = moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)
    return max(0.0, pause.total_seconds())
