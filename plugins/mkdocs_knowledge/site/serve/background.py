"""A server's whole build, in a process of its own: it delays no answer, and can be abandoned."""

import logging
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from typing import Any

from mkdocs_knowledge.problems import UsageError

_PROGRAM = """import pickle, sys, {host}
from mkdocs_knowledge.site.serve.background import main
main(*pickle.load(sys.stdin.buffer))"""


class BackgroundBuild:
    def __init__(
        self, arguments: tuple[object, ...], on_end: Callable[["BackgroundBuild"], None]
    ) -> None:
        """`arguments` are those of `build_for_server`. `on_end` is called in another thread."""
        self.error = ""
        # ProperDocs must be imported before anything asks for `mkdocs`.
        host = "properdocs.__main__" if "properdocs.replacement" in sys.modules else "mkdocs"
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-c", _PROGRAM.format(host=host)],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
        )
        threading.Thread(target=self._wait, args=(arguments, on_end), daemon=True).start()

    def abandon(self) -> None:
        self._process.kill()
        self._process.wait()

    def _wait(
        self, arguments: tuple[object, ...], on_end: Callable[["BackgroundBuild"], None]
    ) -> None:
        _, messages = self._process.communicate(pickle.dumps(arguments))
        if self._process.returncode:
            self.error = messages.decode(errors="replace").strip() or "The build was stopped."
        on_end(self)


def main(*arguments: Any) -> None:
    from mkdocs_knowledge.site.mkdocs.run import build_for_server

    logging.basicConfig(format="%(message)s")
    try:
        sys.exit(not build_for_server(*arguments))
    except UsageError as error:
        sys.exit(str(error))
