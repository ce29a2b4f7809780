"""`mkdocs serve` and `knowledge serve`, as a writer uses them."""

import os

import pytest

from sites import SVG, knowledge, write

SETTINGS = "site_name: Wiki\nplugins: [knowledge]\n"
WITH_HOOK = f"{SETTINGS}hooks: [hook.py]\n"
PROJECT = {
    "hook.py": "def on_post_page(html, **_): return html.replace('Welcome', 'Greetings')",
    "docs/index.md": "Welcome. ![[Part]]",
    "docs/Part.md": "zebraword ![[map.svg]]",
    "docs/map.svg": SVG.format("map"),
}
PRIVATE = "---\nshareable: false\n---\nzebraword ![[map.svg]]"


@pytest.mark.parametrize("settings", [SETTINGS, WITH_HOOK], ids=["direct", "with a hook"])
def test_a_note_that_turns_private_is_gone_from_every_answer(tmp_path, serve, settings):
    server = serve(write(tmp_path, PROJECT | {"mkdocs.yml": settings}))
    assert (b"Greetings" in server.get("")[1]) == (settings == WITH_HOOK)
    index = server.get("assets/knowledge/search/index.json")[1].decode().split('"hash":"')[1][:12]
    urls = ["Part/", "map.svg", f"assets/knowledge/search/{index}/passages-0.json"]
    assert [server.get(url)[0] for url in urls] == [200, 200, 200]
    write(tmp_path, {"docs/Part.md": PRIVATE})
    server.wait_for("", lambda _, html: "zebraword" not in html)
    assert [server.get(url)[0] for url in [*urls, "Part.md", "Part"]] == [404] * 5
    assert b"Part" not in server.get("sitemap.xml")[1]


@pytest.mark.parametrize("settings", [SETTINGS, WITH_HOOK], ids=["direct", "with a hook"])
def test_a_mistake_in_the_settings_shows_until_it_is_corrected(tmp_path, serve, settings):
    server = serve(write(tmp_path, PROJECT | {"mkdocs.yml": settings}))
    write(
        tmp_path, {"mkdocs.yml": settings.replace("[knowledge]", "[{knowledge: {default: <b>}}]")}
    )
    server.wait_for("", lambda status, html: status == 500 and "&lt;b&gt;" in html)
    assert "option 'default'" in server.log
    # As editors do that save by renaming.
    write(tmp_path, {"mkdocs.tmp": settings.replace("Wiki", "Renamed")})
    os.replace(tmp_path / "mkdocs.tmp", tmp_path / "mkdocs.yml")
    server.wait_for("", lambda status, html: status == 200 and "Renamed" in html)


def test_a_misspelt_privacy_option_stops_the_site(build):
    assert "defualt" in build({"a.md": "A"}, options={"defualt": "private"}, status=2).log


def test_the_browser_reloads_and_shows_a_mistake_in_a_note(tmp_path, serve, page):
    server = serve(write(tmp_path, PROJECT | {"mkdocs.yml": SETTINGS}))
    page.goto(f"{server.url}Part")
    write(tmp_path, {"docs/.Part.md.tmp": "Rewritten.\n\n%% never closed"})
    os.replace(tmp_path / "docs/.Part.md.tmp", tmp_path / "docs/Part.md")
    page.get_by_role("alert").get_by_text("Part.md:3: this comment is never closed").wait_for()
    assert "Part.md:3: this comment is never closed" in server.log
    write(tmp_path, {"docs/Part.md": "Mended."})
    page.get_by_text("Mended.").wait_for()
    assert page.get_by_role("alert").count() == 0


def test_without_live_reload_the_whole_site_is_built(tmp_path, serve):
    server = serve(
        write(tmp_path, PROJECT | {"mkdocs.yml": SETTINGS}), "mkdocs", "serve", "--no-livereload"
    )
    assert b"zebraword" in server.get("Part/")[1]


def test_private_notes_are_shown_and_marked_on_request(tmp_path, serve):
    vault = write(tmp_path, {"index.md": "[[Part]]", "Part.md": PRIVATE})
    assert serve(vault, "mkdocs_knowledge", "serve").get("Part/")[0] == 404
    server = serve(vault, "mkdocs_knowledge", "serve", "--private")
    assert b"Private: this note is not published" in server.get("Part/")[1]
    assert b"Private: this note" not in server.get("")[1]
    assert sorted(os.listdir(vault)) == ["Part.md", "index.md"]


def test_private_notes_are_served_to_this_machine_only(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "mkdocs.commands.serve.serve", lambda **_: pytest.fail("The server started.")
    )
    result = knowledge("serve", tmp_path, "--private", "-a", "0.0.0.0:8000")
    assert result.exit_code == 2
    assert "only this machine" in result.stderr


def test_private_notes_are_not_served_under_another_name(tmp_path, serve):
    """A web page could otherwise point its own host name at this machine, and read them."""
    server = serve(write(tmp_path, {"Part.md": PRIVATE}), "mkdocs_knowledge", "serve", "--private")
    assert server.get("Part/", Host="wiki.invalid")[0] == 403
    assert server.get("Part/", Host="localhost:8000")[0] == 200
