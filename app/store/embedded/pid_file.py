"""Reads `postmaster.pid`, where a running PostgreSQL describes itself."""

import subprocess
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
        """False if the pid is gone, is a zombie, or has since been given to another program."""
        if Path("/proc/self").exists():
            try:
                _, name, state, *_ = Path(f"/proc/{self.pid}/stat").read_text().split()
            except OSError:
                return False
        else:
            command = ["ps", "-o", "stat=,comm=", "-p", str(self.pid)]
            listing = subprocess.run(command, capture_output=True, text=True, check=False).stdout
            state, _, name = listing.strip().partition(" ")
        return ("postgres" in name or "postmaster" in name) and not state.startswith("Z")
