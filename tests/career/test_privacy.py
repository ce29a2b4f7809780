"""Entities under the privacy promise."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from careers import SAMPLE, careers, files_of
from mkdocs_knowledge.career.changes import validated
from mkdocs_knowledge.project.scope import Scope
from mkdocs_knowledge.vault.reader import VaultReader
from sites import knowledge, snapshot, write

ADA = "id: ada\ntype: person\nname: Ada\ncontact: {email: hidden@example.org}\n"
PATH = "kb/profiles/ada.yaml"
EVERYTHING = {"include": ["*"], "properties": ["contact", "skills", "organization", "id"]}
HOOK = "def on_post_page(html, page, **_):\n    return f'{html}{page.meta}{page.markdown}'\n"
WAYS = {"direct": {}, "with a hook": {"settings": {"hooks": ["h.py"]}, "beside": {"h.py": HOOK}}}


def without_private(values, private):
    """As if the private entities had never been named, and contact details never been typed."""
    kept = {key: value for key, value in values.items() if key not in ("contact", "skill-levels")}
    for key, value in values.items():
        if key == "skill-levels":
            kept[key] = {skill: "beginner" for skill in value if skill not in private}
        elif isinstance(value, list):
            kept[key] = [item for item in value if item not in private]
        elif value in private:
            kept[key] = "unknown"
    if values["type"] == "tandem":
        kept["partners"] = [*kept["partners"], "unknown-1", "unknown-2"][:2]
    return kept


@pytest.mark.parametrize("way", WAYS)
@settings(max_examples=3)
@given(careers(), st.randoms(use_true_random=True))
def test_private_entities_their_ids_and_contacts_change_no_byte(build, way, entities, chance):
    private = [entity.id for entity in entities if chance.random() < 0.4]
    marked = [entity.as_data() | {"shareable": entity.id not in private} for entity in entities]
    links = " ".join(
        f"[[{e.id}|a]] ![[{e.id}]] [b]({files_of([e]).popitem()[0]})" for e in entities
    )
    rest = {"index.md": links, "kb/.meta.yml": "shareable: true"}
    ours = {"kb/graph-index.yaml": "a: 1", "kb/.interviews.json": "{}", "kb/.schemas/a.json": "{}"}
    bare = [without_private(values, private) for values in marked if values["shareable"]]
    sites = [
        build(files | rest, options=EVERYTHING, **WAYS[way])
        for files in (files_of(map(validated, marked)) | ours, files_of(map(validated, bare)))
    ]
    assert snapshot(sites[0].root) == snapshot(sites[1].root)
    vaults = [site.root.parent for site in sites]
    assert not any(knowledge("export", v / "out", "--vault", v / "docs").exit_code for v in vaults)
    assert snapshot(vaults[0] / "out") == snapshot(vaults[1] / "out")


@pytest.mark.parametrize("way", WAYS)
def test_neither_a_hook_nor_an_option_shows_a_private_id(build, way):
    ada = ADA + "shareable: true\nskills: [logistics]\nexperiences: [windfeld-developer]"
    site = build(SAMPLE | {PATH: ada}, options=EVERYTHING, **WAYS[way])
    assert site.has("kb/profiles/ada/")
    assert site.holding("logistics") == site.holding("windfeld") == site.holding("hidden@") == []


@pytest.mark.parametrize(
    ("text", "is_doubtful"),
    [
        (ADA, False),
        (ADA + "sharable: true", False),
        (ADA + "draft: false", False),
        (ADA + "x-site:\n  shareable: true", False),
        (ADA + 'summary: "a\nshareable: true\n"', True),
        (ADA + "shareable: maybe", True),
        (ADA + "shareable: true\nprivate: true", True),
        (ADA + "shareable: true\nsummary: [", True),
        (ADA + "shareable: true\nname: Twice", True),
        (ADA + "shareable: true\nformat: 2", True),
        (ADA.replace("person", "skill") + "shareable: true", True),
    ],
)
def test_doubt_means_private(tmp_path, text, is_doubtful):
    write(tmp_path, {PATH: text, "kb/.meta.yml": "shareable: true"})
    vault = VaultReader(tmp_path, Scope()).vault()
    assert (vault.notes, vault.attachments) == ({}, set())
    assert bool(vault.withheld[PATH].problem) == is_doubtful


@pytest.mark.parametrize(("opt_in", "is_shown"), [("", False), ("maybe", False), ("true", True)])
def test_contact_details_need_their_own_opt_in(build, opt_in, is_shown):
    site = build({PATH: f"{ADA}shareable: true\nshare-contact: {opt_in}\nwebsite: 98765 # 43210"})
    assert bool(site.holding("hidden@")) == is_shown
    assert site.holding("98765") == site.holding("43210") == []


@pytest.mark.parametrize("way", WAYS)
def test_no_source_is_published_but_other_yaml_is(build, way):
    sources = {
        PATH: ADA + "shareable: true",
        "kb/profiles/broken.YML": "name: [hidden@",
        "kb/profiles/old/headless.yaml": "name: a\nphone: hidden@\ncontact: b",
        "kb/people/stray.yaml": ADA,
        "a/KB/Skills/b.yaml": "{id: b, name: hidden@}",
    }
    others = {
        "kb/projects/compose.yml": "name: a\nservices: {}\nvolumes: {}",
        "kb/projects/pods.yaml": "kind: Pod\n---\nkind: Pod",
        "kb/settings.yaml": "id: a\nname: b",
        "skills/a.yaml": "id: a\ntype: skill",
    }
    links = " ".join(f"[a]({path}) ![[{path}]]" for path in sources | others)
    site = build(sources | others | {"index.md": links}, options=EVERYTHING, **WAYS[way])
    assert site.holding("hidden@") == []
    assert {path: (site.root / path).read_text() for path in others} == others


def test_no_link_snippet_or_generated_file_shows_a_source(build, tmp_path):
    script = (
        "import mkdocs_gen_files\n"
        "with mkdocs_gen_files.open('kb/profiles/ada.yaml', 'a') as file: file.write('# more')\n"
    )
    write(tmp_path, {f"docs/{PATH}": ADA + "shareable: true\n", "kb/profiles/bo.yaml": ADA})
    settings = f"""
        site_name: a
        markdown_extensions: [{{pymdownx.snippets: {{base_path: ['{tmp_path}']}}}}]
        plugins: [{{gen-files: {{scripts: [s.py]}}}}, {{knowledge: {{leak_check: false}}}}]
    """
    snippets = f'--8<-- "docs/{PATH}"\n\n--8<-- "kb/profiles/bo.yaml"'
    write(tmp_path, {"mkdocs.yml": settings, "s.py": script, "docs/index.md": snippets})
    (tmp_path / "docs/linked.md").symlink_to(tmp_path / "docs" / PATH)
    assert knowledge("build", tmp_path / "docs", "-o", tmp_path / "site").exit_code == 0
    files = snapshot(tmp_path / "site")
    assert b"<h1>Ada</h1>" in files["kb/profiles/ada/index.html"]
    assert not any(b"hidden@" in data for data in files.values())


def test_building_the_folder_kb_itself_publishes_no_source(tmp_path):
    write(tmp_path, SAMPLE | {"kb/index.md": "[a](profiles/maren-oduya.yaml)"})
    assert knowledge("build", tmp_path / "kb", "-o", tmp_path / "site").exit_code == 0
    assert not (tmp_path / "site/profiles").exists()


def test_a_hook_that_leaks_a_private_entity_fails_the_build(build):
    hook = """
        def on_page_markdown(markdown, config, **_):
            return open(f"{config.docs_dir}/kb/profiles/maren-oduya.yaml").read()
    """
    files = SAMPLE | {"index.md": "Hello"}
    site = build(files, settings={"hooks": ["h.py"]}, beside={"h.py": hook}, status=1)
    assert "kb/profiles/maren-oduya.yaml" in site.log
