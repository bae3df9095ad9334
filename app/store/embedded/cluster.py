"""Makes, starts and stops one PostgreSQL cluster.

Every process of a cluster that we start inherits a lock on its data folder. So the lock, unlike a
pid, tells for certain whether any of them is still alive after its server got `kill -9`.
"""

import fcntl
import os
import shutil
import signal
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

from ...engine.errors import WrongState
from . import pid_file
from .account import Account
from .pid_file import PidFile
from .programs import find_programs

USER = "tailrace"
SOCKET_FOLDER_PREFIX = "tailrace-db-"
# A socket's whole path must fit in about 100 bytes.
MAX_TEMPORARY_PATH_BYTES = 60
MAX_START_SECONDS = 600.0
MAX_CLEAN_STOP_SECONDS = 1.2
MAX_HARD_STOP_SECONDS = 0.5
POLL_SECONDS = 0.01
LOG_TAIL_LINES = 8
# How a cluster that outlived its server is stopped, and how long each signal is given. PostgreSQL
# can miss SIGINT while it recovers from a child's crash. The harder two lose no committed data.
LEFTOVER_STOPS = ((signal.SIGINT, 2.0), (signal.SIGQUIT, 2.0), (signal.SIGKILL, 60.0))

SETTINGS = {
    "listen_addresses": "",
    "port": "5432",
    "fsync": "on",
    "shared_buffers": "256MB",
    "max_wal_size": "2GB",
    "random_page_cost": "1.1",
    # Jobs and tasks come and go by the thousand each second.
    "autovacuum_naptime": "10s",
    # Statements and error details would put payloads in the log.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}


def socket_url(socket_folder: str, port: int | str, database: str = "postgres") -> str:
    return f"postgresql://{USER}@/{database}?{urlencode({'host': socket_folder, 'port': port})}"


def try_lock(handle: int) -> bool:
    try:
        fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


class Cluster:
    """The cluster in `folder/postgres`. The caller sees to it that nobody else manages it."""

    def __init__(
        self, folder: Path, programs: Path | None = None, settings: Mapping[str, str] = {}
    ) -> None:
        self.data = folder.absolute() / "postgres"
        self.log_path = folder.absolute() / "postgres.log"
        self.settings = {**SETTINGS, **settings}
        self._account = Account.for_data(self.data)
        self._programs = find_programs(programs, self._data_version())
        self._socket_folder = _fresh_socket_path()
        self._process: subprocess.Popen[bytes] | None = None

    def url(self, database: str = "postgres") -> str:
        """Stays the same when the cluster is stopped and started again."""
        return socket_url(str(self._socket_folder), self.settings["port"], database)

    @property
    def is_running(self) -> bool:
        return self._process is not None and self._process.poll() is None

    def start(self) -> None:
        if not self.data.exists():
            self._create()
        self._account.own(self.data)
        with _opened(self.data) as handle:
            self._clear_leftovers(handle)
            self._socket_folder.mkdir(mode=0o700)
            self._account.own(self._socket_folder)
            settings = self.settings | {"unix_socket_directories": f'"{self._socket_folder}"'}
            arguments = [f"--{name}={value}" for name, value in settings.items()]
            self._process = self._spawn("postgres", arguments, self.data, handle)
        _wait_until(lambda: self._is_ready() or not self.is_running, MAX_START_SECONDS)
        if not self._is_ready():
            self.stop()
            raise self._failure("did not start")

    def stop(self, *, hard: bool = False) -> None:
        """A hard stop skips the checkpoint. It loses nothing: the next start replays the log."""
        if self._process is not None:
            if not hard:
                self._process.send_signal(signal.SIGINT)
                _wait_until(lambda: not self.is_running, MAX_CLEAN_STOP_SECONDS)
            self._process.send_signal(signal.SIGQUIT)
            _wait_until(lambda: not self.is_running, MAX_HARD_STOP_SECONDS)
        _remove_socket_folder(self._socket_folder)

    def _is_ready(self) -> bool:
        state = PidFile.read(self.data)
        if state is None or self._process is None:
            return False
        return state.is_ready and state.pid == self._process.pid and self.is_running

    def _data_version(self) -> int | None:
        if not self.data.exists():
            return None
        try:
            return int((self.data / "PG_VERSION").read_text())
        except (FileNotFoundError, NotADirectoryError, ValueError):
            raise WrongState(
                f"{self.data} is not a PostgreSQL cluster: move it away, or use another --data-dir"
            ) from None

    def _create(self) -> None:
        """Builds it aside and renames it, so that a half-made cluster is never opened."""
        for abandoned in self.data.parent.glob("postgres.new-*"):
            shutil.rmtree(abandoned, ignore_errors=True)
        draft = Path(tempfile.mkdtemp(prefix="postgres.new-", dir=self.data.parent))
        self._account.own(draft)
        arguments = [f"--username={USER}", "--auth=trust", "--encoding=UTF8", "--locale=C"]
        arguments.append("--data-checksums" if self.settings["fsync"] == "on" else "--no-sync")
        with _opened(draft) as handle:
            if self._spawn("initdb", arguments, draft, handle).wait() != 0:
                raise self._failure("could not be created")
        draft.rename(self.data)
        with _opened(self.data.parent) as handle:
            os.fsync(handle)

    def _clear_leftovers(self, handle: int) -> None:
        """Takes the folder's lock, first stopping a cluster that outlived its server."""
        left = PidFile.read(self.data)
        if not try_lock(handle):
            self._stop_leftovers(left, handle)
        elif left and left.names_a_live_postgres():
            raise WrongState(
                f"a PostgreSQL that Tailrace did not start (pid {left.pid}) may be using "
                f"{self.data}: stop it, or if it is not, delete {pid_file.FILE_NAME} there"
            )
        (self.data / pid_file.FILE_NAME).unlink(missing_ok=True)
        if left:
            _remove_socket_folder(Path(left.socket_folder))
        _remove_socket_folder(self._socket_folder)

    def _stop_leftovers(self, left: PidFile | None, handle: int) -> None:
        for number, seconds in LEFTOVER_STOPS:
            pids = {left.pid} if left and left.names_a_live_postgres() else set()
            if number != signal.SIGINT:
                pids.update(pid_file.postgres_processes_in(self.data))
            for pid in pids:
                with suppress(ProcessLookupError):
                    os.kill(pid, number)
            if _wait_until(lambda: try_lock(handle), seconds):
                return
        raise WrongState(f"an earlier PostgreSQL on {self.data} will not stop: end it")

    def _spawn(
        self, program: str, arguments: list[str], data: Path, handle: int
    ) -> subprocess.Popen[bytes]:
        with suppress(FileNotFoundError):
            self.log_path.replace(self.log_path.with_suffix(".log.1"))
        with self.log_path.open("ab") as log:
            return self._account.spawn(self._programs / program, arguments, data, handle, log)

    def _failure(self, what: str) -> WrongState:
        tail = self.log_path.read_text(errors="replace").splitlines()[-LOG_TAIL_LINES:]
        return WrongState(
            "\n".join([f"the embedded PostgreSQL {what}; {self.log_path} says:", *tail])
        )


def _fresh_socket_path() -> Path:
    parent = tempfile.gettempdir()
    # Root's temporary folder may be closed to PostgreSQL's user.
    if len(os.fsencode(parent)) > MAX_TEMPORARY_PATH_BYTES or os.geteuid() == 0:
        parent = "/tmp"
    return Path(parent, SOCKET_FOLDER_PREFIX + os.urandom(6).hex())


def _remove_socket_folder(folder: Path) -> None:
    if folder.name.startswith(SOCKET_FOLDER_PREFIX):
        shutil.rmtree(folder, ignore_errors=True)


@contextmanager
def _opened(folder: Path) -> Iterator[int]:
    handle = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        yield handle
    finally:
        os.close(handle)


def _wait_until(condition: Callable[[], bool], seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > deadline:
            return False
        time.sleep(POLL_SECONDS)
    return True
