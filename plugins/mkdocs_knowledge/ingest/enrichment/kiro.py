"""A model behind the Kiro CLI, which is run in an empty folder with no tool trusted."""

import json
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from mkdocs_knowledge.convert.items import SourceError
from mkdocs_knowledge.ingest.config import ModelConfig

_COMMAND = ("kiro-cli", "chat", "--no-interactive", "--trust-tools=")
_FORMAT = ("--output-format", "stream-json")
_IMAGE = "image.png"
_CHECK = "Check `kiro-cli whoami`, and that its release has `--output-format`"


class Kiro:
    def __init__(self, config: ModelConfig) -> None:
        self._command = [
            *_COMMAND,
            *_FORMAT,
            *([f"--model={config.model}"] if config.model else []),
        ]
        self._timeout = config.timeout

    def answer(
        self, task: str, schema: dict[str, Any], text: str = "", image: bytes | None = None
    ) -> str:
        with tempfile.TemporaryDirectory() as folder:
            if image:
                Path(folder, _IMAGE).write_bytes(image)
                text = f"The image is {Path(folder, _IMAGE)}"
            # An agent may take `@path` for a file to attach. In JSON the escape means the same.
            quiet = text.replace("@", "\\u0040")
            return _final_text(self._run(f"{task}\n\n{quiet}", folder))

    def _run(self, prompt: str, folder: str) -> bytes:
        try:
            done = subprocess.run(
                self._command,
                input=prompt.encode(errors="replace"),
                cwd=folder,
                capture_output=True,
                timeout=self._timeout,
            )
        except OSError:
            raise SourceError("`kiro-cli` is not installed", "Install it, and log in") from None
        except subprocess.TimeoutExpired:
            cause = f"`kiro-cli` took more than {self._timeout:g} s"
            raise SourceError(cause, "Raise `timeout`, or try again later") from None
        if done.returncode:
            raise SourceError(f"`kiro-cli` ended with status {done.returncode}", _CHECK)
        return done.stdout


def _final_text(stream: bytes) -> str:
    pieces = []
    for event in _events(stream):
        match event:
            case {
                "data": {
                    "update": {
                        "sessionUpdate": "agent_message_chunk",
                        "content": {"text": str(piece)},
                    }
                }
            }:
                pieces.append(piece)
            case {"type": "runFinished", "data": {"status": "success", **result}}:
                final = "" if result.get("finalTextTruncated") else result.get("finalText")
                return str(final or "".join(pieces))
    raise SourceError("`kiro-cli` did not finish its answer", _CHECK)


def _events(stream: bytes) -> Iterator[object]:
    for line in stream.splitlines():
        with suppress(ValueError, RecursionError):  # It prints other lines too.
            yield json.loads(line)
