"""Bundle the browser's search engine with its parts of lunr, and its box, and copy its stemmers.

Run `npm ci` first. With `--check`, only report whether they are current.
"""

import shutil
import subprocess
import sys
from pathlib import Path

from environment import ROOT

PACKAGE = ROOT / "plugins/mkdocs_knowledge"
SOURCE = PACKAGE / "site/theme/assets/search/engine/searcher.js"
BUNDLE = PACKAGE / "search/engine.min.js"
BOX = PACKAGE / "site/theme/assets/search/box.js"
OPTIONS = "--bundle --minify --target=es2022 --legal-comments=none"
BANNER = "/*! Includes porter2 and parts of lunr. Their licences are in vendor/. */"
STEMMER_BANNER = b"/*! From @orama/stemmers. Its licence is in vendor/@orama/stemmers/LICENSE. */\n"
# The languages that PyStemmer has too, and the package's own names for some of them.
LANGUAGES = "ar da de el es fi fr ga hi hu hy id it lt ne nl no pt ro ru sr sv ta tr".split()
OTHER_NAMES = {
    "da": "dk",
    "el": "gr",
    "ga": "ie",
    "hi": "in",
    "hy": "am",
    "ne": "np",
    "sr": "rs",
    "sv": "se",
}


def bundle(source: Path, *options: str) -> bytes:
    esbuild = shutil.which("esbuild", path=ROOT / "node_modules/.bin")
    if not esbuild:
        sys.exit("esbuild is missing. Run `npm ci`.")
    return subprocess.check_output([esbuild, str(source), *options, *OPTIONS.split()], cwd=ROOT)


def bundles() -> dict[Path, bytes]:
    engine = ["--format=iife", "--global-name=engine", f"--banner:js={BANNER}"]
    return {
        BUNDLE: bundle(SOURCE, *engine, f"--inject:{SOURCE.with_name('lunr-namespace.js')}"),
        BOX.with_suffix(".min.js"): bundle(BOX, "--format=esm"),
    }


def stemmers() -> dict[Path, bytes]:
    folder = ROOT / "node_modules/@orama/stemmers/dist"
    return {
        PACKAGE / f"search/stemmers/{code}.js": STEMMER_BANNER
        + (folder / f"{OTHER_NAMES.get(code, code)}.js").read_bytes()
        for code in LANGUAGES
    }


def main() -> None:
    for file, content in (bundles() | stemmers()).items():
        if "--check" not in sys.argv:
            file.write_bytes(content)
        elif file.read_bytes() != content:
            sys.exit(f"{file.name} is stale. Run `python scripts/search_bundle.py`.")


if __name__ == "__main__":
    main()
