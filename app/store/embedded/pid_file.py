"""Reads `postmaster.pid`, where a running PostgreSQL describes itself, and finds its processes."""

import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

FILE_NAME = "postmaster.pid"


@dataclass(frozen=True)
class PidFile:
    pid: int
    port: int
    socket_folder: str
    is_ready: bool

    @classmethod
    def read(cls, data: Path) -> "PidFile | None":
        """None if it is missing or half written."""
        try:
            lines = (data / FILE_NAME).read_text(errors="replace").splitlines()
            is_ready = lines[-1].strip() in ("ready", "standby")
            return cls(int(lines[0]), int(lines[3]), lines[4], is_ready)
        except (FileNotFoundError, IndexError, ValueError):
            return None

    def names_a_live_postgres(self) -> bool:
        return _is_live_postgres(self.pid)


def postgres_processes_in(data: Path) -> Iterator[int]:
    """Finds even the children of a dead PostgreSQL, by their working folder. Only on Linux."""
    for link in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            if _is_live_postgres(pid := int(link.name)) and (link / "cwd").samefile(data):
                yield pid


def _is_live_postgres(pid: int) -> bool:
    """False if the pid is gone, is a zombie, or has since been given to another program."""
    if Path("/proc/self").exists():
        try:
            _, name, state, *_ = Path(f"/proc/{pid}/stat").read_text(errors="replace").split()
        except OSError:
            return False
    else:
        command = ["ps", "-o", "stat=,comm=", "-p", str(pid)]
        listing = subprocess.run(command, capture_output=True, text=True, check=False).stdout
        state, _, name = listing.strip().partition(" ")
    return ("postgres" in name or "postmaster" in name) and not state.startswith("Z")
