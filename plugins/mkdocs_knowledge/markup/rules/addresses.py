"""Every `href` and `src` that points into the vault becomes a reference."""

import re
from dataclasses import replace
from urllib.parse import unquote

from selectolax.lexbor import LexborHTMLParser, LexborNode

from mkdocs_knowledge.markup.document import References, Role
from mkdocs_knowledge.markup.links import IMAGES, is_external, read_address, split_size
from mkdocs_knowledge.markup.rules.tree import element, is_only_child, rename
from mkdocs_knowledge.markup.sanitiser import SANDBOX
from mkdocs_knowledge.vault.paths import suffix

_LOCAL_LINKS = 'a[href]:not([href^="https://"], [href^="knowledge:"])'
_MEDIA = "[src], [srcset], video[poster], object[data], link[href], area[href], image[href]"
_MEDIA_ATTRIBUTES = ("src", "poster", "data", "href")
_CANDIDATE = re.compile(r"(?:^|(?<=,))(\s*)([^\s,]\S*?)(?=\s|,\s|,?$)")
# A browser would look for `https:/example.org` on our own host.
_MISSING_SLASH = re.compile(r"(https?):/?(?=\w)")
_YOUTUBE = re.compile(
    r"https://(?:(?:www\.|m\.)?youtube\.com/(?:watch\?v=|shorts/)|youtu\.be/)([\w-]{11})"
)
_POST = re.compile(r"https://(?:twitter|x)\.com/\w+/status/")


def apply(tree: LexborHTMLParser, references: References, ids: set[str]) -> None:
    for image in tree.css("img[src]"):
        _read_image(tree, image, references)
    for link in tree.css(_LOCAL_LINKS):
        address = link.attrs.sget("href")
        if slip := _MISSING_SLASH.match(address):
            link.attrs["href"] = f"{slip[1]}://{address[slip.end() :]}"
        elif not _needs_no_lookup(address, ids):
            link.attrs["href"] = references.placeholder(read_address(address, Role.LINK))
    for media in tree.css(_MEDIA):
        _read_media(media, references)
    for embed in tree.css("p span[data-embed]"):
        _make_room(tree, embed)


def _needs_no_lookup(address: str, ids: set[str]) -> bool:
    if address.startswith("#"):
        # Material has its own ids outside the article, and `#:~:` is for the browser.
        return unquote(address[1:]) in ids or address.startswith(("#__", "#:~:")) or address == "#"
    return not address or address.startswith("?") or is_external(address)


def _read_image(tree: LexborHTMLParser, image: LexborNode, references: References) -> None:
    """`![label|size](target)` embeds whatever its target is."""
    address = image.attrs.sget("src")
    if address.startswith("knowledge:"):
        return
    label, width, height = split_size(image.attrs.sget("alt"))
    if video := _YOUTUBE.match(address):
        source = f"https://www.youtube-nocookie.com/embed/{video[1]}"
        frame = element(tree, "iframe", src=source, title=label or "YouTube", sandbox=SANDBOX)
        frame.attrs["allowfullscreen"] = ""
        image.replace_with(frame, move=True)
    elif _POST.match(address):
        link = element(tree, "a", href=address)
        link.insert_child(label or address)
        image.replace_with(link, move=True)
    elif not is_external(address) and _is_no_image(address):
        embed = replace(read_address(address, Role.EMBED), label=label, width=width, height=height)
        placeholder = references.placeholder(embed)
        image.replace_with(element(tree, "span", data_embed=placeholder), move=True)
    elif width and "width" not in image.attrs:
        image.attrs["alt"], image.attrs["width"] = label, width
        if height:
            image.attrs["height"] = height


def _is_no_image(address: str) -> bool:
    return suffix(read_address(address, Role.EMBED).target) not in IMAGES


def _read_media(media: LexborNode, references: References) -> None:
    def placeholder(address: str) -> str:
        if not address or address.startswith("#") or is_external(address):
            return address
        return references.placeholder(read_address(address, Role.MEDIA))

    for name, value in media.attributes.items():
        if name in _MEDIA_ATTRIBUTES:
            media.attrs[name] = placeholder(value or "")
        elif name == "srcset":
            media.attrs[name] = _CANDIDATE.sub(lambda c: c[1] + placeholder(c[2]), value or "")


def _make_room(tree: LexborHTMLParser, embed: LexborNode) -> None:
    """An embedded note is made of blocks, which a paragraph cannot hold."""
    paragraph = embed.parent
    while paragraph and paragraph.tag != "p":
        paragraph = paragraph.parent
    if not paragraph or "admonition-title" in paragraph.attrs.sget("class"):
        return
    if is_only_child(embed) and embed.parent and embed.parent.tag == "p" and not paragraph.id:
        paragraph.unwrap()
    else:
        rename(tree, paragraph, "div").attrs["class"] = "knowledge-paragraph"
