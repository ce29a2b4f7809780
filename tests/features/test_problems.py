"""Bad input is named, and the rest of the site still builds."""

import json

import pytest

from sites import knowledge, snapshot, write

FAULTY = {
    "yaml.md": ("---\ntitle: Fine\nmood: a: b\n---\nText.", 3, "not valid YAML"),
    "date.md": ("---\ntitle: A\ndate: 2021-13-40\n---\n", 3, "is not a date"),
    "order.md": ("---\ndate: 03/04/2021\n---\n", 2, "day or the month first"),
    "link.md": ("---\ntitle: B\n---\n%%\n\n%%\nSee [[Nowhere]].", 7, "named `Nowhere`"),
    "image.md": ("\n\n\n![](gone.png)", 3, "named `gone.png`"),
    "comment.md": ("Kept.\n\n%% never closed", 3, "never closed"),
    "marker.md": ("---\ntitle: C\ndraft: maybe\n---\n", 3, "neither true nor false"),
    "binary.md": (b"a\0b", 1, "NUL byte"),
    "deep.md": (">" * 500 + " down", 1, "more than 100 deep"),
}


@pytest.fixture(scope="module")
def site(build):
    return build({name: text for name, (text, _, _) in FAULTY.items()}, "--strict", status=1)


@pytest.mark.parametrize("name", FAULTY)
def test_a_problem_names_its_file_line_and_cause(site, name):
    _, line, cause = FAULTY[name]
    (message,) = (message for message in site.log.splitlines() if f"{name}:" in message)
    assert f"{name}:{line}: " in message
    assert cause in message


def test_the_rest_is_published_and_summed_up(site):
    assert site.text("yaml/") == "Fine Text."
    assert "Published 7 notes" in site.log
    assert "Withheld 2 notes" in site.log
    assert f"{len(FAULTY)} problems" in site.log


def test_a_link_to_a_private_note_passes_a_strict_build(build):
    site = build({"a.md": "[[b]]", "b.md": "---\nprivate: true\n---\n"}, "--strict")
    assert "No problems" in site.log


def test_many_problems_make_a_short_log_and_a_whole_report(tmp_path):
    vault = write(tmp_path / "notes", {"a.md": " ".join(f"[[gone{n}]]" for n in range(300))})
    before = snapshot(vault)
    result = knowledge("build", vault, "-o", tmp_path / "site", "--json")
    assert result.exit_code == 0
    assert len(result.stderr.splitlines()) < 30
    assert len(json.loads(result.stdout)["problems"]) == 300
    assert snapshot(vault) == before


@pytest.mark.parametrize(
    ("output", "cause"),
    [
        (".", "holds the vault"),
        ("notes", "holds the vault"),
        ("notes/site", "inside the vault"),
        ("photos", "not made by a build"),
        ("photos/cat.png", "is a file"),
    ],
)
def test_an_output_folder_that_would_lose_files_is_refused(tmp_path, output, cause):
    before = snapshot(write(tmp_path, {"notes/a.md": "Text.", "photos/cat.png": b"cat"}))
    result = knowledge("build", tmp_path / "notes", "-o", tmp_path / output)
    assert result.exit_code == 2
    assert cause in result.stderr
    assert snapshot(tmp_path) == before


def test_a_second_build_removes_what_is_no_longer_published(tmp_path):
    vault, site = write(tmp_path / "notes", {"a.md": "Text.", "b.md": ""}), tmp_path / "site"
    knowledge("build", vault, "-o", site)
    write(site, {".git/HEAD": "kept"})
    write(vault, {"a.md": "---\ndraft: true\n---\n"})
    assert knowledge("build", vault, "-o", site).exit_code == 0
    assert [(site / name).exists() for name in ("a", "b", ".git/HEAD")] == [False, True, True]


def test_a_wrong_option_is_bad_usage(build):
    assert "flavor" in build({}, options={"flavor": "vanilla"}, status=2).log
