"""Web addresses: which are usable, what a message may say of one, and where one may redirect."""

import socket
from ipaddress import ip_address

import httpx2

from mkdocs_knowledge.convert.items import SourceError


def origin(url: str) -> str:
    """The scheme, host and port. Raises `SourceError` for anything but a web address."""
    address = web_address(url)
    return f"{address.scheme}://{address.netloc.decode()}"


def web_address(url: str, base: httpx2.URL | None = None) -> httpx2.URL:
    try:
        address = base.join(url) if base else httpx2.URL(url)
        if address.scheme in ("http", "https") and address.host:
            return address
    except (httpx2.InvalidURL, ValueError):
        pass
    raise SourceError("the address is not a web address", "Give one that starts with https://")


def redirected(url: httpx2.URL, location: str) -> httpx2.URL:
    """Where a redirect leads. A stranger's server must not steer us into the user's own network."""
    target = web_address(location, url)
    is_elsewhere = (target.host, target.port) != (url.host, url.port)
    if is_elsewhere and any(_are_private(target)) and not _is_wholly_private(url):
        cause = f"{origin(str(url))} redirects to a private address, {origin(str(target))}"
        raise SourceError(cause, "If you trust it, give the address that it leads to")
    return target


def _is_wholly_private(url: httpx2.URL) -> bool:
    """Anyone can add a private address to those of their own name."""
    return set(_are_private(url)) == {True}


def _are_private(url: httpx2.URL) -> list[bool]:
    """For each of the host's addresses. Behind a proxy, a name may have none here."""
    try:
        found = socket.getaddrinfo(url.raw_host.decode(), None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError):
        return []
    addresses = (ip_address(entry[4][0]) for entry in found)
    return [not (getattr(each, "ipv4_mapped", None) or each).is_global for each in addresses]
