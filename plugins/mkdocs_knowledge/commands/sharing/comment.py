"""The change report as Markdown, fit for a comment on a pull request.

All that comes from the vault stands in code spans. GitHub finds mentions, issue numbers and
addresses in any other text, however it is escaped.
"""

from bisect import bisect
from itertools import accumulate
from urllib.parse import quote

from mkdocs_knowledge.commands.sharing.changes import BrokenLink, Changes, File, LostUrl
from mkdocs_knowledge.paths import is_note
from mkdocs_knowledge.text.escaping import code_span

# GitHub refuses a comment of more than 65,536 characters.
_FIRST_SECTION = 30_000
_OTHER_SECTIONS = 6_000
_LONGEST_TEXT = 200


def as_markdown(changes: Changes, site_url: str | None) -> str:
    lines = _Lines(site_url)
    removed = [_Lines(None).file(file) for file in changes.removed]
    sections = [
        _section("Becomes public", list(map(lines.file, changes.become_public)), _FIRST_SECTION),
        _section("Added", list(map(lines.file, changes.added))),
        _section("Changed", list(map(lines.file, changes.changed))),
        _section("Removed", removed),
        _withdrawn(changes.withdrawn),
        _section("URLs that would break", list(map(lines.lost_url, changes.broken_urls))),
        _section("Newly broken links", list(map(lines.broken_link, changes.broken_links))),
    ]
    preview = f"[Open the preview]({lines.address('')})" if site_url else ""
    report = sections if any(sections) else ["No page or attachment changes."]
    return "\n\n".join(filter(None, ["## Wiki changes", preview, *report]))


def _section(heading: str, entries: list[str], room: int = _OTHER_SECTIONS) -> str:
    if not entries:
        return ""
    items = [f"- {entry}" for entry in entries]
    fitting = bisect(list(accumulate(len(item) + 1 for item in items)), room)
    if rest := len(items) - fitting:
        items[fitting:] = [f"- … and {rest:,} more, which `knowledge diff --json` lists."]
    return "\n".join([f"### {heading} ({len(entries):,})", "", *items])


def _withdrawn(count: int) -> str:
    explanation = "Their URLs stop working. Run `knowledge diff` outside CI for their names."
    return f"### Turns private ({count:,})\n\n{explanation}" if count else ""


class _Lines:
    def __init__(self, site_url: str | None) -> None:
        self._site_url = site_url

    def file(self, file: File) -> str:
        if not is_note(file.path):
            return self._link(file.path, file.url)
        return f"{self._link(file.title, file.url)} ({_code(file.path)})"

    def lost_url(self, lost: LostUrl) -> str:
        if lost.moved_to is None:
            return _code(f"/{lost.url}")
        return f"{_code(f'/{lost.url}')} moves to {self._link(f'/{lost.moved_to}', lost.moved_to)}"

    def broken_link(self, link: BrokenLink) -> str:
        target = "a private file" if link.target is None else _code(link.target)
        return f"{self._link(f'{link.path}:{link.line}', link.url)} links to {target}"

    def address(self, url: str) -> str:
        return f"{quote((self._site_url or '').rstrip('/'), safe='%/:@')}/{url}"

    def _link(self, text: str, url: str) -> str:
        return f"[{_code(text)}]({self.address(url)})" if self._site_url else _code(text)


def _code(text: str) -> str:
    text = " ".join("".join(c if c.isprintable() else " " for c in text).split()) or " "
    if len(text) > _LONGEST_TEXT:
        text = f"{text[:_LONGEST_TEXT]}…"
    return code_span(text)
