"""Before the engine: replaces the syntax that no engine knows, or knows alike, with tokens."""

import re
from dataclasses import dataclass
from html import escape
from textwrap import dedent

from mkdocs_knowledge.markup.comments import strip_comments
from mkdocs_knowledge.markup.document import Reference, References, Role
from mkdocs_knowledge.markup.links import WIKI_LINK, read_wiki_link, wiki_link_html
from mkdocs_knowledge.markup.regions import Kind, Region, line_prefix, regions
from mkdocs_knowledge.markup.stash import Stash

# Every alternative starts with a literal character, which lets `re` skip plain text quickly.
# The empty group at its end names the method that handles it. The others are passed over.
_INLINE = re.compile(
    "|".join(
        (
            rf"!{WIKI_LINK}(?P<embed>)",
            rf"{WIKI_LINK}(?P<link>)",
            r"#(?<!\S#)(?![\d/]*+(?![\w-]|[\u2600-\u27bf\U0001f000-\U0001faff]))"
            r"(?!/)[\w/\u0300-\u036f\u0900-\u0963\u200d\u2600-\u27bf\ufe0f\U0001f000-\U0001faff-]++"
            r"(?P<tag>)",
            r"\^(?<![^\s\]]\^)[A-Za-z0-9-]++[ \t]*+$(?P<block_id>)",
            r"h(?<![A-Za-z0-9]h)ttps?://(?:(?!;kw\d)[^\s<>\[\]|\"\u3000-\u303f\uff00-\uff65])++"
            r"(?P<address>)",
            r"\](?:\((?:[^()\n]++|\([^()\n]*+\))*+\)|: *+[^\s\[]\S*+$)(?P<verbatim>)",
            r"</?[A-Za-z][^<>]*+>(?P<element>)",
            r"\{:?(?: *+[#.][\w:/.-]++)++[^{}\n]*+\}",
            r"\\[\\\[#^]",
        )
    ),
    re.MULTILINE,
)
_IN_PARAGRAPH = r"\n(?![ \t>]*+(?:\n|[-*+] |\d+[.)] |#+ |\|))"
_HIGHLIGHT = re.compile(
    rf"==(?<![=\\{{]==)(?![\s=])(?:(?<![A-Za-z0-9]==)|(?!\d))"
    rf"((?:[^\n=]++|=(?!=)|{_IN_PARAGRAPH})++)(?<!\s)=="
)
_INLINE_FOOTNOTE = re.compile(r"\^(?<!\\\^)\[((?:[^\[\]\n]++|\[[^\[\]\n]*+\])++)\]")
_EAST_ASIAN = re.compile(r"[\u3000-\u30ff\u3400-\u9fff\uac00-\ud7af\uff00-\uffef]")
_STRONG = re.compile(r"\*\*(?<![*\\]\*\*)(?![\s*])([^*\n|]++)(?<!\s)\*\*(?!\*)")
_TEX_BRACKETS = re.compile(r"\\\((?:(?!\\\().)+?\\\)|\\\[(?:(?!\\\[).)+?\\\]", re.DOTALL)
_LINE_END = re.compile(r"(?<=[^\s\\])[ \t]*\n")


@dataclass(frozen=True, slots=True)
class Syntax:
    """What an engine leaves to us."""

    math: bool = True
    bare_addresses: bool = True
    quoted_fences: bool = False
    line_breaks: bool = False


class Masker:
    def __init__(self, text: str, syntax: Syntax) -> None:
        self.stash = Stash(text)
        self.references = References()
        self._syntax = syntax

    def mask(self, text: str) -> str:
        text = self._mask_regions(strip_comments(text).text)
        if not self._syntax.math:
            text = _TEX_BRACKETS.sub(lambda math: self._shield(math[0]), text)
        text = _INLINE.sub(self._inline, text)
        if "==" in text:
            text = _HIGHLIGHT.sub(lambda found: self._wrap("mark", "==", found[1]), text)
        if "**" in text and not text.isascii():
            text = _STRONG.sub(self._strong, text)
        if "^[" in text:
            text = _spell_out_footnotes(text)
        if self._syntax.line_breaks:
            text = _LINE_END.sub("  \n", text)
        return self.stash.unshield(text)

    def _mask_regions(self, text: str) -> str:
        parts, position = [], 0
        for region in regions(text):
            parts += [text[position : region.start], self._region(text, region)]
            position = region.end
        return "".join(parts) + text[position:]

    def _region(self, text: str, region: Region) -> str:
        source = text[region.start : region.end]
        if region.kind is Kind.MATH and self._syntax.math:
            return self._math(source)
        if region.kind is Kind.FENCE:
            return self._fence(source, line_prefix(text, region.start) or "")
        return self.stash.shield(source)

    def _math(self, source: str) -> str:
        style = "display" if source.startswith("$$") else "inline"
        tex = source[2:-2] if style == "display" else source[1:-1]
        _, *later_lines = tex.split("\n")
        if later_lines and all(line.lstrip().startswith(">") for line in later_lines):
            tex = re.sub(r"\n[ \t>]+", "\n", tex)
        html = f'<span class="math math-{style}"><code>{escape(tex.strip())}</code></span>'
        return self.stash.replace(source, html, tex.strip())

    def _fence(self, source: str, prefix: str) -> str:
        opening, _, rest = source.partition("\n")
        language = next(iter(opening.strip("`~ {.}").split()), "").lower()
        if language != "mermaid" and not (self._syntax.quoted_fences and ">" in prefix):
            return self.stash.shield(source)
        rest = re.sub(rf"(?m)^(?:[ \t]*>){{{prefix.count('>')}}}", "", rest)
        code, _, last_line = rest.rpartition("\n")
        code = dedent(code if last_line.strip().startswith(opening[:3]) else rest)
        html = f'<pre><code class="language-{escape(language)}">{escape(code)}\n</code></pre>'
        return self.stash.replace(source, html)

    def _inline(self, found: re.Match[str]) -> str:
        match found.lastgroup:
            case "link" | "embed":
                return self._wiki_link(self.stash.source(found[0]))
            case "tag":
                return self._tag(found[0])
            case "block_id":
                return self._block_id(found)
            case "address":
                return self._address(found[0])
            case "verbatim" | "element" if "==" in found[0] or "\n" in found[0]:
                return self._shield(found[0])
        return found[0]

    def _wiki_link(self, source: str) -> str:
        reference = read_wiki_link(source)
        html = wiki_link_html(reference, self.references)
        return self.stash.replace(source, html, reference.label, is_link=source[0] == "[")

    def _tag(self, typed: str) -> str:
        source = typed.rstrip("/")
        name = "/".join(filter(None, source[1:].split("/")))
        address = self.references.placeholder(Reference(Role.TAG, name))
        html = f'<a class="knowledge-tag" href="{address}">{escape(source)}</a>'
        return self.stash.replace(source, html, source, is_link=True) + typed[len(source) :]

    def _block_id(self, found: re.Match[str]) -> str:
        token = self.stash.replace(found[0], f'<span data-block="{found[0].strip()}"></span>')
        # On a line of its own it names the block above, which it must not become a part of.
        alone = found.string[found.start() - 1 : found.start()] == "\n"
        return f"\n{token}\n" if alone else token

    def _address(self, typed: str) -> str:
        address = typed.rstrip(".,;:!?'*_~=’”»")
        surplus = address.count(")") - address.count("(")
        closing = len(address) - len(address.rstrip(")"))
        address = address[: len(address) - max(0, min(surplus, closing))].rstrip(".,;:!?*_")
        rest = typed[len(address) :]
        if not self._syntax.bare_addresses or address.endswith("//"):
            return self._shield(address) + rest
        label = address.replace("\\_", "_")
        html = f'<a href="{escape(label)}">{escape(label)}</a>'
        return self.stash.replace(address, html, label, is_link=True) + rest

    def _strong(self, found: re.Match[str]) -> str:
        """CommonMark's rule for `**` beside punctuation assumes spaces between words."""
        around = found.string[max(0, found.start() - 1) : found.end() + 1]
        return self._wrap("strong", "**", found[1]) if _EAST_ASIAN.search(around) else found[0]

    def _wrap(self, element: str, delimiter: str, content: str) -> str:
        opening = self.stash.replace(delimiter, f"<{element}>")
        return opening + content + self.stash.replace(delimiter, f"</{element}>")

    def _shield(self, text: str) -> str:
        return self.stash.shield(self.stash.source(text))


def _spell_out_footnotes(text: str) -> str:
    """Turn each `^[note]` into a reference and a definition, which both engines know."""
    definitions: list[str] = []

    def reference(footnote: re.Match[str]) -> str:
        name = f"[^inline-note-{len(definitions) + 1}]"
        definitions.append(f"{name}: {footnote[1]}")
        return name

    text = _INLINE_FOOTNOTE.sub(reference, text)
    return "\n\n".join([text, *definitions])
