"""A real server with a throwaway database, as a process of its own."""

import os
import shutil
import socket
import subprocess
import sysconfig
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException
from pathlib import Path

from tailrace.errors import TailraceError

HOST = "127.0.0.1"
MAX_START_SECONDS = 60.0
MAX_STOP_SECONDS = 15.0
READY_POLL_SECONDS = 0.05


@contextmanager
def local_server(folder: Path) -> Iterator[str]:
    """Runs `tailrace-server` with its data and log in `folder`, and gives its URL."""
    with socket.create_server((HOST, 0)) as probe:
        port = probe.getsockname()[1]
    command = shutil.which("tailrace-server", path=sysconfig.get_path("scripts"))
    # The developer's own settings could point a test at real data.
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.upper().startswith("TAILRACE_") or name == "TAILRACE_POSTGRES_BIN"
    }
    flags = ["--host", HOST, "--port", str(port), "--data-dir", str(folder / "data")]
    log_path = folder / "server.log"
    with log_path.open("wb") as log:
        process = subprocess.Popen(
            [command or "tailrace-server", "start", *flags],
            env=environment,
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
        )
    try:
        deadline = time.monotonic() + MAX_START_SECONDS
        while not _is_ready(port):
            if process.poll() is not None or time.monotonic() > deadline:
                raise TailraceError(f"tailrace-server did not start:\n{log_path.read_text()}")
            time.sleep(READY_POLL_SECONDS)
        yield f"http://{HOST}:{port}"
    finally:
        process.terminate()
        try:
            process.wait(MAX_STOP_SECONDS)
        finally:
            process.kill()


def _is_ready(port: int) -> bool:
    try:
        with closing(HTTPConnection(HOST, port, timeout=1)) as connection:
            connection.request("GET", "/readyz")
            return connection.getresponse().status == 200
    except (OSError, HTTPException):
        return False
