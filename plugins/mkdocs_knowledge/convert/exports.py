"""The JSON of a chat export, checked against the shape that its reader declares."""

import json
from typing import TypeVar

import msgspec

from mkdocs_knowledge.convert.document import LineError
from mkdocs_knowledge.convert.items import SourceError
from mkdocs_knowledge.text.encoding import decode

_Shape = TypeVar("_Shape")
_REMEDY = "Export it again"


def read_json(content: bytes, shape: type[_Shape]) -> _Shape:
    try:
        # The standard library's parser names the line, and reads half an emoji.
        return msgspec.convert(json.loads(decode(content), strict=False), shape, strict=False)
    except json.JSONDecodeError as error:
        raise LineError(error.lineno, f"it is not valid JSON ({error.msg})", _REMEDY) from None
    except msgspec.ValidationError as error:
        raise SourceError(f"it is not as the service exports it ({error})", _REMEDY) from None
