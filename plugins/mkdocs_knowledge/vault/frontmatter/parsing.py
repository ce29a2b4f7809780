"""Splits a note into the fields of its frontmatter and its body."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from mkdocs_knowledge.paths import ROOT, VaultPath
from mkdocs_knowledge.problems import Problem
from mkdocs_knowledge.vault.frontmatter.blocks import HeadBlock, head_blocks
from mkdocs_knowledge.vault.frontmatter.fields import Field, read_fields

_HAS_KEY = re.compile(r"""^["']?\w[\w -]*["']? ?[:=]""", re.MULTILINE)
_STARTS_WITH_KEY = re.compile(r"""["']?[a-z_][\w-]*["']? ?[:=]""")


@dataclass(frozen=True, slots=True)
class Frontmatter:
    fields: tuple[Field, ...]
    body_start: int
    problems: tuple[Problem, ...]


def frontmatter_of(text: str, path: VaultPath = ROOT) -> Frontmatter:
    """For whoever needs no marker. `path` is what its problems name."""
    return read_frontmatter(list(head_blocks(text)), path)


def read_frontmatter(head: Sequence[HeadBlock], path: VaultPath) -> Frontmatter:
    """`---` is also a rule, so a block that reads as prose is left to the body."""
    fields: list[Field] = []
    problems: list[Problem] = []
    body_start = 0
    for block in head:
        starts_with_key = bool(_STARTS_WITH_KEY.match(block.text))
        if not block.fenced or (body_start and not starts_with_key):
            break
        if not block.closed:
            if not starts_with_key:
                break
            cause = "the frontmatter is never closed, so it is taken to end at the first blank line"
            problems.append(Problem(path, block.line - 1, cause, "Close it with `---`"))
            block = _to_first_blank_line(block)
        read = read_fields(block, path)
        if read.problem and not _HAS_KEY.search(block.text):
            break
        fields += read.fields
        problems += filter(None, [read.problem])
        body_start = block.end
    return Frontmatter(tuple(fields), body_start, tuple(problems))


def _to_first_blank_line(block: HeadBlock) -> HeadBlock:
    text, _, rest = block.text.partition("\n\n")
    return HeadBlock(text, block.line, block.end - len(rest), block.toml)
