"""A loopback server for the search benchmark: it compresses, counts bytes and can act slow.

The delay is made here and not in the browser, so that it holds for web workers too.
"""

import gzip
import mimetypes
import threading
import time
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote, urlsplit

LATENCY_SECONDS = 0.150
BYTES_PER_SECOND = 1_600_000 / 8
GZIP_MAGIC = b"\x1f\x8b"


class MeteredServer(ThreadingHTTPServer):
    request_queue_size = 64

    def __init__(self, root: Path) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.root = root
        self.url = f"http://127.0.0.1:{self.server_port}/"
        self.slow = False
        self.sent: list[tuple[str, int]] = []
        self._link = threading.Lock()
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()

    def transmit(self, path: str, size: int) -> None:
        """Count a response, and delay it. Requests wait side by side, but share one link."""
        self.sent.append((path, size))
        if self.slow:
            time.sleep(LATENCY_SECONDS)
            with self._link:
                time.sleep(size / BYTES_PER_SECOND)

    def handle_error(self, request: object, client_address: object) -> None:
        """A page that is closed drops its connections, which is no fault."""


@cache
def _body(file: Path) -> tuple[bytes, str]:
    """Pagefind compresses its own data files, and those are sent as they are."""
    content = file.read_bytes()
    if content.startswith(GZIP_MAGIC):
        return content, "identity"
    return gzip.compress(content, compresslevel=6), "gzip"


class _Handler(BaseHTTPRequestHandler):
    server: MeteredServer
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self) -> None:
        path = unquote(urlsplit(self.path).path)
        file = self.server.root / (path + "index.html" if path.endswith("/") else path).lstrip("/")
        if ".." in file.parts or not file.is_file():
            self.send_error(404)
            return
        body, encoding = _body(file)
        self.server.transmit(path, len(body))
        self.send_response(200)
        self.send_header(
            "Content-Type", mimetypes.guess_type(file)[0] or "application/octet-stream"
        )
        self.send_header("Content-Encoding", encoding)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, format: str, *arguments: object) -> None:
        pass
