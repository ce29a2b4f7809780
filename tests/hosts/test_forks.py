"""MkDocs and ProperDocs each build and serve a site, with the theme that is installed.

That is Material, except where `scripts/test-materialx` runs this folder.
"""

import os
import subprocess
import sys

import pytest

import ways
from serving.conftest import serve  # noqa: F401
from sites import SVG, Site, snapshot, write

THEME = os.environ.get("KNOWLEDGE_TEST_THEME", "material")
SETTINGS = f"{ways.SETTINGS}theme: {THEME}\n"
HOOK = "def on_post_page(html, **_): return html.replace('Welcome', 'Greetings')"
NOTES = {
    "index.md": "Welcome to [[Other]].\n\n![[Part]]",
    "Part.md": "zebraword ![[map.svg]]",
    "map.svg": SVG.format("map"),
}

each_program = pytest.mark.parametrize("program", ["mkdocs", "properdocs"])
each_way = pytest.mark.parametrize("hooked", [False, True], ids=["direct", "with a hook"])


def make_project(folder, files, hooked=False, settings=SETTINGS):
    write(folder / "docs", ways.RULES | ways.public_files() | NOTES | files)
    return write(folder, {"mkdocs.yml": settings + "hooks: [hook.py]" * hooked, "hook.py": HOOK})


def build_with(program, project):
    command = [sys.executable, "-m", program, "build", "-f", "mkdocs.yml"]
    done = subprocess.run(command, cwd=project, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return Site(project / "site")


@each_program
@each_way
def test_a_build_links_the_notes_and_shows_nothing_private(tmp_path, program, hooked):
    site = build_with(program, make_project(tmp_path, ways.private_files(), hooked))
    generator = site.page("").select_one("meta[name=generator]")["content"]
    assert f"{THEME}-" in generator
    assert site.text("").count("Greetings" if hooked else "Welcome") == 1
    assert site.links("", ".knowledge-embed__source, p a") == {"Other": "Other/", "Part": "Part/"}
    assert "Open/" in site.links("Other/").values()
    assert "zebraword" in site.text("")
    assert site.page("").select(".knowledge-search input")
    assert site.has("map.svg")
    assert site.holding("HUSH") == []


@each_program
def test_private_notes_change_no_byte_of_the_site(tmp_path, program):
    unlinked = {"Open.md": "Apples.", "Other.md": "Pears."}  # A link to one would show a mark.
    both = build_with(program, make_project(tmp_path / "both", ways.private_files() | unlinked))
    alone = build_with(program, make_project(tmp_path / "alone", unlinked))
    assert snapshot(both.root) == snapshot(alone.root)


def test_the_installed_theme_is_the_default(tmp_path):
    site = build_with("mkdocs", make_project(tmp_path, {}, settings=ways.SETTINGS))
    assert f"{THEME}-" in site.page("").select_one("meta[name=generator]")["content"]


@each_program
@each_way
def test_the_server_answers_an_edit_and_withdraws_a_note(tmp_path, serve, program, hooked):  # noqa: F811
    project = make_project(tmp_path, ways.private_files(), hooked)
    server = serve(project, program, "serve", "-f", "mkdocs.yml")
    assert (b"Greetings" in server.get("")[1]) == hooked
    for url in ("Open/", "Other/", "tags/fruit/", "sitemap.xml", "llms.txt"):
        status, content = server.get(url)
        assert (status, b"HUSH" in content) == (200, False), url
    hidden = ["HUSHmarker/", "HUSHmarker.md", "later/HUSHdraftdocs/", "Health/scan.svg"]
    assert [server.get(url)[0] for url in hidden] == [404] * len(hidden)

    write(project, {"docs/Part.md": "quaggaword ![[map.svg]]"})
    server.wait_for("", lambda _, html: "quaggaword" in html)
    assert [server.get(url)[0] for url in ("Part/", "map.svg")] == [200, 200]
    write(project, {"docs/Part.md": "---\nprivate: true\n---\nquaggaword ![[map.svg]]"})
    server.wait_for("", lambda status, html: status == 200 and "quaggaword" not in html)
    assert [server.get(url)[0] for url in ("Part/", "map.svg")] == [404, 404]
