"""Holds a data folder for one server, and keeps its cluster running meanwhile."""

import logging
import threading
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path

from ...engine.errors import Refusal, WrongState
from .cluster import Cluster, socket_url, try_lock
from .pid_file import PidFile

logger = logging.getLogger(__name__)

CHECK_INTERVAL_SECONDS = 1.0


@contextmanager
def embedded_database(
    folder: Path,
    programs: Path | None = None,
    settings: Mapping[str, str] = {},
    *,
    may_join: bool = False,
) -> Iterator[str]:
    """Yields the database's URL. With `may_join`, a running server's database will do."""
    with ExitStack() as stack:
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = stack.enter_context((folder / "server.lock").open("a"))
        except OSError as error:
            raise WrongState(
                f"cannot keep data in {folder} ({error.strerror}): use another --data-dir"
            ) from error
        if try_lock(lock.fileno()):
            yield stack.enter_context(_running(Cluster(folder, programs, settings)))
        elif may_join and (running := PidFile.read(folder / "postgres")):
            yield socket_url(running.socket_folder, running.port)
        else:
            raise WrongState(
                f"another Tailrace server is using {folder}: stop it, or use another --data-dir"
            )


@contextmanager
def _running(cluster: Cluster) -> Iterator[str]:
    stopping = threading.Event()
    try:
        cluster.start()
        threading.Thread(target=_revive, args=(cluster, stopping), daemon=True).start()
        yield cluster.url()
    finally:
        stopping.set()
        cluster.stop()


def _revive(cluster: Cluster, stopping: threading.Event) -> None:
    while not stopping.wait(CHECK_INTERVAL_SECONDS):
        if cluster.is_running or stopping.is_set():
            continue
        logger.error("the embedded PostgreSQL died, and is being started again")
        try:
            cluster.start()
        except (Refusal, OSError) as error:
            logger.error("the embedded PostgreSQL did not start", extra={"cause": str(error)})
