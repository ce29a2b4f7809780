"""Bundle the browser's search engine, with lunr, into the one file that builds publish.

Run `npm ci` first. With `--check`, only report whether the bundle is current.
"""

import shutil
import subprocess
import sys

from environment import ROOT

PACKAGE = ROOT / "plugins/mkdocs_knowledge"
SOURCE = PACKAGE / "site/theme/assets/search/engine/searcher.js"
BUNDLE = PACKAGE / "search/engine.min.js"
OPTIONS = (
    "--bundle --minify --format=iife --global-name=engine --target=es2022 --legal-comments=none"
)
BANNER = "/*! Includes lunr. Its licence is in vendor/lunr/LICENSE. */"


def bundle() -> bytes:
    esbuild = shutil.which("esbuild", path=ROOT / "node_modules/.bin")
    if not esbuild:
        sys.exit("esbuild is missing. Run `npm ci`.")
    command = [esbuild, str(SOURCE), f"--banner:js={BANNER}", *OPTIONS.split()]
    return subprocess.check_output(command, cwd=ROOT)


def main() -> None:
    if "--check" not in sys.argv:
        BUNDLE.write_bytes(bundle())
    elif BUNDLE.read_bytes() != bundle():
        sys.exit("The search engine's bundle is stale. Run `python scripts/search_bundle.py`.")


if __name__ == "__main__":
    main()
