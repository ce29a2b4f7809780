"""The build fails if other code has put private text into the site."""

import pytest

from sites import snapshot

SENTENCE = "The board agreed to buy the *rival* bakery & mill before Easter."
PRIVATE = f"---\nprivate: true\ntitle: Plans for the takeover\n---\n# Configuration\n\n{SENTENCE}\n"
FILES = {"index.md": "# Home\n\nWelcome.", "Secret.md": PRIVATE}
READ = """
    import gzip, html, json, pathlib
    def secret(config):
        return pathlib.Path(config.docs_dir, "Secret.md").read_text().splitlines()[-1]
    def put(config, name, encode=str.encode):
        pathlib.Path(config.site_dir, name).write_bytes(encode(secret(config)))
"""
LEAKS = {
    "Markdown": "def on_page_markdown(text, config, **_): return text + secret(config)",
    "content": "def on_page_content(text, config, **_): return text + html.escape(secret(config))",
    "a page": "def on_post_page(text, config, **_): return f'{text}<!-- {secret(config)} -->'",
    "the 404 page": "def on_post_template(text, config, **_): return text + secret(config)",
    "a new file": "def on_post_build(config): put(config, 'x', lambda t: json.dumps(t).encode())",
    "a gzip": "def on_post_build(config): put(config, 'x.gz', lambda t: gzip.compress(t.encode()))",
    "a written page": "def on_post_build(config): put(config, 'index.html')",
    "a title": "def on_page_content(text, **_): return '<a title=\"Plans for the takeover\">'",
}


def with_hook(code):
    return {"settings": {"hooks": ["hook.py"]}, "beside": {"hook.py": f"{READ}    {code}\n"}}


@pytest.mark.parametrize("place", LEAKS)
def test_private_text_from_a_hook_fails_the_build_and_publishes_nothing(build, place):
    site = build(FILES, status=1, **with_hook(LEAKS[place]))
    assert "Secret.md:1: a plugin, hook, script or template has put text" in site.log
    assert not snapshot(site.root)


@pytest.mark.parametrize(
    "text", ["董事会同意在复活节之前收购对手的面包店。", "key9f8e7d6c5b4a", "kelomirabutaqk"]
)
def test_other_scripts_and_single_odd_words_are_found(build, text):
    files = FILES | {"Secret.md": f"---\nprivate: true\n---\n{text}"}
    assert "has put text" in build(files, status=1, **with_hook(LEAKS["content"])).log


def test_text_is_found_behind_json_escapes(build):
    files = FILES | {"Secret.md": "---\nprivate: true\n---\nDie Bäckerei wird für März übernommen."}
    hook = LEAKS["a new file"]
    assert "has put text" in build(files, status=1, **with_hook(hook)).log


def test_a_script_that_copies_a_private_note_fails_the_build(build):
    script = f"""
        import mkdocs_gen_files
        with mkdocs_gen_files.open("copy.md", "w") as page:
            page.write({SENTENCE!r})
        """
    settings = {"plugins": [{"gen-files": {"scripts": ["gen.py"]}}]}
    assert (
        "has put text" in build(FILES, settings=settings, beside={"gen.py": script}, status=1).log
    )


def test_text_that_a_shareable_note_also_holds_is_no_leak(build):
    files = FILES | {"Press.md": f"We said: {SENTENCE}"}
    assert "rival" in build(files, **with_hook(LEAKS["content"])).text("")


def test_text_that_shareable_markup_renders_to_is_no_leak(build):
    shared = SENTENCE.replace("buy the", "[[index|buy]] [the](https://example.org/x)")
    assert "rival" in build(
        FILES | {"Press.md": shared}, **with_hook("def on_nav(nav, **_): pass")
    ).text("Press/")


def test_common_words_and_the_themes_own_are_no_leak(build):
    words = "# Configuration\n\nMade with Material for MkDocs\n\nSwitch to light mode"
    files = FILES | {"Other.md": f"---\nprivate: true\n---\n{words}"}
    hook = "def on_page_content(text, **_): return text + 'Configuration of the board'"
    assert "Configuration" in build(files, **with_hook(hook)).text("")


def test_the_check_can_be_switched_off(build):
    assert "rival" in build(
        FILES, options={"leak_check": False}, **with_hook(LEAKS["content"])
    ).text("")
