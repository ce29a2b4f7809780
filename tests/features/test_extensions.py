"""The manual's example package is installed and used, as a third party's would be."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

from mkdocs_knowledge import extensions
from serving.conftest import serve  # noqa: F401
from sites import Site, snapshot, text_of, write

MANUAL = (Path(__file__).parents[2] / "docs/extensions.md").read_text(encoding="utf-8")
PACKAGE = dict(re.findall(r'^```\w+ title="(.+?)"\n(.*?)^```$', MANUAL, re.MULTILINE | re.DOTALL))
SETTINGS = "site_name: Studio\nplugins: [knowledge]\n"
CELLS = ["a|b", "<b>*x*</b>", "[[Kiln]] #no", "%% $1$ %%"]
PUBLIC = {
    "docs/index.md": "See [[Firings]].\n\n```tagged\ntable\n```",
    "docs/deep/Host.md": "![[index]]",
    "docs/Kiln.md": "It is hot. #table %% A comment. %%",
    "docs/Aside.md": "---\nunlisted: true\n---\n#table",
    "docs/tables/Firings.csv": f"Glaze,Cone,Day,Note\ncelador,10,Monday,\n{','.join(CELLS)}\n",
    "docs/unused.csv": "Outside,The folder\n",
}
PRIVATE = {
    "docs/HUSHnote.md": "---\nprivate: true\n---\nHUSH #table #HUSH\n\n```tagged\nHUSH\n```",
    "docs/Private/tables/HUSHfolder.csv": "HUSH,celador\n",
    "docs/tables/sealed/.meta.yml": "shareable: false",
    "docs/tables/sealed/HUSHmeta.csv": "HUSH,celador\n",
    "docs/inbox/tables/HUSHinbox.csv": "HUSH,celador\n",
}
SPY = """
import os
from mkdocs_knowledge.extensions import Emitter, Transformer
import knowledge_tables

def keep(kind, text):
    with open(os.environ["GIVEN"], "a") as log:
        print(kind, text, file=log)

def read(file, read=knowledge_tables.reader.read):
    keep("reader", file)
    return read(file)

knowledge_tables.reader.read = read
# It claims nothing, but has this module imported before any file is read.
reader = knowledge_tables.TableReader()
reader.suffixes = ()
transformer = Transformer(lambda note: keep("transformer", (note.markdown, note.html.html)))
emitter = Emitter(
    lambda wiki, _: keep("emitter", [*wiki.articles.values(), *wiki.attachments]) or {}, "spy"
)
"""


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    source, target = (
        write(tmp_path_factory.mktemp("source"), PACKAGE),
        tmp_path_factory.mktemp("lib"),
    )
    command = [find_uv_bin(), "pip", "install", "--offline", "--no-cache", "--no-deps"]
    subprocess.run([*command, "--python", sys.executable, "--target", target, source], check=True)
    return target


@pytest.fixture
def run(installed, tmp_path):
    """Run a module in the project, with the example and the packages in its `lib` installed."""

    def run(*arguments, status=0):
        paths = [str(installed), str(tmp_path / "lib"), os.environ.get("PYTHONPATH", "")]
        variables = {"PYTHONPATH": os.pathsep.join(paths), "GIVEN": str(tmp_path / "given")}
        done = subprocess.run(
            [sys.executable, "-B", "-m", *arguments],
            cwd=tmp_path,
            env=os.environ | variables,
            capture_output=True,
            text=True,
        )
        assert done.returncode == status, done.stderr
        return done.stdout + done.stderr

    write(tmp_path, PUBLIC | PRIVATE | {"mkdocs.yml": SETTINGS})
    return run


def other_package(files, points):
    """The files of an installed package, for the project's `lib`."""
    lines = [f"[{extensions.GROUP}]", *(f"{name} = {value}" for name, value in points.items())]
    files = files | {
        "other-1.dist-info/METADATA": "Name: other\nVersion: 1\n",
        "other-1.dist-info/entry_points.txt": "\n".join(lines),
    }
    return {f"lib/{name}": text for name, text in files.items()}


@pytest.mark.parametrize("hooked", [False, True], ids=["direct", "with a hook"])
def test_the_example_reads_transforms_renders_and_emits(run, tmp_path, hooked):
    if hooked:
        hook = "def on_page_markdown(text, **_): pass"
        write(tmp_path, {"mkdocs.yml": f"{SETTINGS}hooks: [hook.py]", "hook.py": hook})
    log = run("mkdocs", "build", "--strict", "--verbose")
    assert ("Building page Kiln.md" in log) == hooked  # In the direct way, MkDocs builds no page.
    site = Site(tmp_path / "site")
    cells = [text_of(cell) for cell in site.content("tables/Firings/").select("td")]
    assert cells == ["celador", "10", "Monday", "", *CELLS]
    assert site.links("", "p a") == {"Firings": "tables/Firings/"}
    for page in ("", "deep/Host/"):
        assert site.links(page, ".tagged a") == {"Kiln": "Kiln/", "Firings": "tables/Firings/"}
    assert json.loads((site.root / "tags.json").read_bytes()) == {"table": 2}
    assert not site.holding("HUSH")
    assert not list(site.root.rglob("*.csv"))


def test_nothing_private_reaches_an_extension_or_changes_the_site(run, tmp_path):
    points = {f"{kind}.spy": f"spy:{kind}" for kind in ("reader", "transformer", "emitter")}
    write(tmp_path, other_package({"spy.py": SPY}, points))
    run("mkdocs", "build")
    given = (tmp_path / "given").read_text()
    for kind in ("reader", "transformer", "emitter"):
        assert re.search(f"^{kind} .*celador", given, re.MULTILINE)
    assert "HUSH" not in given
    for name in PRIVATE:
        (tmp_path / name).unlink()
    run("mkdocs", "build", "-d", "alone")
    assert snapshot(tmp_path / "site") == snapshot(tmp_path / "alone")


def test_commands_see_the_converted_note(run):
    assert "tables/Firings.csv" in run("mkdocs_knowledge", "list")
    found = run("mkdocs_knowledge", "search", "celador", "--shareable", "--mode=keyword", "--json")
    assert re.findall(r'"path": ?"(.*?)"', found) == ["tables/Firings.csv"]


def test_a_slot_follows_other_notes_and_a_malformed_table_is_withheld(run, tmp_path):
    run("mkdocs", "build")
    write(tmp_path, {"docs/Kiln.md": "It is cold.", "docs/tables/Firings.csv": 'a,"HUSH'})
    write(tmp_path, {"docs/Shelf.md": "#table"})
    assert "the table is empty or malformed" in run("mkdocs", "build")
    site = Site(tmp_path / "site")
    assert site.links("", ".tagged a") == {"Shelf": "Shelf/"}
    assert not site.holding("HUSH")


def test_the_server_keeps_slots_and_files_up_to_date(installed, tmp_path, serve, monkeypatch):  # noqa: F811
    monkeypatch.setenv("PYTHONPATH", str(installed), prepend=os.pathsep)
    server = serve(write(tmp_path, PUBLIC | PRIVATE | {"mkdocs.yml": SETTINGS}))
    assert json.loads(server.get("tags.json")[1]) == {"table": 2}
    write(tmp_path, {"docs/tables/Shelves.csv": "Shelf\ntop"})
    server.wait_for(
        "",
        lambda _, html: "Shelves" in html.partition('<ul class="tagged">')[2].partition("</ul>")[0],
    )
    assert json.loads(server.get("tags.json")[1]) == {"table": 3}
    assert server.get("tables/Shelves.csv")[0] == 404


def test_a_change_to_any_module_of_an_extension_renews_the_cache(run, tmp_path):
    code = """
        from mkdocs_knowledge.extensions import Transformer
        from other.words import WORD
        stamp = Transformer(lambda note: note.html.body.insert_child(WORD))
    """
    write(tmp_path, other_package({"other/__init__.py": code}, {"transformer.x": "other:stamp"}))
    for word in ("Draft", "Final"):
        write(tmp_path, {"lib/other/words.py": f"WORD = {word!r}"})
        run("mkdocs", "build")
        assert word in Site(tmp_path / "site").text("Kiln/")


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("reader.entities", "knowledge_tables:reader", "has the same name as"),
        ("readers.x", "knowledge_tables:reader", "must be named KIND.NAME"),
        ("reader.x", "knowledge_tables:TableReader", "must be an instance of `Reader`"),
        ("emitter.x", "absent:emitter", "`emitter.x` (absent:emitter) cannot be loaded"),
        ("transformer.x", "other:unfilled", "adds a slot `nothing`"),
    ],
)
def test_a_faulty_extension_is_named(run, tmp_path, name, value, message):
    code = """
        from mkdocs_knowledge.extensions import Transformer
        unfilled = Transformer(lambda note: note.slot("nothing"))
    """
    write(tmp_path, other_package({"other.py": code}, {name: value}))
    log = run("mkdocs_knowledge", "build", status=2)
    assert message in log
    assert "Traceback" not in log


def test_the_public_names_are_imported_only_on_demand():
    assert [getattr(extensions, name) for name in extensions.__all__]
    code = "import sys, mkdocs_knowledge.extensions; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {name for name in loaded if name.startswith("mkdocs")} == {
        "mkdocs_knowledge",
        "mkdocs_knowledge.extensions",
    }
