"""The `confluence` source, for Cloud and Data Center."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from urllib.parse import quote, quote_plus, urljoin

from mkdocs_knowledge.convert import escaping, http, hypertext
from mkdocs_knowledge.convert.attachments import Attachments
from mkdocs_knowledge.convert.items import ITEM_SCHEME, Failure, Item, SourceError
from mkdocs_knowledge.ingest.items import Run, Unchanged
from mkdocs_knowledge.ingest.sources import atlassian
from mkdocs_knowledge.ingest.sources.confluence_api import Cloud, Content, DataCenter, literal
from mkdocs_knowledge.ingest.sources.confluence_storage import Storage
from mkdocs_knowledge.ingest.sources.params import as_list, read_params

_PAGE_ID = re.compile(r"/pages/(\d+)|[?&]pageId=(\d+)")


class _Params(atlassian.Account, frozen=True, kw_only=True):
    spaces: str | tuple[str, ...] = ()
    tree_roots: str | int | tuple[str | int, ...] = ()
    cql: str = ""
    comments: bool = True


class ConfluenceSource:
    def __init__(self, params: Mapping[str, object]) -> None:
        self._params = settings = read_params(params, _Params)
        settings.check()
        if not (settings.spaces or settings.tree_roots or settings.cql):
            raise ValueError("one of `spaces`, `tree_roots` and `cql` is needed")
        if not all(root.isascii() and root.isdecimal() for root in as_list(settings.tree_roots)):
            raise ValueError("`tree_roots` must be the numbers of pages")

    def items(self, run: Run) -> Iterator[Item | Unchanged | Failure]:
        with self._site() as site:
            yield from _Import(site, self._params).items(run.versions)

    def restrictions(self, keys: Iterable[str]) -> Iterator[tuple[str, bool]]:
        with self._site() as site:
            yield from _Import(site, self._params).restrictions(keys)

    def _site(self) -> atlassian.Site:
        base = self._params.base_url.rstrip("/")
        if self._params.is_cloud and not base.endswith("/wiki"):
            base += "/wiki"
        return atlassian.Site(base, self._params)


class _Import:
    def __init__(self, site: atlassian.Site, params: _Params) -> None:
        self._site, self._params = site, params
        self._api = Cloud(site) if params.is_cloud else DataCenter(site)
        self._pages: dict[str, Content] = {}
        self._by_title: dict[tuple[str, str], str] = {}

    def items(self, stored: Mapping[str, str]) -> Iterator[Item | Unchanged | Failure]:
        self._api.sign_in()
        yield from self._list()
        activity = self._activity()
        for key, page in self._pages.items():
            version = _version(page, activity[key])
            try:
                yield Unchanged(key) if stored.get(key) == version else self._item(page, version)
            except SourceError as error:
                if not atlassian.concerns_one_item(error):
                    raise
                yield Failure(self._url(page), error.cause, error.remedy)

    def restrictions(self, keys: Iterable[str]) -> Iterator[tuple[str, bool]]:
        api = self._api
        api.sign_in()
        return atlassian.restrictions(keys, lambda key: api.is_restricted(api.page(key)))

    def _list(self) -> Iterator[Failure]:
        """All pages come first, so that a link can be told to lead to one of them."""
        for place, listing in self._listings():
            try:
                pages = {str(page.id): page for page in listing}
            except http.StatusError as error:
                if error.status not in (400, *atlassian.OUT_OF_SIGHT):
                    raise
                yield Failure(place, error.cause, error.remedy)
                continue
            if not pages and place != "cql":  # A space has its home page, and a tree its root.
                yield Failure(
                    place, "no page was found", "Check it, and that the account may see it"
                )
            self._pages |= pages
        self._by_title = {(page.space.key, page.title): key for key, page in self._pages.items()}

    def _listings(self) -> Iterator[tuple[str, Iterator[Content]]]:
        for space in as_list(self._params.spaces):
            yield f"space {space}", self._api.pages(space)
        for root in as_list(self._params.tree_roots):
            yield f"page {root}", self._api.search(f"type=page AND (id={root} OR ancestor={root})")
        if self._params.cql:
            yield "cql", self._api.search(f"type=page AND ({self._params.cql})")

    def _activity(self) -> dict[str, list[Content]]:
        """By page. A new comment or attachment leaves the page's own version as it is."""
        found = defaultdict(list)
        for space in sorted({page.space.key for page in self._pages.values()}):
            cql = f"space={literal(space)} AND type IN (comment, attachment)"
            for each in self._api.search(cql, "container,version"):
                found[str(each.container.id)].append(each)
        return found

    def _item(self, listed: Content, version: str) -> Item:
        key, attachments = str(listed.id), Attachments()
        page = self._api.page(key)
        addresses, left_out = self._site.download(self._api.attachments(key), attachments)
        storage = Storage(
            lambda space, title: self._page_address(space or listed.space.key, title),
            self._api.user_name,
            addresses,
        )

        def markdown(content: Content) -> str:
            return hypertext.to_markdown(
                storage.to_html(content.storage), attachments, self._resolve
            )

        comments = [
            atlassian.comment(
                c.history.created_by.display_name, c.history.created_date, markdown(c)
            )
            for c in (self._api.comments(key) if self._params.comments else ())
        ]
        text = escaping.blocks(markdown(page), escaping.section("Comments", "\n\n".join(comments)))
        return Item(
            key,
            page.title,
            escaping.blocks(text, attachments.section(text, left_out)),
            version,
            origin={"url": self._url(listed), "space": listed.space.key},
            created=atlassian.moment(page.created_at or page.history.created_date),
            updated=atlassian.moment(page.version.created_at or page.version.when),
            tags=page.tags,
            attachments=attachments.all(),
            restricted=self._api.is_restricted(page),
        )

    def _page_address(self, space: str, title: str) -> str:
        if key := self._by_title.get((space, title)):
            return ITEM_SCHEME + quote(key)
        return f"{self._site.base}/display/{quote(space)}/{quote_plus(title)}"

    def _resolve(self, address: str) -> str:
        """People also paste a page's address."""
        whole = address if address.startswith("#") else urljoin(f"{self._site.base}/", address)
        found = _PAGE_ID.search(whole) if whole.startswith(f"{self._site.base}/") else None
        key = found and (found[1] or found[2])
        return f"{ITEM_SCHEME}{key}" if key in self._pages else whole

    def _url(self, page: Content) -> str:
        return f"{self._site.base}/pages/viewpage.action?pageId={quote(str(page.id))}"


def _version(page: Content, activity: list[Content]) -> str:
    marks = sorted({f"{each.id}:{each.version.number}" for each in activity})
    return f"{page.version.number}-{sha256(repr([page.title, marks]).encode()).hexdigest()[:12]}"
