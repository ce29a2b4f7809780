"""Adds to a page that Material has rendered: banners, and its language and direction."""

import re
import unicodedata
from collections.abc import Sequence
from html import escape
from urllib.parse import quote, urlsplit

from mkdocs_knowledge.site.invocation import OwnerPage
from mkdocs_knowledge.text.i18n import Labels
from mkdocs_knowledge.wiki.articles import Article

_PULL_REQUEST = re.compile(r"/pr-preview/pr-(\d+)/?$")
PRIVATE_SCRIPT = "assets/knowledge/private.js"
_ROBOTS = '<meta name="robots" content="noindex, nofollow">'
_BANNER_PLACE = '<div data-md-component="announce">'
_BANNER = (
    '<aside class="md-banner md-banner--warning knowledge-preview" aria-label="{0}">'
    '<div class="md-banner__inner md-grid md-typeset">{0}</div></aside>'
)

# Material's rules look for the direction above the article, not on it.
_CONTENT = '<div class="md-content"'
_LETTER = re.compile(r"[^\W\d_]")

_OWNER_BANNER = (
    '<aside class="md-banner" aria-label="Private view"><div class="md-banner__inner md-grid '
    'md-typeset">Private notes are shown. <a href="{}" style="color: inherit; text-decoration: '
    'underline">{}</a></div></aside>'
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


def with_direction(html: str, article: Article) -> str:
    """A right-to-left note gets its lists, tables and callouts mirrored, in any site."""
    opening = article.document.summary or article.title
    if opening.isascii():
        return html
    classes = [unicodedata.bidirectional(letter) for letter in _LETTER.findall(opening, 0, 40)]
    right_to_left = len(classes) > 2 * classes.count("L")
    return html.replace(_CONTENT, f'{_CONTENT} dir="rtl"', 1) if right_to_left else html


def with_language(html: str, of_vault: str, of_note: str) -> str:
    """Declare the language of a vault that the theme takes for English, and a note's own."""
    if of_vault != "en":
        html = html.replace('<html lang="en"', f'<html lang="{escape(of_vault)}"', 1)
    return html.replace(_CONTENT, f'{_CONTENT} lang="{of_note}"', 1) if of_note else html


def with_notice(html: str, lines: Sequence[str]) -> str:
    """Add a server's messages to the part of a page that instant navigation replaces."""
    notice = (
        f'<aside class="knowledge-problems" role="alert">{"<br>".join(map(escape, lines))}</aside>'
    )
    end = "</main>" if "</main>" in html else "</body>"
    return f"{notice}{end}".join(html.rsplit(end, 1)) if lines else html


def with_private_marks(html: str, base_path: str) -> str:
    script = f'<script type="module" src="{escape(quote(base_path))}{PRIVATE_SCRIPT}"></script>'
    return html.replace("</head>", f"{script}</head>", 1)


def with_owner_link(html: str, page: OwnerPage, base_path: str) -> str:
    return with_banner(
        html, _OWNER_BANNER.format(escape(quote(base_path) + page.url), escape(page.title))
    )
