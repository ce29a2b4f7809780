"""JSON Schemas, by which an editor completes and checks an entity while it is typed."""

import json
from typing import Any

from mkdocs_knowledge.career.entities.kinds import KB
from mkdocs_knowledge.career.models import MODELS

_FOLDER = ".schemas"  # Hidden, so that no build reads it.


def schema_place(type_name: str) -> str:
    return f"{KB}/{_FOLDER}/{type_name}.json"


def schema_comment(type_name: str) -> str:
    return f"# yaml-language-server: $schema=../{_FOLDER}/{type_name}.json\n"


def schema_text(type_name: str) -> str:
    schema = MODELS[type_name].model_json_schema()
    schema["required"].append("type")
    for part in (schema, *schema.get("$defs", {}).values()):
        _as_we_read(part)
    schema["properties"] |= {key: {"type": "boolean"} for key in ("publish", "draft", "private")}
    return json.dumps(
        {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}, indent=2
    )


def _as_we_read(part: dict[str, Any]) -> None:
    """Unknown keys are slips, a key may be left empty, and some parts may be plain text."""
    part |= {"additionalProperties": False, "patternProperties": {"^x-": {}}}
    if part["title"] in ("Name", "Language", "Publication", "Proficiency"):
        part["type"] = ["object", "string"]
    for key, value in part["properties"].items():
        if value.get("type") in ("array", "object") and key not in part.get("required", ()):
            value["type"] = [value["type"], "null"]
