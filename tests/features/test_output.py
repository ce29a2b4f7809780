"""The output folder always holds a whole site, and a build deletes only what a build wrote."""

import os
import subprocess
import sys

import pytest

from mkdocs_knowledge.site import output
from sites import knowledge, snapshot, write

PRIVATE = "---\nprivate: true\n---\n"
SETTINGS = "site_name: T\ntheme: material\nplugins: [knowledge]\n"


@pytest.fixture
def project(tmp_path):
    notes = {"docs/index.md": "![[a.mp4]]", "docs/a.mp4": "film", "docs/Zebra.md": "zebraword"}
    build(write(tmp_path, notes | {"mkdocs.yml": SETTINGS}))
    return tmp_path


def build(project, status=0):
    result = knowledge("build", project)
    assert result.exit_code == status, result.output
    return result.stderr


def mkdocs(project):
    command = [sys.executable, "-m", "mkdocs", "build"]
    subprocess.run(command, cwd=project, check=True, capture_output=True)


@pytest.mark.parametrize("event", ["on_pre_build", "on_env", "on_post_page", "on_post_build"])
def test_after_a_failure_the_old_site_stands(project, event):
    before = snapshot(project / "site")
    hook = (
        f"from mkdocs.exceptions import PluginError\ndef {event}(*_, **__): raise PluginError('no')"
    )
    write(project, {"hook.py": hook, "mkdocs.yml": f"{SETTINGS}hooks: [hook.py]"})
    assert "None of its notes has turned private" in build(project, 1)
    write(project, {"docs/Zebra.md": PRIVATE})
    assert "It still shows 1 note now private or removed" in build(project, 1)
    assert snapshot(project / "site") == before
    assert not list(project.glob(".knowledge-*"))


def test_a_build_that_is_killed_at_any_step_leaves_a_site_that_the_next_one_mends(
    project, monkeypatch
):
    write(project, {"docs/Zebra.md": PRIVATE, "docs/New/Page.md": "quaggaword"})
    replace = os.replace
    for allowed in range(0, 12, 2):
        steps = iter(range(allowed))

        def failing(*paths, steps=steps):
            if next(steps, None) is None:
                raise KeyboardInterrupt
            replace(*paths)

        with monkeypatch.context() as patch:
            patch.setattr(os, "replace", failing)
            knowledge("build", project)
        assert {"index.html", "404.html", "a.mp4"} <= snapshot(project / "site").keys()
    write(project, {"docs/New/Page.md": PRIVATE})
    build(project)
    knowledge("build", project, "-o", project / "clean")
    assert snapshot(project / "site") == snapshot(project / "clean")


def test_files_that_no_build_wrote_stay_and_are_named(project):
    own = {"CNAME": "a.invalid", "uploads/a.pdf": "a", "Zebra/mine.txt": "b", "repo/.git/HEAD": "c"}
    write(project / "site", own)
    log = build(write(project, {"docs/Zebra.md": PRIVATE}))
    assert "no build wrote them: CNAME, Zebra/, repo/, uploads/" in log
    site = snapshot(project / "site")
    assert own.keys() <= site.keys()
    assert "Zebra/index.html" not in site
    assert "site/CNAME is in the way" in build(write(project, {"docs/CNAME": "b.invalid"}), 2)
    assert snapshot(project / "site") == site


def test_mkdocs_build_empties_the_folder_as_it_always_does(project):
    mkdocs(write(project, {"site/stray.txt": "", "site/.git/HEAD": ""}))
    assert not (project / "site/stray.txt").exists()
    assert (project / "site/.git/HEAD").exists()


def test_a_site_of_plain_mkdocs_or_of_the_first_format_is_replaced_whole(project):
    write(project, {"docs/Zebra.md": f"{PRIVATE}zebraword"})
    mkdocs(write(project, {"mkdocs.yml": "site_name: T"}))
    build(write(project, {"mkdocs.yml": SETTINGS}))
    clean = snapshot(project / "site")
    assert not any(b"zebraword" in content for content in clean.values())
    old = {".knowledge-site": '{"format": 1, "hidden": [".well-known"]}', ".well-known/a": ""}
    write(project / "site", old | {"Old/index.html": "", ".knowledge-previous/a/index.html": ""})
    build(project)
    assert snapshot(project / "site") == clean


def test_unchanged_files_are_left_alone(project):
    files = [
        project / "site" / name for name in ("a.mp4", "index.html", "assets/knowledge/wiki.js")
    ]
    before = [file.stat().st_ino for file in files]
    build(project)
    assert [file.stat().st_ino for file in files] == before


def test_an_output_folder_on_another_disk_gets_the_same_site(project, monkeypatch):
    replace = os.replace

    def within_one_disk(old, new):
        if ".knowledge-build-" in str(old):
            raise OSError(output.errno.EXDEV, "Invalid cross-device link")
        replace(old, new)

    monkeypatch.setattr(os, "replace", within_one_disk)
    knowledge("build", project, "-o", project / "other")
    assert snapshot(project / "other") == snapshot(project / "site")


@pytest.mark.parametrize("name", ["CNAME", "robots.txt"])
def test_a_note_may_be_named_after_a_file_for_the_host(project, name):
    build(write(project, {f"docs/{name}": "x", f"docs/{name}.md": "About it"}))
    assert {name, f"{name}-2/index.html"} <= snapshot(project / "site").keys()
