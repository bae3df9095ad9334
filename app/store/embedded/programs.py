"""Finds the PostgreSQL programs that this machine has."""

import re
import shutil
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from ...engine.errors import WrongState
from ..migrations import OLDEST_POSTGRES

# Where Debian, Red Hat, Homebrew and Postgres.app put them, off the PATH.
_USUAL_FOLDERS = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
)


def find_programs(chosen: Path | None = None, major: int | None = None) -> Path:
    """The folder of version `major`, since data opens with no other; without one, the newest."""
    folders = [chosen.absolute()] if chosen else _candidates()
    found = {version: folder for folder in folders if (version := _major_version(folder))}
    wanted = major or max([OLDEST_POSTGRES, *found])
    if wanted in found:
        return found[wanted]
    need = (
        f"the data was made by PostgreSQL {major}, which"
        if major
        else f"PostgreSQL {OLDEST_POSTGRES} or later"
    )
    if chosen:
        raise WrongState(f"{need} is not in {chosen}: correct --postgres-bin")
    raise WrongState(
        f"{need} is not installed: run `{_install_line(major)}`, "
        "or give --postgres-bin or --database-url"
    )


def _candidates() -> Iterator[Path]:
    for pattern in _USUAL_FOLDERS:
        yield from sorted(Path("/").glob(pattern))
    # Last, so that it wins among folders of one version.
    if on_path := shutil.which("initdb"):
        yield Path(on_path).resolve().parent


def _major_version(folder: Path) -> int | None:
    if not (folder / "initdb").is_file():
        return None
    try:
        banner = subprocess.check_output([folder / "postgres", "--version"], text=True)
    except (OSError, subprocess.CalledProcessError):
        return None
    number = re.search(r"\(PostgreSQL\) (\d+)", banner)
    return int(number[1]) if number else None


def _install_line(major: int | None) -> str:
    if sys.platform == "darwin":
        return f"brew install postgresql@{major or 17}"
    if shutil.which("apt-get"):
        return "sudo apt-get install postgresql" + (f"-{major}" if major else "")
    if shutil.which("dnf"):
        return f"sudo dnf install postgresql{major or ''}-server"
    return "conda install -c conda-forge postgresql" + (f"={major}" if major else "")
