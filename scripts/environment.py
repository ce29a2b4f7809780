"""The development environment, `.venv`, which every script sets up before it runs."""

import hashlib
import os
import subprocess
import sys
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
HOME = ROOT / ".venv"
PROGRAMS = HOME / ("Scripts" if os.name == "nt" else "bin")
PINS = ROOT / "requirements-dev.txt"
INTERRUPTED = 130


def run(program: str, *arguments: str) -> int:
    """Run one of the environment's programs in the project's root, and return its status."""
    _set_up()
    search_path = os.pathsep.join([str(PROGRAMS), os.environ.get("PATH", "")])
    try:
        return subprocess.call(
            [PROGRAMS / program, *arguments], cwd=ROOT, env=os.environ | {"PATH": search_path}
        )
    except KeyboardInterrupt:
        return INTERRUPTED


def _set_up() -> None:
    wanted = hashlib.sha256(PINS.read_bytes() + (ROOT / "pyproject.toml").read_bytes()).hexdigest()
    stamp = HOME / "installed"
    if stamp.exists() and stamp.read_text() == wanted:
        return
    if sys.version_info < (3, 11):  # noqa: UP036 - the one file that an older Python may meet
        sys.exit("mkdocs-knowledge needs Python 3.11 or later.")
    print(f"Setting up {HOME}", file=sys.stderr)
    if not PROGRAMS.exists():
        venv.create(HOME, with_pip=True, symlinks=os.name != "nt")
    install = [PROGRAMS / "python", "-m", "pip", "install", "--quiet", "-r", PINS, "-e", ROOT]
    if subprocess.call(install):
        sys.exit("The installation failed; pip's message above says why.")
    stamp.write_text(wanted)
