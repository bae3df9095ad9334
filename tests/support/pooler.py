"""PgBouncer in transaction mode, in front of one test database."""

import os
import shutil
import socket
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from tests.support.server import free_port
from tests.support.waiting import eventually

SETTINGS = """
[databases]
pooled = host={host} port={database_port} dbname={name} user=tailrace

[pgbouncer]
listen_addr = 127.0.0.1
listen_port = {port}
unix_socket_dir =
auth_type = any
pool_mode = transaction
default_pool_size = 3
server_round_robin = 1
"""


def _accepts(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def pgbouncer(database):
    """Yields its URL. Round robin makes anything that leans on a session fail quickly."""
    program = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")
    assert program, "install pgbouncer, or run scripts/test"
    query, port = parse_qs(urlsplit(database.url).query), free_port()
    host, database_port = query["host"][0], query["port"][0]
    with tempfile.NamedTemporaryFile("w", suffix=".ini", dir="/tmp") as file:
        file.write(
            SETTINGS.format(host=host, database_port=database_port, name=database.name, port=port)
        )
        file.flush()
        Path(file.name).chmod(0o644)
        # Like PostgreSQL it refuses root, and only the cluster's user may open the socket.
        user = Path(host).stat().st_uid if os.geteuid() == 0 else None
        with subprocess.Popen([program, "--quiet", file.name], user=user, cwd="/") as process:
            try:
                eventually(lambda: _accepts(port))
                yield f"postgresql://tailrace@127.0.0.1:{port}/pooled"
            finally:
                process.kill()
