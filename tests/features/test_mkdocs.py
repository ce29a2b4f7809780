"""The plugin under `mkdocs build`, beside a site's own settings and plugins."""

import subprocess
import sys

import pytest

from sites import SVG, Site, follow, text_of, write

SETTINGS = """
site_name: Pumps
theme: {{name: material}}
plugins: [search{}]
markdown_extensions:
  - admonition
  - attr_list
  - def_list
  - footnotes
  - pymdownx.superfences
  - pymdownx.tabbed: {{alternate_style: true}}
  - toc: {{permalink: true}}
"""
DOCS = {
    "docs/index.md": "# Pumps\n\nRead [how to fit one](use/first_steps.md#fitting-it).",
    "docs/use/README.md": "# Use\n\n![A valve](../img/valve.svg){ width=40 }",
    "docs/use/first_steps.md": """
        # First steps

        ## Fitting it

        !!! warning "Mind the `seal`"

            It costs $5, or $8 fitted. Go [back](../index.md).[^1]

        === "Shell"

            ```sh
            [[ -f pump ]] && echo 100%%
            ```

        ## Fitting it

        ## Über *alles* {#own}

        Head
        :   How high it lifts.

        [^1]: Or not.
        """,
    "docs/img/valve.svg": SVG,
}
PAGES = ["", "use/", "use/first_steps/"]


def mkdocs_build(project):
    command = [sys.executable, "-m", "mkdocs", "build", "--strict"]
    result = subprocess.run(command, cwd=project, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return Site(project / "site", result.stderr)


@pytest.fixture(scope="module")
def sites(tmp_path_factory):
    settings = ({"mkdocs.yml": SETTINGS.format(more)} for more in ("", ", knowledge"))
    return [mkdocs_build(write(tmp_path_factory.mktemp("site"), DOCS | s)) for s in settings]


@pytest.mark.parametrize("url", PAGES)
def test_an_ordinary_site_keeps_its_urls_anchors_and_content(sites, url):
    def read(site):
        content = site.content(url)
        links = content.select("a[href], img")
        return (
            text_of(content),
            [node["id"] for node in content.select("[id]")],
            [follow(url, node.get("href") or node["src"]) for node in links],
        )

    assert read(sites[1]) == read(sites[0])


def test_an_ordinary_site_gains_backlinks(sites):
    assert sites[1].links("use/first_steps/", ".knowledge-backlinks a") == {"Pumps": ""}
    assert "mkdocs flavour" in sites[1].log


def test_naming_the_plugin_is_a_whole_configuration(tmp_path):
    files = {"docs/a.md": "- [[b]]\n  - ==Two== spaces", "docs/b.md": ""}
    site = mkdocs_build(
        write(tmp_path, files | {"mkdocs.yml": "site_name: A\nplugins: [knowledge]"})
    )
    assert site.links("a/") == {"b": "b/"}
    assert site.content("a/").select("li li mark")
    assert site.page("a/").select(".md-header")


def test_a_note_or_a_folder_chooses_its_own_flavour(build):
    text = "!!! tip\n    Oil it."
    files = {"a.md": text, "b.md": f"---\nflavor: obsidian\n---\n{text}", "c/d.md": text}
    files["c/.meta.yml"] = "flavor: obsidian"
    site = build(files, settings={"markdown_extensions": ["admonition"]})
    boxes = [len(site.content(url).select(".admonition")) for url in ("a/", "b/", "c/d/")]
    assert boxes == [1, 0, 0]


@pytest.mark.parametrize(("setting", "breaks"), [("{}", 1), ('{"strictLineBreaks": true}', 0)])
def test_obsidians_setting_decides_about_line_breaks(build, setting, breaks):
    site = build({"a.md": "One\ntwo", ".obsidian/app.json": setting})
    assert len(site.content("a/").select("br")) == breaks


def test_generated_pages_take_part_like_any_note(build):
    script = r"""
        import mkdocs_gen_files

        for name, head in (("Made up", "tags: [made]"), ("Hushed", "draft: true")):
            with mkdocs_gen_files.open(f"made/{name}.md", "w") as page:
                page.write(f"---\n{head}\n---\n{name} for [[Source]].")
        """
    settings = {"plugins": [{"gen-files": {"scripts": ["make.py"]}}]}
    site = build({"Source.md": "[[Made up]]"}, settings=settings, beside={"make.py": script})
    assert site.links("Source/", "p a") == {"Made up": "made/Made-up/"}
    assert site.links("Source/", "aside a") == {"Made up": "made/Made-up/"}
    assert site.links("tags/made/") == {"Made up": "made/Made-up/"}
    assert not site.holding("Hushed")
