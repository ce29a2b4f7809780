"""Reads the text of an image with the system's Tesseract."""

import os
import re
import subprocess
from collections.abc import Sequence

from mkdocs_knowledge.convert import limits
from mkdocs_knowledge.convert.items import Ocr, SourceError

_MISSING_LANGUAGE = re.compile(r"Failed loading language '([^']*)'")
# Tesseract takes any other input for a list of files and addresses to read.
_IMAGES = (b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff")


def tesseract(languages: str | Sequence[str] = "eng") -> Ocr:
    """`languages` are Tesseract's names, such as `deu+eng`. It reads PNG and JPEG."""
    names = (languages if isinstance(languages, str) else "+".join(languages)) or "eng"

    def read(image: bytes) -> str:
        if not image.startswith(_IMAGES):
            raise SourceError("the image is neither PNG nor JPEG", "Save it as PNG")
        done = _run(["tesseract", "stdin", "stdout", "-l", names], image)
        if missing := _MISSING_LANGUAGE.search(done.stderr.decode(errors="replace")):
            remedy = f"Install it, as with `apt install tesseract-ocr-{missing[1]}`"
            raise SourceError(f"Tesseract lacks the language `{missing[1]}`", remedy)
        if done.returncode:
            raise SourceError("Tesseract could not read the image", "Save it again as PNG")
        return done.stdout.decode(errors="replace").strip()

    return read


def _run(command: list[str], image: bytes) -> subprocess.CompletedProcess[bytes]:
    # Its threads spin while they wait, which is far slower on a busy machine than one thread.
    environment = {"OMP_THREAD_LIMIT": "1", **os.environ}
    try:
        return subprocess.run(
            command, input=image, capture_output=True, timeout=limits.OCR_SECONDS, env=environment
        )
    except OSError:
        remedy = "Install it, as with `apt install tesseract-ocr`, or choose a vision model for OCR"
        raise SourceError("Tesseract is not installed", remedy) from None
    except subprocess.TimeoutExpired:
        cause = f"Tesseract took more than {limits.OCR_SECONDS} s"
        raise SourceError(cause, "Scan it at a lower resolution") from None
