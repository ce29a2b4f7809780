"""How a workflow can install the very copy of this package that is running."""

import json
from base64 import urlsafe_b64encode
from hashlib import sha256
from importlib.metadata import Distribution
from io import BytesIO
from pathlib import Path
from urllib.parse import urlsplit
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import mkdocs_knowledge

NAME = "mkdocs-knowledge"

_WHEEL = f"Wheel-Version: 1.0\nGenerator: {NAME}\nRoot-Is-Purelib: true\nTag: py3-none-any\n"


def requirement_files(installed: Distribution) -> dict[str, bytes]:
    """`requirements.txt` and, unless this copy came from a public address, a wheel."""
    if address := _public_source(installed):
        return {"requirements.txt": f"{NAME} @ {address}\n".encode()}
    wheel = f"vendor/{_name_and_version(installed)}-py3-none-any.whl"
    return {"requirements.txt": f"./{wheel}\n".encode(), wheel: _wheel(installed)}


def _public_source(installed: Distribution) -> str | None:
    origin = json.loads(installed.read_text("direct_url.json") or "{}")
    url = urlsplit(origin.get("url", ""))
    if url.scheme != "https" or url.username or url.query:  # The last two may be credentials.
        return None
    address = url.geturl()
    if checkout := origin.get("vcs_info"):
        address = f"{checkout['vcs']}+{address}@{checkout['commit_id']}"
    return f"{address}#subdirectory={folder}" if (folder := origin.get("subdirectory")) else address


def _wheel(installed: Distribution) -> bytes:
    """Packed from the installed files, since their sources and a build tool may be gone."""
    info = f"{_name_and_version(installed)}.dist-info"
    files = _package_files() | {f"{info}/WHEEL": _WHEEL.encode()}
    for name in ("METADATA", "entry_points.txt", "licenses/LICENSE"):
        if text := installed.read_text(name):
            files[f"{info}/{name}"] = text.encode()
    record = [f"{name},sha256={_record_hash(data)},{len(data)}\n" for name, data in files.items()]
    files[f"{info}/RECORD"] = "".join([*record, f"{info}/RECORD,,\n"]).encode()
    archive = BytesIO()
    with ZipFile(archive, "w") as wheel:
        for name, data in files.items():
            wheel.writestr(ZipInfo(name), data, ZIP_DEFLATED)  # A `ZipInfo` has a fixed date.
    return archive.getvalue()


def _package_files() -> dict[str, bytes]:
    package = Path(mkdocs_knowledge.__file__).parent
    files = (f for f in sorted(package.rglob("*")) if f.is_file() and f.suffix != ".pyc")
    return {file.relative_to(package.parent).as_posix(): file.read_bytes() for file in files}


def _name_and_version(installed: Distribution) -> str:
    return f"{mkdocs_knowledge.__name__}-{installed.version}"


def _record_hash(data: bytes) -> str:
    return urlsafe_b64encode(sha256(data).digest()).rstrip(b"=").decode()
