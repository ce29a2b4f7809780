import io

import pytest
from PIL import Image

PUBLISHED = [
    *("embedded.png", "my files/linked (1).pdf", "html.png", "wide.png", "poster.png"),
    *("CNAME", "robots.txt", "fonts/used.woff2", "downloads/kit.zip"),
]
LEFT_OUT = [
    *("unused.png", "drafted.png", "commented.png", "coded.png", "inbox/scan.png"),
    *("sealed/plan.png", "notes.md.bak", "downloads/.token"),
]


@pytest.fixture(scope="module")
def site(build):
    files = {
        **{name: name.encode() for name in PUBLISHED + LEFT_OUT},
        "look.css": "@font-face { src: url(fonts/used.woff2) } /* url(commented.png) */",
        "sealed/.meta.yml": "shareable: false",
        "Draft.md": "---\ndraft: true\n---\n![[drafted.png]] ![[embedded.png]]",
        "Note.md": """
            ![[embedded.png]] [[linked (1).pdf]] %% ![[commented.png]] %% `![[coded.png]]`

            <img src="html.png" srcset="wide.png 2x"><video poster="poster.png"></video>

            ![[scan.png]] ![[plan.png]] [[notes.md.bak]]
            """,
    }
    return build(files, settings={"extra_css": ["look.css"]}, options={"include": ["downloads/*"]})


@pytest.mark.parametrize("name", PUBLISHED)
def test_a_file_that_is_used_or_asked_for_is_published(site, name):
    assert (site.root / name).read_bytes() == name.encode()


@pytest.mark.parametrize("name", LEFT_OUT)
def test_any_other_file_is_not(site, name):
    assert not site.has(name)


def test_the_build_says_what_it_left_out(site):
    assert "Left out 4 files" in site.log
    assert "`include`" in site.log
    assert site.log.count("Note.md:5: this uses a file that is never published") == 3


ORIENTATION, GPS = 0x0112, 0x8825


@pytest.mark.parametrize("hooks", [[], ["hook.py"]])
@pytest.mark.parametrize("name", ["home.jpg", "home.png"])
def test_a_photo_is_published_without_its_location(build, hooks, name):
    exif, photo = Image.Exif(), io.BytesIO()
    exif[ORIENTATION] = 6
    exif.get_ifd(GPS).update({1: "N", 2: (52.0, 31.0, 12.0)})
    Image.new("RGB", (8, 8)).save(photo, "PNG" if name.endswith("png") else "JPEG", exif=exif)
    files, hook = {"a.md": f"![[{name}]]", name: photo.getvalue()}, "def on_env(*_, **__): ..."
    site = build(files, settings={"hooks": hooks}, beside={"hook.py": hook})
    published = Image.open(site.root / name).getexif()
    assert (published[ORIENTATION], published.get_ifd(GPS)) == (6, {})
