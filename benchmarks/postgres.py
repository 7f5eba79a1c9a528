"""A throwaway PostgreSQL server on loopback, for the tests and the benchmark."""

import os
import secrets
import shutil
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

SETTING = "CASETRAIL_TEST_POSTGRES"  # the folder that holds initdb and pg_ctl


@contextmanager
def postgres_server(programs: Path) -> Iterator[str]:
    """The address of its superuser, password included."""
    owner = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root
    with TemporaryDirectory(prefix="casetrail-postgres-") as name:
        folder, password = Path(name), secrets.token_hex(12)

        def run(program: str, *arguments: str) -> None:
            command = [str(programs.resolve() / program), "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=owner, check=True, stdout=subprocess.DEVNULL)

        (folder / "password").write_text(password)
        if owner:
            shutil.chown(folder, owner)
            shutil.chown(folder / "password", owner)
        login = ("--username=postgres", "--pwfile=password", "--auth=scram-sha-256")
        run("initdb", *login, "--encoding=UTF8", "--no-locale", "--no-sync")
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        options = f"-h 127.0.0.1 -p {port} -c unix_socket_directories= -c fsync=off"
        run("pg_ctl", "--options", options, "--log=server.log", "--wait", "start")
        try:
            yield f"postgresql://postgres:{password}@127.0.0.1:{port}/postgres"
        finally:
            run("pg_ctl", "--mode=immediate", "stop")
