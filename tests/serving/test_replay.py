"""A server whose site runs other code: an edit shows at once, and a whole build follows."""

import os
import re
import shutil

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import vaults
from sites import knowledge, snapshot, write

# It adds what only a whole build can know.
HOOK = """
def on_startup(**_):
    global word
    word = "first"
def on_pre_build(**_):
    global total
    total = 0
def on_page_markdown(text, **_):
    global total
    total += len(text)
def on_post_page(html, **_):
    return html + f"<!-- {word} total {total} -->"
"""
MAIN = "{% extends 'base.html' %}{% block announce %}Banner{% endblock %}"
PROJECT = {
    "mkdocs.yml": "site_name: W\nplugins: [knowledge]\nhooks: [hook.py]\n"
    "theme: {name: material, custom_dir: overrides, features: [navigation.instant]}",
    "hook.py": HOOK,
    "overrides/main.html": MAIN,
    "docs/index.md": "[[Part]]",
    "docs/Part.md": "One",
}
_NOTICE = re.compile(rb'<aside class="knowledge-problems".*?</aside>')


@pytest.fixture(scope="module")
def running(tmp_path_factory, serve):
    project = write(tmp_path_factory.mktemp("project"), PROJECT)
    return project, serve(project)


@pytest.fixture
def site(running):
    project, server = running
    for entry in set((project / "docs").iterdir()) - {project / name for name in PROJECT}:
        shutil.rmtree(entry) if entry.is_dir() else entry.unlink()
    write(project, {name: text for name, text in PROJECT.items() if name.startswith("docs")})
    server.wait_for("Part/", lambda _, html: "<p>One" in html and "first total 11 " in html)
    return project, server


def test_an_edit_is_replayed_and_then_built(site, page):
    project, server = site
    page.goto(server.url)
    write(project, {"docs/Part.md": "Two, see [[index]]"})
    replayed = server.get("Part/")[1].decode()
    assert '<p>Two, see <a href="../">' in replayed
    assert "Banner" in replayed
    assert "total 26 " not in replayed
    page.locator(".knowledge-backlinks").get_by_text("Two, see").wait_for()
    assert b"total 26 " in server.get("Part/")[1]


def test_mistakes_show_under_instant_navigation(site, page):
    project, server = site
    write(project, {"docs/Part.md": "![a](lost.png) ![[Gone]] [[index#Nowhere]]"})
    server.wait_for("Part/", lambda _, html: "total 50 " in html)
    page.goto(server.url)
    page.locator("article").get_by_role("link", name="Part").first.click()
    for name in ("lost.png", "Gone", "Nowhere"):
        page.get_by_role("alert").get_by_text(name).wait_for()


def test_a_note_that_a_slip_withholds_says_so_and_returns(site, page):
    project, server = site
    write(project, {"docs/Part.md": "---\nshareable: ture\n---\nOne"})
    assert server.get("Part/")[0] == 404
    page.goto(f"{server.url}Part/")
    page.get_by_role("alert").get_by_text("Part.md:2: the note is withheld").wait_for()
    write(project, {"docs/Part.md": "Back again"})
    page.get_by_text("Back again").wait_for()


def test_edits_to_hooks_and_overrides_are_followed(site):
    project, server = site
    write(project, {"hook.py": HOOK.replace("first", "second")})
    server.wait_for("", lambda _, html: "second total" in html)
    write(project, {"overrides/main.html": MAIN.replace("Banner", "\n{{ 1 / 0 }}")})
    server.wait_for("", lambda _, html: "main.html:2: division by zero" in html)
    assert b"Traceback" not in server.get("")[1]
    write(project, {"hook.py": HOOK, "overrides/main.html": MAIN})


def test_watching_survives_a_new_docs_folder(site, page):
    project, server = site
    os.rename(project / "docs", project / "old")
    shutil.copytree(project / "old", project / "docs")
    shutil.rmtree(project / "old")
    server.wait_for("Part/", lambda status, _: status == 200)
    page.goto(f"{server.url}Part/")
    for word in ("Once", "Twice"):
        write(project, {"docs/Part.md": word})
        page.get_by_text(word).wait_for()


@settings(max_examples=3)
@given(
    st.lists(
        st.tuples(st.sampled_from(["Part.md", "a/Plan.md"]), vaults.notes()), min_size=2, max_size=4
    )
)
def test_an_idle_server_answers_what_a_clean_build_writes(running, tmp_path_factory, edits):
    (project, server), folder = running, tmp_path_factory.mktemp("clean") / "site"
    for name, text in edits:
        write(project / "docs", {name: text})
        server.get("")
    assert (
        knowledge("build", project / "docs", "-o", folder, "--site-url", server.url).exit_code == 0
    )
    for name, content in snapshot(folder).items():
        if name.endswith((".html", ".json", ".txt", ".xml")):

            def is_built(_, text, content=content):
                return _NOTICE.sub(b"", text.encode()) == content

            server.wait_for(name, is_built)


def test_private_notes_are_marked_wherever_they_are_named(tmp_path, serve, page):
    files = {
        "index.md": "![[Diary]] [[Open]]",
        "Open.md": "#x",
        "Diary.md": "#private #x [[index]] sloes",
    }
    server = serve(write(tmp_path, files), "mkdocs_knowledge", "serve", "--private")
    page.goto(server.url)
    page.get_by_role("combobox").fill("sloes")
    for place in (".md-nav--primary", ".knowledge-embed", ".knowledge-backlinks", "#__results"):
        page.locator(f"{place} .knowledge-lock").first.wait_for(state="attached")
    page.goto(f"{server.url}tags/x/")
    page.locator("article .knowledge-lock").wait_for()
    assert page.locator("article a:has(.knowledge-lock)").all_inner_texts() == ["Diary🔒"]


def test_a_hook_that_writes_the_same_file_in_each_build_starts_no_other(tmp_path, serve):
    writing = HOOK.replace(
        "    total = 0", "    total = 0; open('docs/parts/a.html', 'w').write('A')"
    )
    settings = PROJECT["mkdocs.yml"].replace("overrides", "docs/parts")
    files = {"hook.py": writing, "mkdocs.yml": settings, "docs/parts/a.html": "A"}
    server = serve(write(tmp_path, PROJECT | files))
    write(tmp_path, {"docs/Part.md": "Three"})
    server.wait_for("", lambda _, html: "total 13 " in html)
    assert server.log.count("Building documentation...") == 1
