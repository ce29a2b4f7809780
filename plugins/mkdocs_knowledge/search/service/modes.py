"""The search modes. The command line imports this at start-up, so it stays light."""

from typing import Literal, get_args

from mkdocs_knowledge.problems import UsageError

Mode = Literal["keyword", "semantic", "hybrid"]
MODES: tuple[Mode, ...] = get_args(Mode)


def validate_mode(mode: Mode) -> Mode:
    if mode not in MODES:
        raise UsageError(f"There is no mode `{mode}`. Choose one of: {', '.join(MODES)}.")
    return mode
