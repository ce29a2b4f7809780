"""Runs git."""

import os
import subprocess
from pathlib import Path

from mkdocs_knowledge.problems import UsageError

_PATIENCE = 600  # In seconds, for hooks.


class GitError(UsageError):
    def __init__(self, folder: Path, cause: str) -> None:
        super().__init__(f"git failed in {folder}: {cause}")
        self.cause = cause


def git(folder: Path, *arguments: str, given: str = "", index: Path | None = None) -> str:
    """Its output. No path is read as a pattern, and no lock is taken merely to look."""
    environment = os.environ | {"GIT_LITERAL_PATHSPECS": "1", "GIT_OPTIONAL_LOCKS": "0"}
    try:
        done = subprocess.run(
            ["git", *arguments],
            cwd=folder,
            env=environment | ({"GIT_INDEX_FILE": str(index)} if index else {}),
            input=os.fsencode(given),
            capture_output=True,
            timeout=_PATIENCE,
        )
    except FileNotFoundError:
        raise GitError(folder, "git is not installed") from None
    except (OSError, subprocess.TimeoutExpired) as error:
        raise GitError(folder, f"git did not run ({error})") from None
    if done.returncode:
        lines = os.fsdecode(done.stderr or done.stdout).strip().split("\n")
        said = next((line for line in lines if line.startswith("fatal:")), lines[-1])
        raise GitError(folder, said or f"`git {arguments[0]}` failed")
    return os.fsdecode(done.stdout).removesuffix("\n")


def repository_of(folder: Path) -> Path:
    """The top of the working tree that holds a folder."""
    return Path(git(folder, "rev-parse", "--show-toplevel")).resolve()
