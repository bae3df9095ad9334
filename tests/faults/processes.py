"""Nodes and workers that come back quickly after a kill.

Importing takes most of a start, so each is forked from a process that has done only that. From
there on it is the real command, `tailrace-server` or `tailrace`.
"""

import multiprocessing
import os
import sys
from contextlib import closing
from http.client import HTTPConnection
from importlib import import_module

from tests.support import free_port
from tests.support.server import clean_environment
from tests.support.waiting import PATIENCE_SECONDS

NODE_MODULES = ["app.cli", "app.main", "app.process.commands", "uvloop"]
WORKER_MODULES = ["tests.faults.eager_worker", "tailrace.worker.process"]
PROGRAM_MODULES = [
    f"tests.faults.{it}" for it in ("programs", "operating", "mending", "starting", "sprinting")
]

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload([__name__, *NODE_MODULES, *WORKER_MODULES, *PROGRAM_MODULES])


def _run_command(module, arguments, environment, log_path):
    with log_path.open("ab") as log:
        os.dup2(log.fileno(), sys.stdout.fileno())
        os.dup2(log.fileno(), sys.stderr.fileno())
    os.environ.clear()
    os.environ.update(environment)
    sys.argv[1:] = map(str, arguments)
    import_module(module).main()


class Process:
    def __init__(self, log_path, module, *arguments):
        self.log_path = log_path
        self._arguments = module, arguments, clean_environment(), log_path

    def __enter__(self):
        self.launch()
        return self

    def __exit__(self, *_):
        self.kill()

    @property
    def is_alive(self):
        return self._process.is_alive()

    def launch(self):
        self._process = _forks.Process(target=_run_command, args=self._arguments)
        self._process.start()

    def signal(self, number):
        os.kill(self._process.pid, number)

    def kill(self):
        self._process.kill()
        self._process.join()


class Node(Process):
    def __init__(self, log_path, database):
        self.port = free_port()
        flags = "--port", self.port, "--database-url", database.url
        super().__init__(log_path, "app.cli", "start", *flags)

    def is_ready(self):
        try:
            with closing(
                HTTPConnection("127.0.0.1", self.port, timeout=PATIENCE_SECONDS)
            ) as connection:
                connection.request("GET", "/readyz")
                return connection.getresponse().status == 200
        except OSError:
            return False


class Worker(Process):
    def __init__(self, log_path, url, task_queue):
        flags = "--url", url, "--task-queue", task_queue
        super().__init__(log_path, "tests.faults.eager_worker", "worker", *PROGRAM_MODULES, *flags)

    def launch(self):
        self.log_path.touch()
        self._log_start = self.log_path.stat().st_size
        super().launch()

    def is_ready(self):
        with self.log_path.open("rb") as log:
            log.seek(self._log_start)
            return b"Working on" in log.read()
