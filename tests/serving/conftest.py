import os
import re
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from urllib.error import HTTPError, URLError
from urllib.parse import quote
from urllib.request import Request, urlopen

import pytest

PATIENCE = 60
_RELOAD_SCRIPT = re.compile(rb"<script>\nvar livereload.*?</script>", re.DOTALL)


class Server:
    def __init__(self, command, folder, log):
        with socket.create_server(("127.0.0.1", 0)) as free:
            address = f"127.0.0.1:{free.getsockname()[1]}"
        self.url, self._log = f"http://{address}/", log
        with log.open("wb") as stream:
            self.process = subprocess.Popen(
                [sys.executable, "-m", *command, "-a", address],
                cwd=folder,
                stderr=stream,
                env=os.environ | {"TMPDIR": str(log.parent)},
            )
        self.wait_for("", lambda *_: True)

    @property
    def log(self):
        return self._log.read_text(encoding="utf-8")

    def get(self, url, **headers):
        """The status and the content, without the script that reloads the page."""
        try:
            response = urlopen(Request(self.url + quote(url), headers=headers), timeout=PATIENCE)
        except HTTPError as error:
            response = error
        with response:
            return response.status, _RELOAD_SCRIPT.sub(b"", response.read())

    def wait_for(self, url, is_right):
        deadline = time.monotonic() + PATIENCE
        while time.monotonic() < deadline and self.process.poll() is None:
            try:
                status, content = self.get(url)
                if is_right(status, content.decode(errors="replace")):
                    return
            except URLError:
                pass
            time.sleep(0.05)
        pytest.fail(f"{url} never had the expected answer.\n{self.log}")


@pytest.fixture(scope="module")
def serve(tmp_path_factory):
    """Start `python -m COMMAND` in a folder, on a free loopback port."""
    with ExitStack() as running:

        def start(folder, *command):
            server = Server(
                command or ("mkdocs", "serve"), folder, tmp_path_factory.mktemp("server") / "log"
            )
            running.callback(server.process.wait)
            running.callback(server.process.terminate)
            return server

        yield start
