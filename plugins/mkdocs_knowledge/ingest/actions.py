"""Action items, and how a note holds them: `- [ ] @who: what (Deadline: when)`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import unescape

from mkdocs_knowledge.markup.links import plain_text
from mkdocs_knowledge.markup.spans import prose_only
from mkdocs_knowledge.text.cleaning import one_line
from mkdocs_knowledge.text.escaping import inline_text
from mkdocs_knowledge.text.filenames import slug

_BOX = re.compile(r"^[ \t>]*+(?:[-*+]|\d{1,9}[.)]) ++\[([ xX])\] ++(\S.*)", re.MULTILINE)
_ASSIGNEE = re.compile(r"(?<!\S)@([\w-]+):?")
_DEADLINE = re.compile(
    r"\(?(?:\b(?:deadline|due|by|bis|frist):*|📅) ?(\d{4}-\d\d-\d\d)\)?", re.IGNORECASE
)
_ESCAPE = re.compile(r"\\([^\w\s])|<(https?://[^\s<>]*)>|\*\*")


@dataclass(frozen=True, slots=True)
class ActionItem:
    """Something to do, with its assignee and deadline."""

    description: str
    assignee: str = ""
    deadline: str = ""
    """An ISO date."""


@dataclass(frozen=True, slots=True)
class Checkbox:
    """An action item on a line of a note."""

    action: ActionItem
    line: int
    done: bool


def find_checkboxes(body: str, first_line: int = 1) -> Iterator[Checkbox]:
    """Yield every check box outside code and comments."""
    if not _BOX.search(body):
        return
    line, position = first_line, 0
    for box in _BOX.finditer(prose_only(body)):
        line, position = line + body.count("\n", position, box.start(1)), box.start(1)
        action = _parse(body[box.start(2) : box.end(2)].partition("\n")[0])
        if action.description:
            yield Checkbox(action, line, box[1] != " ")


def actions_section(actions: Sequence[ActionItem]) -> str:
    """Return the `Action Items` section, or nothing if there are none."""
    return "## Action Items\n\n" + "\n".join(map(_format, actions)) if actions else ""


def strip_markup(markdown: str) -> str:
    """Return one line without its links and escapes."""
    return unescape(_ESCAPE.sub(lambda found: found[1] or found[2] or "", plain_text(markdown)))


def _parse(typed: str) -> ActionItem:
    text = strip_markup(typed)
    assignee, deadline = _ASSIGNEE.search(text), _DEADLINE.search(text)
    description = _DEADLINE.sub("", _ASSIGNEE.sub("", text, count=1), count=1)
    return ActionItem(
        " ".join(description.split()).strip(" ,"),
        assignee[1] if assignee else "",
        deadline[1] if deadline else "",
    )


def _format(action: ActionItem) -> str:
    who = f"@{name}: " if (name := slug(action.assignee)) else ""
    when = f" (Deadline: {action.deadline})" if action.deadline else ""
    return f"- [ ] {who}{inline_text(one_line(action.description))}{when}"
