"""What is said about an entry, by the agent that submits it, by a classifier or by a person."""

from collections.abc import Iterable
from typing import Any, Literal

from msgspec import Struct, structs

from mkdocs_knowledge.text.cleaning import as_tags, one_line
from mkdocs_knowledge.text.filenames import slug

LASTING = ("title", "type", "module", "domain", "tags")
"""What a person says about these holds for later versions too."""

# In frontmatter, a line with these could read as a mapping that holds a privacy marker.
_BRACES = str.maketrans("{}｛｝", "()()")


class Facts(Struct, frozen=True, omit_defaults=True, kw_only=True):
    """Each is a key of the note's frontmatter. An empty one is not known."""

    title: str = ""
    description: str = ""
    type: str = ""
    tags: tuple[str, ...] = ()
    trace: str = ""
    agent: str = ""
    module: str = ""
    edition: str = ""
    domain: str = ""
    version: str = ""
    language: str = ""
    inputs: tuple[str, ...] = ()
    """What it was made from: other entries, by their ids or names, or anything else."""

    def known(self) -> dict[str, Any]:
        return {name: value for name, value in structs.asdict(self).items() if value}

    def over(self, others: "Facts") -> "Facts":
        return structs.replace(others, **self.known())

    def only(self, names: Iterable[str]) -> "Facts":
        return Facts(**{name: getattr(self, name) for name in names})

    def harmless(self) -> "Facts":
        """Single lines in which nothing reads as a link, a comment or a marker."""
        lines: dict[str, Any] = {
            name: _line(value) for name, value in self.known().items() if isinstance(value, str)
        }
        return Facts(
            **lines | {"type": slug(self.type)},
            tags=tuple(as_tags(tag.strip().lower() for tag in self.tags)),
            inputs=tuple(dict.fromkeys(filter(None, map(_line, self.inputs)))),
        )


class Fault(Struct, frozen=True, omit_defaults=True):
    """Why something waits for a person."""

    rule: Literal["trace", "edition", "format", "content", "tags", "model", "held"]
    cause: str
    remedy: str
    line: int = 0


def _line(text: str) -> str:
    return one_line(text).translate(_BRACES).rstrip(",， ")
