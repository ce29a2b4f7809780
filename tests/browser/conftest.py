import shutil

import pytest

from sites import Site

TIDES = "\n\n".join(f"Tide table {number}." for number in range(40))
GARDEN = {
    "index.md": "Start with [[Compost#Turning]], [[Soil]] or [[Soil#^loam|loam]].",
    "beds/Compost.md": f"""---
category: Method
tags: [waste]
status: deprecated
updated: 2024-05-06
stale_after: 2001-01-01
verified: {{by: "human:ada"}}
people: [Ada]
redirect_from: old/heap/
---
Opening words on [[Soil]] and [[Worms]].[^note]

{TIDES}

## Turning

Turn it weekly, $n^2$ times.

{TIDES}

[^note]: A footnote's words.
""",
    "beds/Soil.md": "Crumbly, thanks to [[Worms]].\n\nLoam is best. ^loam",
    "beds/Worms.md": "They dig.",
    "beds/Mulch.md": "Keeps [[Soil]] damp for [[Worms]]. #waste",
    "beds/Remote.md": "![A map](https://elsewhere.invalid/map.png) Far away.",
    "shed/Rake.md": "See [[Remote]].",
    "shed/power/Mower.md": "## Blade\n\nLoud.",
    "shed/power/<img src=x onerror=alert(1)>.md": "Odd, like [[Rake]].",
    "people/Ada.md": "A gardener.",
}


@pytest.fixture(scope="session")
def publish(build, host, tmp_path_factory):
    """Build a vault for the address at which it is then served, and return that."""

    def run(files, **settings):
        root = tmp_path_factory.mktemp("hosted") / "site"
        address = host(Site(root))
        options = settings.pop("options", None)
        built = build(files, settings={"site_url": address, **settings}, options=options)
        shutil.copytree(built.root, root)
        return address

    return run


@pytest.fixture(scope="session")
def garden_notes():
    return GARDEN


@pytest.fixture(scope="session")
def garden(publish):
    return publish(GARDEN)


@pytest.fixture
def reader(page):
    """A page on which an error in the console fails the test too."""
    errors = []
    page.on("console", lambda message: message.type == "error" and errors.append(message.text))
    yield page
    assert not errors
