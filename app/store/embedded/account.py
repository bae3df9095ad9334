"""Runs PostgreSQL's programs as a user that they accept. They refuse root."""

import os
import pwd
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from ...engine.errors import WrongState


@dataclass(frozen=True)
class Account:
    """Both ids are None for a user other than root, who stays who they are."""

    user_id: int | None = None
    group_id: int | None = None

    @classmethod
    def for_data(cls, folder: Path) -> "Account":
        if os.geteuid() != 0:
            return cls()
        if folder.exists() and (status := folder.stat()).st_uid != 0:
            return cls(status.st_uid, status.st_gid)
        for name in ("postgres", "nobody"):
            with suppress(KeyError):
                entry = pwd.getpwnam(name)
                return cls(entry.pw_uid, entry.pw_gid)
        raise WrongState("PostgreSQL refuses to run as root: run the server as another user")

    def own(self, folder: Path) -> None:
        """Makes the folder private to this account, even a copy that root has restored."""
        folder.chmod(0o700)
        if self.user_id is None or self.group_id is None or folder.stat().st_uid == self.user_id:
            return
        # The folder itself goes last, so that an interrupted pass is done again.
        for path in [*folder.rglob("*"), folder]:
            os.chown(path, self.user_id, self.group_id, follow_symlinks=False)

    def spawn(
        self, program: Path, arguments: Sequence[str], data: Path, data_handle: int, log: IO[bytes]
    ) -> subprocess.Popen[bytes]:
        """Starts a program on `data`. It inherits `data_handle`, which is that folder, opened."""
        # Another user cannot walk a path through root's home, but can use a folder opened for it.
        by_handle = self.user_id is not None and sys.platform == "linux"
        try:
            return subprocess.Popen(
                [program, "-D", f"/proc/self/fd/{data_handle}" if by_handle else data, *arguments],
                cwd="/",
                env={"LC_ALL": "C", "PATH": os.defpath} | _library_path(),
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                pass_fds=[data_handle],
                user=self.user_id,
                group=self.group_id,
                extra_groups=None if self.user_id is None else [],
                # Ctrl-C must reach only the server, which drains before it stops the database.
                start_new_session=True,
            )
        except PermissionError as error:
            raise WrongState(
                f"PostgreSQL's user may not run {program}: install it outside any private home"
            ) from error


def _library_path() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name.endswith("_LIBRARY_PATH")}
