"""Converts a vault to a Hugo site, which a build is measured against."""

import json
import re
import shutil
from pathlib import Path

from benchmarks.inputs import read_vault, write
from benchmarks.measure import PROGRAMS

_HUGO_SETTINGS = """\
baseURL = "https://example.org/"
disableKinds = ["rss"]
[taxonomies]
tag = "tags"
[markup.goldmark.renderer]
unsafe = true
"""
_HEAD = '<!doctype html><html lang="en"><meta charset="utf-8"><title>{{ .Title }}</title><body>'
_LINKS = '{{ range %s }}<a href="{{ .RelPermalink }}">{{ .Title }}</a>{{ end }}'
_LAYOUTS = {
    "single.html": _HEAD
    + "<nav>{{ .TableOfContents }}</nav><article data-pagefind-body><h1>{{ .Title }}</h1>"
    + _LINKS % '.GetTerms "tags"'
    + "{{ .Content }}</article></body></html>",
    "list.html": _HEAD + "<h1>{{ .Title }}</h1>" + _LINKS % ".Pages" + "</body></html>",
}


def hugo_site(vault: Path, folder: Path) -> list[list[str | Path]]:
    """Write a site with a bare theme, and return the commands that build and index it.

    It gets plain frontmatter, since any odd value would stop Hugo.
    """
    read = read_vault(vault)
    for path, note in read.notes.items():
        name = re.sub(r"(^|/)index\.md$", r"\1_index.md", path)
        fields = {"title": note.properties.title or Path(path).stem, "tags": note.properties.tags}
        body = re.sub(r"\{\{(?=[<%])", "{ {", note.body)  # Or Hugo would look for a shortcode.
        write(
            folder / "content" / name, f"---\n{json.dumps(fields, ensure_ascii=False)}\n---\n{body}"
        )
    for path in read.attachments:
        (folder / "static" / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(vault / path, folder / "static" / path)
    for name, layout in _LAYOUTS.items():
        write(folder / "layouts" / name, layout)
    write(folder / "hugo.toml", _HUGO_SETTINGS)
    from pagefind_bin import get_executable

    hugo = [PROGRAMS / "hugo", "--quiet", "--source", folder, "--destination", folder / "site"]
    return [hugo, [get_executable(), "--silent", "--site", folder / "site"]]
