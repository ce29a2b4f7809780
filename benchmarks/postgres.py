"""A passing PostgreSQL server on loopback, for the benchmarks and the tests."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

ADVICE = "PostgreSQL with pgvector is needed: put the folder of its `initdb` on the PATH."


def is_installed() -> bool:
    if not (shutil.which("initdb") and shutil.which("pg_config")):
        return False
    shared = subprocess.check_output(["pg_config", "--sharedir"], text=True).strip()
    return Path(shared, "extension/vector.control").exists()


@contextmanager
def running(**settings: object) -> Iterator[str]:
    """Start a server with an empty database, yield its URL, and remove it."""
    user = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root.
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    settings |= {"listen_addresses": "127.0.0.1", "port": port, "unix_socket_directories": ""}
    with tempfile.TemporaryDirectory() as folder:

        def run(command: str) -> None:
            arguments = [*command.split(), "--pgdata=data"]
            subprocess.run(arguments, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        Path(folder, "password").write_text(password := secrets.token_hex())
        run("initdb --no-sync --no-locale -E UTF8 -U knowledge -A scram-sha-256 --pwfile=password")
        with Path(folder, "data/postgresql.conf").open("a") as file:
            file.writelines(f"{name} = '{value}'\n" for name, value in settings.items())
        run("pg_ctl start --wait --log=log")
        try:
            yield f"postgresql://knowledge:{password}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl stop --wait --mode=immediate")
