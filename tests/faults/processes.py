"""Nodes and workers that come back quickly after a kill.

Importing takes most of a start, so each is forked from a process that has done only that. From
there on it is the real command, `tailrace-server` or `tailrace`.
"""

import multiprocessing
import os
import sys
from importlib import import_module

import httpx

from tests.support import free_port
from tests.support.api import http_client
from tests.support.server import clean_environment

_forks = multiprocessing.get_context("forkserver")
_forks.set_forkserver_preload([__name__, "app.cli", "app.main", "tailrace.cli", "tailrace.worker"])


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
            with http_client(f"http://127.0.0.1:{self.port}") as http:
                return http.get("/readyz").status_code == 200
        except httpx.TransportError:
            return False
