"""The hash of a file's content. It is stored in vaults and exports, so it must never change."""

import hashlib
from pathlib import Path


def checksum(content: bytes | Path) -> str:
    if isinstance(content, bytes):
        return f"sha256:{hashlib.sha256(content).hexdigest()}"
    with content.open("rb") as stream:
        return f"sha256:{hashlib.file_digest(stream, 'sha256').hexdigest()}"
