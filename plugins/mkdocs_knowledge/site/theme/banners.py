"""Marks a preview, so that neither search engines nor readers take it for the real site."""

import re
from urllib.parse import urlsplit

from mkdocs_knowledge.text.i18n import Labels

_PULL_REQUEST = re.compile(r"/pr-preview/pr-(\d+)/?$")
_ROBOTS = '<meta name="robots" content="noindex, nofollow">'
_BANNER_PLACE = '<div data-md-component="announce">'
_BANNER = (
    '<aside class="md-banner md-banner--warning knowledge-preview" aria-label="{0}">'
    '<div class="md-banner__inner md-grid md-typeset">{0}</div></aside>'
)


def preview_notice(site_url: str | None, labels: Labels, *, asked: bool) -> str | None:
    """A site is a preview if it says so, or if it is built for a pull request's address."""
    if pull_request := _PULL_REQUEST.search(urlsplit(site_url or "").path):
        return labels["pull_request_preview"].format(pull_request[1])
    return labels["preview"] if asked else None


def mark_preview(html: str, notice: str) -> str:
    html = html.replace("</head>", f"{_ROBOTS}</head>", 1)
    return with_banner(html, _BANNER.format(notice))


def with_banner(html: str, banner: str) -> str:
    return html.replace(_BANNER_PLACE, _BANNER_PLACE + banner, 1)
