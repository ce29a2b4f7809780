import io
import json
import tracemalloc

import pytest
import yaml
from PIL import Image
from PIL.ExifTags import IFD

from mkdocs_knowledge.commands.export import destination
from mkdocs_knowledge.storage.formats import checksum
from mkdocs_knowledge.storage.locking import exclusive
from sites import SVG, knowledge, snapshot, write

PRIVATE = "---\nshareable: false\n---\n"


@pytest.fixture
def out(tmp_path):
    return tmp_path / "out"


@pytest.fixture
def export(tmp_path, out):
    def run(files, status=0):
        result = knowledge("export", out, "--vault", write(tmp_path / "vault", files))
        assert result.exit_code == status, result.output
        return result.stderr

    return run


def test_edited_files_are_kept_and_named_until_they_are_dealt_with(export, out):
    export({"a.md": "A", "b.md": "# Title of B", "c.md": "C"})
    write(out, {"a.md": "Edit of A", "b.md": "Edit of B"})
    for _ in range(2):
        errors = export({"a.md": "New A", "b.md": PRIVATE, "c.md": "New C"}, status=1)
        assert "a.md was edited" in errors
        assert "b.md is no longer exported and may be private" in errors
    files = snapshot(out)
    assert (files["a.md"], files["b.md"]) == (b"Edit of A", b"Edit of B")
    assert b"New C" in files["c.md"]
    assert b"Title of B" not in files["_index.yaml"]
    (out / "a.md").unlink()
    (out / "b.md").unlink()
    export({})
    assert "New A" in (out / "a.md").read_text()
    assert "b.md" not in (out / "_index.yaml").read_text()


def test_line_ends_that_git_has_converted_are_no_edit(export, out):
    export({"a.md": "A\n", "b.md": "B\n"})
    for file in out.glob("*.md"):
        file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    export({"a.md": "New", "b.md": PRIVATE})
    assert "New" in (out / "a.md").read_text()
    assert not (out / "b.md").exists()


def test_what_an_interrupted_export_left_is_no_edit(export, out, monkeypatch):
    export({"a.md": "One", "b.md": "One"})
    put_copy = destination.put_copy

    def interrupt(file, *arguments, **options):
        if file.name == "b.md":
            raise KeyboardInterrupt
        put_copy(file, *arguments, **options)

    with monkeypatch.context() as patch:
        patch.setattr(destination, "put_copy", interrupt)
        knowledge(
            "export", out, "--vault", write(out.with_name("vault"), {"a.md": "2", "b.md": "2"})
        )
    assert ["One" in (out / name).read_text() for name in ("a.md", "b.md")] == [False, True]
    export({"a.md": "Three", "b.md": PRIVATE})
    assert not (out / "b.md").exists()
    assert "previous_hash" not in (out / "_index.yaml").read_text()


def test_one_export_at_a_time(export, out):
    with exclusive(out, "export"):
        assert "Another export" in export({"a.md": "A"}, status=2)
    assert not out.exists()


def test_the_index_only_owns_an_unlisted_note(export, out):
    export({"a.md": "[[b]]", "b.md": "---\nunlisted: true\n---\nB"})
    index = yaml.safe_load((out / "_index.yaml").read_text())
    assert [(entry["id"], entry["links"]) for entry in index["artifacts"]] == [("a", [])]
    assert "b.md" in [entry["path"] for entry in index["files"]]
    assert "unlisted: true" in (out / "b.md").read_text()


def test_a_build_of_an_export_publishes_the_same_files(export, out):
    export(
        {
            "private/.meta.yml": "shareable: true",
            "private/a.md": "![[map.svg]]",
            "private/img/map.svg": SVG,
            "inbox/b.md": "---\ndg-publish: true\n---\nB",
        }
    )
    listed = json.loads(knowledge("list", "--vault", out, "--json").stdout)
    published = {file["path"] for file in listed if file["shareable"]}
    assert published >= {"private/a.md", "inbox/b.md"}
    assert knowledge("build", out, "-o", out.with_name("site")).exit_code == 0
    assert list(out.with_name("site").rglob("map.svg"))


def test_html_that_the_site_removes_is_not_exported(export, out):
    kept = '<table><tr><td colspan="2">x</td></tr></table> `<script>a</script>` <name of="x">'
    export({"a.md": f"<script>key = 1</script>\n\n<b class=\"a\" data-who='Bob'>b</b> {kept}"})
    assert (out / "a.md").read_text().endswith(f'---\n\n\n<b class="a">b</b> {kept}')


def located_photo(padding=0):
    exif, photo = Image.Exif(), io.BytesIO()
    exif.get_ifd(IFD.GPSInfo).update({1: "N", 2: (52.0, 31.0, 12.0)})
    Image.new("RGB", (8, 8)).save(photo, "JPEG", exif=exif)
    return photo.getvalue() + bytes(padding)


def test_a_photo_is_exported_without_its_location_and_only_once(export, out, tmp_path):
    export({"a.md": "![[p.jpg]]", "p.jpg": located_photo()})
    with Image.open(out / "p.jpg") as exported:
        assert (exported.size, exported.getexif().get_ifd(IFD.GPSInfo)) == ((8, 8), {})
    assert (tmp_path / "vault/p.jpg").read_bytes() == located_photo()
    index = yaml.safe_load((out / "_index.yaml").read_text())
    assert {"path": "p.jpg", "content_hash": checksum(out / "p.jpg")} in index["files"]
    again = knowledge("export", out, "--vault", tmp_path / "vault", "--json")
    assert json.loads(again.stdout)["written"] == 0


def test_an_export_does_not_hold_its_photos_in_memory(export, out, tmp_path):
    export({"a.md": "![[first.jpg]]", "first.jpg": located_photo()})  # It loads all the code.
    photos = dict.fromkeys((f"{number}.jpg" for number in range(30)), located_photo(300_000))
    write(tmp_path / "vault", photos)
    tracemalloc.start()
    try:
        export({"a.md": " ".join(f"![[{name}]]" for name in photos)})
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert {file.name for file in out.glob("*.jpg")} == photos.keys()
    assert peak < sum(map(len, photos.values())) / 3


@pytest.mark.parametrize(
    "text", ["if a<b then [Offer (old)](<Offer (old).md>) or c>d", "[Offer (old)](Offer (old).md)"]
)
def test_an_unusual_link_does_not_export_a_private_name(export, out, text):
    export({"a.md": text, "Offer (old).md": PRIVATE})
    assert "Offer" not in (out / "a.md").read_text()
