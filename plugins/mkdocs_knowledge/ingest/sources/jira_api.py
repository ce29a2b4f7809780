"""Jira's REST interfaces. Cloud pages a search by tokens, and Data Center by offsets."""

from collections.abc import Iterator
from urllib.parse import quote

import msgspec
from msgspec import field

from mkdocs_knowledge.convert.items import SourceError
from mkdocs_knowledge.ingest.sources.atlassian import Remote, Site

_PAGE = 100
_STUCK = ("the server's list breaks off or goes round in a circle", "Try again later")


class _Json(msgspec.Struct, rename="camel", kw_only=True):
    """Jira writes null for a field without a value, and leaves out one that is hidden."""


class Named(_Json):
    name: str = ""
    display_name: str = ""
    key: str = ""

    def __str__(self) -> str:
        return self.display_name or self.name or self.key


class _Attachment(_Json):
    id: str | int
    filename: str


class _LinkType(_Json):
    inward: str = ""
    outward: str = ""


class _Link(_Json):
    type: _LinkType
    inward_issue: Named | None = None
    outward_issue: Named | None = None


class _Fields(_Json):
    summary: str
    updated: str
    created: str | None = None
    description: object = None
    status: Named | None = None
    issuetype: Named | None = None
    priority: Named | None = None
    resolution: Named | None = None
    project: Named | None = None
    assignee: Named | None = None
    reporter: Named | None = None
    parent: Named | None = None
    security: Named | None = None
    duedate: str | None = None
    labels: list[str] | None = None
    components: list[Named] | None = None
    fix_versions: list[Named] | None = None
    subtasks: list[Named] | None = None
    issuelinks: list[_Link] | None = None
    attachment: list[_Attachment] | None = None


class _Rendered(_Json):
    description: str | None = None


class Issue(_Json):
    id: str | int
    key: str
    fields: _Fields
    rendered_fields: _Rendered = field(default_factory=_Rendered)


class Comment(_Json):
    rendered_body: str
    created: str | None = None
    author: Named | None = None
    visibility: object = None
    jsd_public: bool = True

    @property
    def is_restricted(self) -> bool:
        return bool(self.visibility) or not self.jsd_public


class _Issues(_Json):
    issues: list[Issue]
    total: int = 0
    next_page_token: str | None = None
    is_last: bool = True


class _Comments(_Json):
    comments: list[Comment]
    total: int


_FIELDS = ",".join(each.encode_name for each in msgspec.structs.fields(_Fields))


class DataCenter:
    _root = "/rest/api/2"

    def __init__(self, site: Site) -> None:
        self._site = site

    def sign_in(self) -> None:
        """A search with an expired token may succeed, and find nothing."""
        self._site.get(f"{self._root}/myself", Named)

    def search(self, jql: str) -> Iterator[Issue]:
        start, total = 0, 1
        while start < total:
            reply = self._site.get(
                f"{self._root}/search", _Issues, _query(jql) | {"startAt": start}
            )
            if not reply.issues and start < reply.total:
                raise SourceError(*_STUCK)
            start, total = start + len(reply.issues), reply.total
            yield from reply.issues

    def comments(self, issue: Issue) -> Iterator[Comment]:
        path, start, total = f"{self._root}/issue/{quote(issue.key)}/comment", 0, 1
        while start < total:
            query: dict[str, str | int] = {"expand": "renderedBody", "maxResults": _PAGE}
            reply = self._site.get(path, _Comments, query | {"startAt": start})
            if not reply.comments and start < reply.total:
                raise SourceError(*_STUCK)
            start, total = start + len(reply.comments), reply.total
            yield from reply.comments

    def has_security_level(self, key: str) -> bool:
        query: dict[str, str | int] = {"fields": "summary,updated,security"}
        issue = self._site.get(f"{self._root}/issue/{quote(key)}", Issue, query)
        return issue.fields.security is not None

    def attachments(self, issue: Issue) -> Iterator[Remote]:
        for each in issue.fields.attachment or []:
            yield Remote(str(each.id), each.filename, self._site.base + self._download_path(each))

    def _download_path(self, file: _Attachment) -> str:
        return f"/secure/attachment/{quote(str(file.id))}/{quote(file.filename, safe='')}"


class Cloud(DataCenter):
    _root = "/rest/api/3"

    def search(self, jql: str) -> Iterator[Issue]:
        query, seen = _query(jql), set()
        while True:
            reply = self._site.get(f"{self._root}/search/jql", _Issues, query)
            yield from reply.issues
            if reply.is_last and not reply.next_page_token:
                return
            if not reply.next_page_token or reply.next_page_token in seen:
                raise SourceError(*_STUCK)
            seen.add(reply.next_page_token)
            query["nextPageToken"] = reply.next_page_token

    def _download_path(self, file: _Attachment) -> str:
        return f"{self._root}/attachment/content/{quote(str(file.id))}"


def _query(jql: str) -> dict[str, str | int]:
    return {"jql": jql, "fields": _FIELDS, "expand": "renderedFields", "maxResults": _PAGE}
