"""What a build is measured against, and the vaults that are made from the one under test."""

import json
import re
import shutil
import sys
from pathlib import Path

from mkdocs_knowledge.project.scope import Scope
from mkdocs_knowledge.vault.reader import VaultReader

PROGRAMS = Path(sys.executable).parent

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
    """A bare theme with tags and a table of contents. Odd frontmatter would stop Hugo."""
    read = VaultReader(vault, Scope()).vault()
    for path, note in read.notes.items():
        name = re.sub(r"(^|/)index\.md$", r"\1_index.md", path)
        fields = {"title": note.properties.title or Path(path).stem, "tags": note.properties.tags}
        body = re.sub(r"\{\{(?=[<%])", "{ {", note.body)  # Or Hugo would look for a shortcode.
        _write(
            folder / "content" / name, f"---\n{json.dumps(fields, ensure_ascii=False)}\n---\n{body}"
        )
    for path in read.attachments:
        (folder / "static" / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(vault / path, folder / "static" / path)
    for name, layout in _LAYOUTS.items():
        _write(folder / "layouts" / name, layout)
    _write(folder / "hugo.toml", _HUGO_SETTINGS)
    from pagefind_bin import get_executable

    hugo = [PROGRAMS / "hugo", "--quiet", "--source", folder, "--destination", folder / "site"]
    return [hugo, [get_executable(), "--silent", "--site", folder / "site"]]


def mkdocs_site(vault: Path, folder: Path, **settings: object) -> Path:
    file = folder / "mkdocs.yml"
    _write(file, json.dumps({"site_name": "Wiki", "docs_dir": str(vault), **settings}))
    return file


def enlarge(vault: Path, folder: Path, times: int) -> Path:
    """Each copy's notes have names of their own, and its wiki-links stay among them."""
    notes = VaultReader(vault, Scope()).vault().notes
    for copy in range(times):
        for path in notes:
            text = (vault / path).read_text(encoding="utf-8", errors="replace")
            linked = re.sub(
                r"\[\[(?:[^\[\]|#\n]*/)?(?![^\[\]|#\n]*\.\w{3,4}[\]|#])(?=[^#\]])",
                f"[[c{copy}-",
                text,
            )
            _write(
                folder / f"copy {copy}" / Path(path).with_name(f"c{copy}-{Path(path).name}"), linked
            )
    shutil.copytree(vault, folder / "files", ignore=shutil.ignore_patterns("*.md", ".*"))
    return folder


def _write(file: Path, text: str) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_text(text, encoding="utf-8")
