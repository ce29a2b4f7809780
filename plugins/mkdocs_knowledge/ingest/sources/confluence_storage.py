"""Confluence's storage format to ordinary HTML. A converter would drop its links and images."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from html import escape

from bs4 import BeautifulSoup, Tag
from bs4.element import Comment, PageElement

from mkdocs_knowledge.convert.html import TOO_DEEP, html_element
from mkdocs_knowledge.convert.items import SourceError

_CDATA = re.compile(r"<!\[CDATA\[(.*?)(?:\]\]>|\Z)", re.DOTALL)
# Confluence's colours: its note is yellow, and its warning red.
_CALLOUTS = {
    "info": "info", "tip": "tip", "success": "success", "note": "warning", "warning": "danger",
    "error": "danger", "panel": "note", "expand": "note",
}  # fmt: skip
_ONLY_NAVIGATION = frozenset({"toc", "anchor", "toc-zone"})
_UNSEEN = frozenset({"ac:placeholder", "ac:parameter", "ac:adf-attribute", "ac:adf-fallback"})
_BLOCKS = frozenset({"ac:layout", "ac:layout-section", "ac:layout-cell", "ac:rich-text-body"})
_USER_PARAMETERS = {"ri:account-id": "accountId", "ri:userkey": "key", "ri:username": "username"}


@dataclass(frozen=True)
class StorageConverter:
    """Converts the storage format of one page."""

    page_address: Callable[[str, str], str]
    """From a space's key, which is empty for the page's own space, and a title."""
    user_name: Callable[[str, str], str]
    """From the parameter that identifies a user, and its value."""
    attachments: Mapping[str, str]
    """Their addresses, by their names."""

    def to_html(self, storage: str) -> str:
        text = _CDATA.sub(lambda found: escape(found[1]), storage)
        text = text.replace("<![", "&lt;![")  # For a stray one, the parser rejects the page.
        try:
            return self._inner(
                BeautifulSoup(
                    text, "html.parser", preserve_whitespace_tags={"ac:plain-text-body", "pre"}
                )
            )
        except RecursionError:
            raise SourceError(*TOO_DEEP) from None

    def _inner(self, tag: Tag | None) -> str:
        return "".join(map(self._html, tag.children)) if tag else ""

    def _html(self, node: PageElement) -> str:
        if not isinstance(node, Tag):
            return "" if isinstance(node, Comment) else escape(str(node))
        match node.name:
            case "ac:structured-macro" | "ac:macro":
                return self._macro(node)
            case "ac:link":
                return self._link(node)
            case "ac:image":
                return self._image(node)
            case "ac:task-list":
                return html_element("ul", self._inner(node))
            case "ac:task":
                return self._task(node)
            case "ac:adf-node" if node.get("type") == "panel":
                return html_element("blockquote", self._inner(node), data_callout="note")
        return self._simple(node)

    def _simple(self, node: Tag) -> str:
        if node.name == "ac:emoticon":
            return escape(_value(node, "ac:emoji-fallback") or f":{_value(node, 'ac:name')}:")
        if node.name == "time":
            return escape(_value(node, "datetime"))
        if node.name in _UNSEEN:
            return ""
        if node.name in _BLOCKS or node.name == "ac:adf-node":
            return html_element("div", self._inner(node))
        if ":" in node.name:
            return self._inner(node)
        attributes = {name: " ".join(node.get_attribute_list(name)) for name in node.attrs}
        return html_element(node.name, self._inner(node), **attributes)

    def _macro(self, macro: Tag) -> str:
        name = _value(macro, "ac:name")
        settings = {
            _value(each, "ac:name"): each for each in macro("ac:parameter", recursive=False)
        }
        texts = {key: each.get_text() for key, each in settings.items()}
        body, title = self._inner(_child(macro, "ac:rich-text-body")), texts.get("title", "")
        if code := _child(macro, "ac:plain-text-body"):
            language = {"class": f"language-{texts.get('language', '')}"}
            return html_element("p", html_element("b", escape(title))) + html_element(
                "pre", self._inner(code), **language
            )
        if name in _CALLOUTS:
            folded = {"data_folded": ""} if name == "expand" else {}
            return html_element(
                "blockquote", body, data_callout=_CALLOUTS[name], data_title=title, **folded
            )
        if name == "status":
            return html_element("b", escape(title))
        if name == "jira" and "key" in texts:
            return escape(texts["key"])
        if body or name in _ONLY_NAVIGATION:
            return body and html_element(
                "div", html_element("p", html_element("b", escape(title))) + body
            )
        return self._unknown_macro(name, settings)

    def _unknown_macro(self, name: str, settings: Mapping[str, Tag]) -> str:
        """Return a macro's name and references. Its output is not in the page."""
        named = (
            self._link(each.find("ac:link") or each) for each in settings.values() if each.find()
        )
        queries = (
            escape(settings[key].get_text()) for key in ("jqlQuery", "cql") if key in settings
        )
        return " ".join([html_element("em", f"Confluence macro: {escape(name)}"), *named, *queries])

    def _link(self, link: Tag) -> str:
        label = self._inner(_child(link, "ac:link-body") or _child(link, "ac:plain-text-link-body"))
        name, address = self._target(link)
        return html_element(
            "a", label.strip() or escape(name or _value(link, "ac:anchor")), href=address
        )

    def _image(self, image: Tag) -> str:
        name, address = self._target(image)
        caption = self._inner(_child(image, "ac:caption"))
        return html_element("img", src=address, alt=_value(image, "ac:alt") or name) + caption

    def _target(self, holder: Tag) -> tuple[str, str]:
        """Return the name and the URL of what a link or an image points to."""
        target = next(
            (each for each in holder(recursive=False) if each.name.startswith("ri:")), None
        )
        if target is None:
            return "", ""
        if title := _value(target, "ri:content-title"):
            return title, self.page_address(_value(target, "ri:space-key"), title)
        if file := _value(target, "ri:filename"):
            # With a page inside, it is that page's attachment, and ours may have the same name.
            return file, "" if target.find() else self.attachments.get(file, "")
        for attribute, parameter in _USER_PARAMETERS.items():
            if user := _value(target, attribute):
                return f"@{self.user_name(parameter, user) or 'unknown user'}", ""
        return _value(target, "ri:value") or _value(target, "ri:space-key"), _value(
            target, "ri:value"
        )

    def _task(self, task: Tag) -> str:
        status = _child(task, "ac:task-status")
        done = {"checked": ""} if status and status.get_text().strip() == "complete" else {}
        body = self._inner(_child(task, "ac:task-body")).strip()
        box = html_element("input", type="checkbox", **done)
        return html_element("li", f"<p>{box}{body[3:]}" if body.startswith("<p>") else box + body)


def _child(tag: Tag, name: str) -> Tag | None:
    return tag.find(name, recursive=False)


def _value(tag: Tag, attribute: str) -> str:
    return str(tag.get(attribute, ""))
