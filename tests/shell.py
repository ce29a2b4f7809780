"""Runs a script in bash, while the `knowledge` commands in it run in this process."""

import shlex
import shutil
import subprocess
from contextlib import chdir

_PROGRAMS = ("cat", "git")
_PRELUDE = r"""
set -e
exec 3>&1 4<&0 >/dev/null </dev/null
knowledge() {
  echo "$(printf '%q ' "$PWD" "$@")" >&3
  read -r -u 4 status
  IFS= read -r -u 4 -d '' output
  printf %s "$output"
  return "$status"
}
"""


def run_script(script, knowledge, *, variables, idle):
    """`knowledge` takes the arguments, and gives the status and the output.

    The `idle` programs do nothing. Any other but a few is missing, so no script reaches a host.
    """
    programs = [f'{name}() {{ {shlex.quote(shutil.which(name))} "$@"; }}' for name in _PROGRAMS]
    whole = "\n".join([_PRELUDE, *programs, *(f"{name}() {{ :; }}" for name in idle), script])
    with subprocess.Popen(
        [shutil.which("bash"), "-c", whole],
        env={"PATH": "/nowhere", **variables},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        encoding="utf-8",
    ) as bash:
        for line in bash.stdout:
            folder, *arguments = shlex.split(line)
            with chdir(folder):
                status, output = knowledge(arguments)
            print(status, output, sep="\n", end="\0", file=bash.stdin, flush=True)
    assert bash.returncode == 0, script
