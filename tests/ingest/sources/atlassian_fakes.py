"""Confluence and Jira, as their documentation describes them. Every list comes two at a time."""

import re
from base64 import b64encode
from dataclasses import dataclass, field
from urllib.parse import urlencode

from convert.loopback import Answer

PAGE = 2
TIME = "2026-02-03T09:30:00.000+0100"
NOT_FOUND = Answer({"statusCode": 404}, 404)


class Fake:
    """Files come from `media`, which is another host, as in the Cloud."""

    def __init__(self, serve, cloud, context):
        self.cloud, self.context = cloud, context
        self.media = serve(lambda request: request.path.encode())
        self.server = serve(self._answer)
        self.base = self.server.url + context
        self.params = {"base_url": self.base, "api_key": "sesame"}
        self.authorization = "Bearer sesame"
        if cloud:
            self.params |= {"base_url": self.server.url, "email": "ada@example.org"}
            self.authorization = f"Basic {b64encode(b'ada@example.org:sesame').decode()}"

    def _answer(self, request):
        if request.headers["Authorization"] != self.authorization:
            return self.refuse(request)
        for pattern, answer in self.routes().items():
            if found := re.fullmatch(self.context + pattern, request.path):
                return answer(request, *found.groups())
        return NOT_FOUND

    def download(self, _request, name):
        return Answer(status=302, headers={"Location": f"{self.media.url}/{name}"})


@dataclass
class Page:
    title: str
    storage: str = "<p>Text</p>"
    parent: str = ""
    version: int = 1
    restricted: bool = False
    comments: list = field(default_factory=list)
    files: list = field(default_factory=list)


class Confluence(Fake):
    def __init__(self, serve, cloud):
        super().__init__(serve, cloud, "/wiki" if cloud else "/confluence")
        self.pages = {str(number): Page(f"Page {number}") for number in range(1, 6)}

    def refuse(self, request):
        """Data Center treats the caller as a visitor."""
        if self.cloud:
            return Answer({"message": f"Bad {request.headers['Authorization']}"}, 401)
        return {"type": "anonymous", "results": []}

    def routes(self):
        shared = {
            "/rest/api/user/current": lambda _: {"type": "known"},
            "/rest/api/user": self._user,
            "/rest/api/content/search": self._search,
            r"/rest/api/content/(\d+)/restriction/byOperation/read": self._restrictions,
        }
        cloud = {
            "/api/v2/spaces": self._spaces,
            "/api/v2/spaces/77/pages": self._space,
            r"/api/v2/pages/(\d+)": self._page,
            r"/api/v2/pages/(\d+)/ancestors": lambda r, key: self._list(r, self._above(key)),
            r"/api/v2/pages/(\d+)/attachments": self._attachments,
            r"/rest/api/content/\d+/child/attachment/att-(.+)/download": self.download,
        }
        datacenter = {
            "/rest/api/content": self._space,
            r"/rest/api/content/(\d+)": self._page,
            r"/rest/api/content/(\d+)/child/attachment": self._attachments,
            "/download/attachments/(.+)": self.download,
        }
        return shared | (cloud if self.cloud else datacenter)

    def _list(self, request, entries):
        """The second version's `next` starts with the context path, and the first's does not."""
        name = "cursor" if self.cloud else "start"
        end = int(request.query.get(name, 0)) + PAGE
        path = request.path if "/v2/" in request.path else request.path.removeprefix(self.context)
        link = {"next": f"{path}?{urlencode(request.query | {name: end})}"}
        return {"results": entries[end - PAGE : end], "_links": link if entries[end:] else {}}

    def _spaces(self, request):
        return self._list(request, [{"id": "77", "key": "ENG"}] * (request.query["keys"] == "ENG"))

    def _space(self, request):
        if request.query.get("spaceKey", "ENG") != "ENG":
            return NOT_FOUND
        return self._list(request, [self._listed(key, not self.cloud) for key in self.pages])

    def _listed(self, key, with_space=True):
        page = self.pages[key]
        version = {"number": page.version, "createdAt" if self.cloud else "when": TIME}
        space = {"space": {"id": 77, "key": "ENG"}} if with_space else {"spaceId": "77"}
        return {"id": key, "title": page.title, "version": version, **space}

    def _page(self, request, key):
        if key not in self.pages:
            return NOT_FOUND
        asked = request.query.get("body-format") or request.query["expand"]
        body = {"storage": {"value": self.pages[key].storage}} if "storage" in asked else {}
        labels = {"labels": {"results": [{"name": "depot"}]}}
        more = labels if self.cloud else {"metadata": labels, "ancestors": self._above(key)}
        return self._listed(key, not self.cloud) | {"body": body} | more

    def _above(self, key):
        parent = self.pages[key].parent
        return [*self._above(parent), {"id": parent}] if parent else []

    def _attachments(self, request, key):
        files = [
            {"id": f"att-{n}", "title": n, "_links": {"download": f"/download/attachments/{n}"}}
            for n in self.pages[key].files
        ]
        return self._list(request, files)

    def _restrictions(self, _request, key):
        groups = [{"name": "staff"}] * self.pages[key].restricted
        return {"restrictions": {"user": {"results": []}, "group": {"results": groups}}}

    def _user(self, request):
        return {"displayName": "Bruno Okafor"} if "bo" in request.query.values() else NOT_FOUND

    def _search(self, request):
        cql = request.query["cql"]
        if root := re.fullmatch(r"type=page AND \(id=(\d+) OR ancestor=\1\)", cql):
            tree = [k for k in self.pages if {"id": root[1]} in [{"id": k}, *self._above(k)]]
            return self._list(request, [self._listed(key) for key in tree])
        if page := re.fullmatch(r'type=comment AND container="(\d+)" ORDER BY created', cql):
            history = {"createdBy": {"displayName": "Ada"}, "createdDate": TIME}
            bodies = ({"storage": {"value": text}} for text in self.pages[page[1]].comments)
            return self._list(request, [{"id": "9", "history": history, "body": b} for b in bodies])
        if cql == 'space="ENG" AND type IN (comment, attachment)':
            found = [
                {"id": each, "container": {"id": key}, "version": {"number": 1}}
                for key, page in self.pages.items()
                for each in page.comments + page.files
            ]
            return self._list(request, found)
        return Answer({"statusCode": 400}, 400)


class Jira(Fake):
    def __init__(self, serve, cloud):
        super().__init__(serve, cloud, "" if cloud else "/jira")
        self.params["jql"] = 'project = OPS AND summary ~ "a & b"'
        self.comments = {}
        self.issues = [
            {
                "id": str(100 + number),
                "key": f"OPS-{number}",
                "fields": {"summary": f"Task {number}", "updated": TIME, "assignee": None},
                "renderedFields": {"description": ""},
            }
            for number in range(1, 6)
        ]

    def refuse(self, request):
        """A search succeeds, and finds nothing."""
        status = 200 if "search" in request.path else 401
        headers = {"X-Seraph-LoginReason": "AUTHENTICATED_FAILED"}
        return Answer({"issues": [], "total": 0, "isLast": True}, status, headers)

    def routes(self):
        root = f"/rest/api/{3 if self.cloud else 2}"
        shared = {
            f"{root}/myself": lambda _: {"displayName": "Ada"},
            f"{root}/issue/([^/]+)/comment": self._comments,
            rf"{root}/issue/(\d+)": self._issue,
        }
        cloud = {
            r"/rest/api/\d/search": lambda _: Answer(status=410),
            f"{root}/search/jql": self._search,
            rf"{root}/attachment/content/(\d+)": self.download,
        }
        datacenter = {f"{root}/search": self._search, r"/secure/attachment/(\d+)/.+": self.download}
        return shared | (cloud if self.cloud else datacenter)

    def _search(self, request):
        if request.query["jql"] != 'project = OPS AND summary ~ "a & b"':
            return Answer({"errorMessages": [request.query["jql"]]}, 400)
        start = int(request.query.get("nextPageToken" if self.cloud else "startAt", 0))
        issues = [_with_fields(issue, request) for issue in self.issues[start : start + PAGE]]
        if not self.cloud:
            return {"issues": issues, "startAt": start, "total": len(self.issues)}
        token = str(start + PAGE) if self.issues[start + PAGE :] else None
        return {"issues": issues, "isLast": not token, "nextPageToken": token}

    def _issue(self, request, key):
        return next((_with_fields(i, request) for i in self.issues if i["id"] == key), NOT_FOUND)

    def _comments(self, request, key):
        start, comments = int(request.query["startAt"]), self.comments.get(key, [])
        return {"comments": comments[start : start + PAGE], "total": len(comments)}


def _with_fields(issue, request):
    asked = request.query["fields"].split(",")
    return issue | {"fields": {name: v for name, v in issue["fields"].items() if name in asked}}
