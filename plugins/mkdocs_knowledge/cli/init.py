"""`knowledge init`"""

from dataclasses import asdict
from pathlib import Path

import click

from mkdocs_knowledge.cli import options
from mkdocs_knowledge.cli.console import (
    print_json,
    print_lines,
    tell,
    warn,
)

_PACKAGE = Path(__file__).parent.parent
_LIBRARIES = {"patterns": _PACKAGE / "memory/lessons/starter"}
"""The folder of notes that each option adds to the vault."""
_SKILLS = _PACKAGE / "career/skills"
_SKILL_FOLDERS = {
    "kiro": ".kiro/skills",
    "claude": ".claude/skills",
    "cursor": ".cursor/skills",
    **dict.fromkeys(("codex", "copilot", "gemini"), ".agents/skills"),
}

_WORKFLOW = ".github/workflows/pages.yml"
_TO_PUBLISH = (
    "To publish it, push the folder to GitHub, and have Pages deploy from the branch gh-pages.",
    "Keep the repository private: a public one shows its private notes to everyone.",
)


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path), default=".")
@click.option("--patterns", is_flag=True, help="Add a library of eight patterns, as private notes.")
@click.option(
    "--skills",
    "agents",
    type=click.Choice(sorted(_SKILL_FOLDERS), case_sensitive=False),
    multiple=True,
    help="Add the four career skills for this agent. May be repeated.",
)
@options.context_option
@options.json_option
def init(
    folder: Path, agents: tuple[str, ...], contexts: tuple[str, ...], as_json: bool, **wanted: bool
) -> None:
    """Set up a wiki that GitHub Pages can publish.

    Settings, starter notes and a workflow are written to DIR, but never over a file.
    """
    from mkdocs_knowledge.commands.sharing.scaffold import set_up

    libraries = [_LIBRARIES[name] for name in _LIBRARIES if wanted[name]]
    skills = {_SKILL_FOLDERS[agent]: _SKILLS for agent in agents}
    done = set_up(folder, libraries, contexts, beside=skills)
    if as_json:
        print_json(asdict(done))
        return
    for verb, names in (("created", done.created), ("kept   ", done.kept)):
        print_lines(f"{verb}  {folder / name}" for name in names)
    warn(*done.advice)
    if _WORKFLOW in done.created:
        tell("", f"To see the wiki, run `knowledge serve` in {folder.resolve()}", *_TO_PUBLISH)
