"""Building an export gives the same articles, and private notes make no difference to it."""

import re
from urllib.parse import quote

from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from sites import SVG, Site, knowledge, snapshot, write

NO_SHRINKING = (Phase.generate,)  # Each attempt is two builds.
NAMES = ("alpha", "x/beta", "x/1. gamma", "x/index", "y/alpha", "inbox/delta")
LINES = (
    "See [[{0}]] and [[{0}#Part|*that* part]].",
    "- [[{0}]]\n- [1. First](<{0}.md>)",
    "Before ![[{0}]] after.",
    "## Part of [[{0}|it]]",
    "| a |\n| - |\n| [[{0}\\|b]] |",
    '[named][to {0}] <a href="{0}.md">raw</a>\n\n[to {0}]: <{1}.md> "Title"',
    "A picture: ![[{0}.svg]] ![alt](<{0}.svg>)",
    "Text %% [[{0}]] %% #tag `[[{0}]]` <!-- x -->\nand a second line.",
)
PROPERTIES = (
    "title: No",
    "type: Plan",
    "category: Ideas",
    "tags: [a/b, c]",
    "aliases: [beta]",
    "created: 2021-03",
    "modified: 2024-01-02T03:04:05+01:00",
    "permalink: fixed",
    "flavor: mkdocs",
    "shareable: true",
    "verified: {{by: 'human:ann', at: 2024-01-02}}",
    "description: About [[{0}|it]]",
    "people: ['[[{0}]]', Ann]",
    "hidden: '[[{0}]]'",
    "links: [{{target: '{0}', relation: cites}}]",
    "sources: [{{resource: '{0}.svg', title: Source}}]",
)


def fill(template, name):
    return template.format(name, quote(name))


def filled(templates):
    one = st.builds(fill, st.sampled_from(templates), st.sampled_from(NAMES))
    return st.lists(one, min_size=2, max_size=6)


VAULTS = st.dictionaries(
    st.sampled_from(NAMES), st.tuples(filled(PROPERTIES), filled(LINES), st.booleans()), min_size=4
)


def files_of(vault, *, with_private):
    files = {f"{name}.svg": SVG for name in NAMES[::2]}
    files |= {"index.md": "# Home", "x/.meta.yml": "tags: [x]", ".obsidian/app.json": "{}"}
    for name, (properties, lines, private) in vault.items():
        head = "\n".join([*properties, *["private: true"] * private])
        if with_private or not private:
            files[f"{name}.md"] = f"---\n{head}\n---\n" + "\n\n".join(lines)
    return files


def exported(project):
    result = knowledge("export", project / "export/docs", "--vault", project / "docs")
    assert result.exit_code == 0, result.output
    return project / "export/docs"


def articles(vault):
    """Without the elements and the choice of summaries that tell where a reference is missing."""
    site = Site(vault.parent / "site")
    assert knowledge("build", vault, "-o", site.root).exit_code == 0
    found = {}
    for url in (file.relative_to(site.root).as_posix() for file in site.root.rglob("index.html")):
        article = site.article(url)
        for missing in article.select(".knowledge-missing"):
            missing.unwrap()
        for paragraph in article.select(".knowledge-paragraph"):
            paragraph.name, paragraph.attrs = "p", {}
        for summary in article.select(".knowledge-notes li > div"):
            summary.decompose()
        found[url] = re.sub(r" (?=</)", "", " ".join(str(article).split()))
    return found


@settings(max_examples=8, phases=NO_SHRINKING)
@given(VAULTS)
def test_the_export_builds_to_the_same_articles(tmp_path_factory, vault):
    docs = write(tmp_path_factory.mktemp("project") / "docs", files_of(vault, with_private=True))
    assert articles(exported(docs.parent)) == articles(docs)


@settings(max_examples=10, phases=NO_SHRINKING)
@given(VAULTS)
def test_the_export_is_the_same_without_the_private_notes(tmp_path_factory, vault):
    whole, public = (tmp_path_factory.mktemp("project") for _ in range(2))
    write(whole / "docs", files_of(vault, with_private=True))
    write(public / "docs", files_of(vault, with_private=False))
    for project in (whole, public):  # The mark for a private name is the one difference.
        write(project, {"mkdocs.yml": "site_name: T\nplugins: [knowledge: {private_names: true}]"})
    assert snapshot(exported(whole)) == snapshot(exported(public))


def test_dates_from_git_come_along(tmp_path, commit):
    docs = write(tmp_path / "docs", {"a.md": "First.", "b.md": "---\ncreated: 2019\n---\nB."})
    commit(docs, "--date=2020-02-03T10:00:00+01:00")
    commit(write(docs, {"a.md": "Second."}), "--date=2021-04-05T10:00:00+01:00")
    built = articles(exported(tmp_path))
    assert "2021" in built["a/index.html"]
    assert built == articles(docs)
