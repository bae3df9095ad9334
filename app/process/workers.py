"""`--workers N`: several nodes that accept from one socket, and the parent that watches them."""

import logging
import socket
import tempfile
import time
from importlib.util import resolve_name

from prometheus_client.multiprocess import mark_process_dead

from ..config import Config
from ..engine.errors import WrongState
from .children import Child, start_child, stop_children

logger = logging.getLogger(__name__)

CHECK_INTERVAL_SECONDS = 0.25
# A worker that fails this early would fail again, so the server gives up.
TRIAL_SECONDS = 15.0
STOP_GRACE_SECONDS = 3.0


def supervise(config: Config, listener: socket.socket) -> None:
    """Runs until a signal's handler raises. Replaces a worker that ends."""
    node_module = resolve_name("..main", __package__)
    with tempfile.TemporaryDirectory(prefix="tailrace-metrics-") as metrics_folder:
        environment = config.as_environment() | {"PROMETHEUS_MULTIPROC_DIR": metrics_folder}

        def start_worker() -> Child:
            handle = listener.fileno()
            return start_child(node_module, str(handle), environment=environment, handles=[handle])

        workers = [start_worker() for _ in range(config.workers)]
        trial_end = time.monotonic() + TRIAL_SECONDS
        try:
            while True:
                time.sleep(CHECK_INTERVAL_SECONDS)
                for index, worker in enumerate(workers):
                    if (status := worker.poll()) is None:
                        continue
                    if status > 0 and time.monotonic() < trial_end:
                        raise WrongState("a worker process failed: its log says why")
                    logger.warning("replacing a worker process", extra={"worker": worker.pid})
                    mark_process_dead(worker.pid, metrics_folder)  # type: ignore[no-untyped-call]
                    workers[index] = start_worker()
        finally:
            # Or callers would queue on a socket that nobody will accept from.
            listener.close()
            stop_children(workers, STOP_GRACE_SECONDS)
