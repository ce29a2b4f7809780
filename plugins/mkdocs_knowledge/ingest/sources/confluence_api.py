"""Confluence's REST interfaces. Cloud has a second version, and search only in the first."""

from collections.abc import Iterable, Iterator
from functools import cache
from typing import Generic, TypeVar
from urllib.parse import quote, urlsplit

import msgspec
from msgspec import field

from mkdocs_knowledge.convert import http
from mkdocs_knowledge.convert.items import SourceError
from mkdocs_knowledge.ingest.sources.atlassian import OUT_OF_SIGHT, Remote, Site, TokenError

_Entry = TypeVar("_Entry")
_Query = dict[str, str | int]
_LISTED = "version,space"


class _Json(msgspec.Struct, rename="camel", kw_only=True):
    """Both versions' fields, of which each reply has some."""


class _Links(_Json):
    next: str | None = None
    download: str = ""


class _List(_Json, Generic[_Entry]):
    results: list[_Entry]
    links: _Links = field(default_factory=_Links, name="_links")


class _User(_Json):
    type: str = ""
    display_name: str = ""


class _Version(_Json):
    number: int = 0
    when: str | None = None
    created_at: str | None = None


class _History(_Json):
    created_date: str | None = None
    created_by: _User = field(default_factory=_User)


class _Named(_Json):
    id: str | int = ""
    key: str = ""
    name: str = ""


class _Storage(_Json):
    value: str


class _Body(_Json):
    storage: _Storage | None = None


class _Metadata(_Json):
    labels: _List[_Named] | None = None


class _Restrictions(_Json):
    restrictions: dict[str, _List[object]]


class Content(_Json):
    """A page, a comment or an attachment."""

    id: str | int
    title: str = ""
    version: _Version = field(default_factory=_Version)
    space: _Named = field(default_factory=_Named)
    container: _Named = field(default_factory=_Named)
    ancestors: tuple[_Named, ...] = ()
    body: _Body = field(default_factory=_Body)
    created_at: str | None = None
    history: _History = field(default_factory=_History)
    labels: _List[_Named] | None = None
    metadata: _Metadata = field(default_factory=_Metadata)
    links: _Links = field(default_factory=_Links, name="_links")

    @property
    def storage(self) -> str:
        if self.body.storage is None:
            raise SourceError("the server sent it without its text", "Try again later")
        return self.body.storage.value

    @property
    def tags(self) -> tuple[str, ...]:
        labels = self.labels or self.metadata.labels
        return tuple(label.name for label in labels.results) if labels else ()


def literal(text: str) -> str:
    """A string in CQL."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


class DataCenter:
    def __init__(self, site: Site) -> None:
        self._site = site
        self.user_name = cache(self._user_name)
        self._has_restriction = cache(self._read_restriction)

    def sign_in(self) -> None:
        """A wrong token may be let in as a visitor, to whom the spaces look empty."""
        if self._site.get("/rest/api/user/current", _User).type == "anonymous":
            raise TokenError(self._site.base)

    def search(self, cql: str, expand: str = _LISTED) -> Iterator[Content]:
        return self._all("/rest/api/content/search", Content, {"cql": cql, "expand": expand})

    def pages(self, space: str) -> Iterator[Content]:
        query: _Query = {"spaceKey": space, "type": "page", "expand": _LISTED}
        return self._all("/rest/api/content", Content, query)

    def page(self, key: str) -> Content:
        expand = "body.storage,version,history,ancestors,metadata.labels"
        return self._site.get(f"/rest/api/content/{quote(key)}", Content, {"expand": expand})

    def comments(self, key: str) -> Iterator[Content]:
        cql = f"type=comment AND container={literal(key)} ORDER BY created"
        return self.search(cql, "body.storage,history")

    def attachments(self, key: str) -> Iterator[Remote]:
        for each in self._all(f"/rest/api/content/{quote(key)}/child/attachment", Content):
            url = f"{self._site.base}/{each.links.download.lstrip('/')}"
            yield Remote(each.title, each.title, url)

    def is_restricted(self, page: Content) -> bool:
        """A restriction holds for all pages below it. One that cannot be read counts."""
        try:
            keys = [page.id, *(each.id for each in self._above(page))]
            return any(self._has_restriction(str(key)) for key in keys)
        except http.StatusError as error:
            if error.status not in OUT_OF_SIGHT:
                raise
            return True

    def _above(self, page: Content) -> Iterable[_Named]:
        return page.ancestors

    def _read_restriction(self, key: str) -> bool:
        path = f"/rest/api/content/{quote(key)}/restriction/byOperation/read"
        found = self._site.get(
            path, _Restrictions, {"expand": "restrictions.user,restrictions.group"}
        )
        return any(each.results for each in found.restrictions.values())

    def _user_name(self, parameter: str, value: str) -> str:
        try:
            return self._site.get("/rest/api/user", _User, {parameter: value}).display_name
        except http.StatusError as error:
            if error.status not in (400, *OUT_OF_SIGHT):
                raise
            return ""

    def _all(self, path: str, shape: type[_Entry], query: _Query | None = None) -> Iterator[_Entry]:
        """Of a `next` link only the query is taken, so it cannot lead anywhere else."""
        listing = _List[shape]  # type: ignore[valid-type]
        reply, seen = self._site.get(path, listing, {**(query or {}), "limit": 250}), set()
        yield from reply.results
        while reply.links.next:
            if reply.links.next in seen:
                raise SourceError("the server's list goes round in a circle", "Try again later")
            seen.add(reply.links.next)
            reply = self._site.get(f"{path}?{urlsplit(reply.links.next).query}", listing)
            yield from reply.results


class Cloud(DataCenter):
    def pages(self, space: str) -> Iterator[Content]:
        for found in self._all("/api/v2/spaces", _Named, {"keys": space}):
            path = f"/api/v2/spaces/{quote(str(found.id))}/pages"
            for page in self._all(path, Content, {"status": "current"}):
                yield msgspec.structs.replace(page, space=found)

    def page(self, key: str) -> Content:
        query: _Query = {"body-format": "storage", "include-labels": "true"}
        return self._site.get(f"/api/v2/pages/{quote(key)}", Content, query)

    def attachments(self, key: str) -> Iterator[Remote]:
        folder = f"{self._site.base}/rest/api/content/{quote(key)}/child/attachment"
        for each in self._all(f"/api/v2/pages/{quote(key)}/attachments", Content):
            yield Remote(each.title, each.title, f"{folder}/{quote(str(each.id))}/download")

    def _above(self, page: Content) -> Iterable[_Named]:
        return self._all(f"/api/v2/pages/{quote(str(page.id))}/ancestors", _Named)
