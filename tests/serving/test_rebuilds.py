"""A build keeps the pages that an edit cannot have changed, and no others."""

import json

import pytest

from sites import knowledge, snapshot, write

NOTES = {
    "Edited.md": "Words on [[Target]].\n\n## Part\n\nMore.",
    "Target.md": "---\ncategory: Person\n---\nA person.",
    "Other.md": "Alone.",
    "Linker.md": "See [[Edited#Part]].",
    "Host.md": "![[Linker]]",
    "Outer host.md": "![](Host.md)",
    "Related.md": "---\nprojects: ['[[Edited#Part]]']\n---\n![[map.png]] [[Nick]]",
    "Aside.md": "Nothing to do with it.",
    "shed/Rake.md": "# Rake",
    "shed/Hoe.md": "# Hoe",
}
SETTINGS = {
    "site_name": "Wiki",
    "site_url": "https://example.org/",
    "plugins": ["knowledge"],
    "theme": {"name": "material", "features": ["content.action.edit"]},
}
EDITS = {
    "a sentence around a link": {"docs/Edited.md": NOTES["Edited.md"].replace("Words", "Notes")},
    "a link": {"docs/Edited.md": NOTES["Edited.md"].replace("Target", "Other")},
    "a heading": {"docs/Edited.md": NOTES["Edited.md"].replace("Part", "Piece")},
    "a title in the sidebar": {"docs/shed/Rake.md": "# Tool"},
    "a property": {"docs/Other.md": "---\nstatus: done\n---\nAlone."},
    "a tag": {"docs/Other.md": "Alone. #new"},
    "an alias": {"docs/Other.md": "---\naliases: Nick\n---\nAlone."},
    "a marker": {"docs/Linker.md": "---\nprivate: true\n---\nSee [[Edited#Part]]."},
    "an attachment": {"docs/map.png": "A picture."},
    "a setting": {"mkdocs.yml": json.dumps(SETTINGS | {"edit_uri": "https://example.org/edit/"})},
    "an option": {
        "mkdocs.yml": json.dumps(SETTINGS | {"plugins": [{"knowledge": {"without": ["related"]}}]})
    },
    "the output": {"site/Aside/index.html": "Scribbled on."},
}


@pytest.fixture
def project(tmp_path):
    write(tmp_path, {"mkdocs.yml": json.dumps(SETTINGS)})
    write(tmp_path / "docs", NOTES)
    built(tmp_path, "site")
    return tmp_path


def built(project, folder):
    assert knowledge("build", project / "docs", "-o", project / folder).exit_code == 0
    return snapshot(project / folder)


@pytest.mark.parametrize("edit", EDITS)
def test_a_rebuild_equals_a_clean_build(project, edit):
    write(project, EDITS[edit])
    assert built(project, "site") == built(project, "clean")
