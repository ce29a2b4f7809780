"""What a page shows of its frontmatter."""

import os
import subprocess

import pytest

from sites import Site, knowledge, text_of, write

TITLES = {
    "Given": ("---\ntitle: From above\n---\n# A section", "From above"),
    "Repeated": ("---\ntitle: Twice\n---\n# Twice", "Twice"),
    "Headed": ("# From *a* [[Given|heading]]\n\n## Another", "From a heading"),
    "Late": ("Words first.\n\n# No title", "Late"),
    "snake_case-name": ("Text.", "snake_case-name"),
    "Number": ("---\ntitle: 007\n---\n", "007"),
    "Truth": ("---\ntitle: off\n---\n", "off"),
    "Listed": ("---\ntitle: [a, b]\n---\n", "a, b"),
    "Commented": ("%% aside %%\n# Shown %% aside %%", "Shown"),
}


@pytest.fixture(scope="module")
def site(build):
    files = {
        **{f"{name}.md": text for name, (text, _) in TITLES.items()},
        "people/Ada.md": "# Ada Reed",
        "kiln/.meta.yml": "tags: [clay]\ncategory: Craft\nstatus: active",
        "kiln/Glaze.md": """
            ---
            description: Shiny "glass"
            tags: [colour]
            status: draft-ish
            created: 3 March 2021
            updated: 2022-04-05T23:30:00-05:00
            people: ["[[Ada]]", B.Lind, "[[Nobody]]", "Jo %% [[Given]] %%"]
            projects: [Given?, Node.js]
            links: [{target: Given, relation: builds on}]
            sources: [{resource: "https://example.org/a", title: A paper}]
            verified: {by: "human:ada", at: 2022-05-01}
            cone: 6
            wage: unshownvalue
            ---
            """,
    }
    return build(files, options={"properties": ["cone"]})


@pytest.mark.parametrize("name", TITLES)
def test_a_page_has_one_title(site, name):
    page, title = site.page(f"{name}/"), TITLES[name][1]
    assert list(map(text_of, page.select("h1"))) == [title]
    assert text_of(page.title) == f"{title} - Test"


def test_a_note_adds_to_its_folders_defaults(site):
    links = site.links("kiln/Glaze/", ".knowledge-properties a")
    assert list(links.values()) == ["categories/craft/", "tags/clay/", "tags/colour/"]
    assert text_of(site.article("kiln/Glaze/").select_one(".knowledge-status")) == "draft-ish"


def test_dates_are_the_writers_own_days(site):
    times = site.article("kiln/Glaze/").select("time")
    assert [time["datetime"] for time in times] == ["2021-03-03", "2022-04-05"]


def test_known_and_configured_properties_are_shown_and_no_others(site):
    names = site.article("kiln/Glaze/").select(".knowledge-facts dt")
    facts = {text_of(name).lower(): text_of(name.find_next("dd")) for name in names}
    assert facts["people"] == "Ada Reed, B.Lind, Jo"
    assert facts["projects"] == "Given?, Node.js"
    assert facts["builds on"] == "From above"
    assert facts["cone"] == "6"
    assert facts["verified by"].startswith("ada (")
    assert site.links("kiln/Glaze/", "dd a") == {
        "Ada Reed": "people/Ada/",
        "From above": "Given/",
        "A paper": "https://example.org/a",
    }
    assert not site.holding("unshownvalue")
    assert not site.holding("Nobody")


def test_the_description_reaches_the_head(site):
    assert site.page("kiln/Glaze/").select_one("[name=description]")["content"] == 'Shiny "glass"'


def test_git_gives_the_dates_that_a_note_leaves_open(tmp_path):
    def commit(day, files):
        write(tmp_path / "notes", files)
        author = ("-c", "user.name=Test", "-c", "user.email=test@example.org")
        for command in (["init"], ["add", "."], ["commit", "-m", "Edit", f"--date={day}T12:00Z"]):
            subprocess.run(
                ["git", *author, *command], cwd=tmp_path, check=True, capture_output=True
            )

    def dates(url):
        return [time["datetime"] for time in Site(tmp_path / "site").article(url).select("time")]

    commit("2019-02-03", {"Süß.md": "One.", "Dated.md": "---\ncreated: 2001-01-01\n---\n"})
    commit("2020-06-07", {"Süß.md": "Two."})
    write(tmp_path / "notes", {"New.md": "Not committed."})
    os.utime(tmp_path / "notes/Süß.md", (0, 0))
    knowledge("build", tmp_path / "notes", "-o", tmp_path / "site")
    assert dates("Süß/") == ["2019-02-03", "2020-06-07"]
    assert dates("Dated/") == ["2001-01-01", "2019-02-03"]
    assert dates("New/") == []
