"""A relay between a node and PostgreSQL that breaks one connection at its commit."""

import threading
from contextlib import suppress
from socket import AF_UNIX, SHUT_RDWR

from tests.support.proxy import Relay
from tests.support.waiting import PATIENCE_SECONDS

COMMIT = b"COMMIT\0"
READY_AND_IDLE = b"Z\0\0\0\x05I"


class CommitCutter(Relay):
    def __init__(self, database):
        super().__init__(database)
        self.has_struck = threading.Event()
        self.may_go_on = threading.Event()
        self._trigger = None
        self._muted = None

    def arm(self, when, trigger=COMMIT, *, hold=False):
        """Breaks the next connection that sends `trigger`.

        `before`   PostgreSQL never hears the commit.
        `after`    It commits, and the node never hears the answer.
        `late`     The node loses the connection first, and PostgreSQL commits afterwards.

        With `hold`, the last step waits for `may_go_on`.
        """
        self.has_struck.clear()
        (self.may_go_on.clear if hold else self.may_go_on.set)()
        self._when, self._trigger = when, trigger

    def _pump(self, source, sink):
        with suppress(OSError):
            if source.family == AF_UNIX:
                self._pump_answers(source, sink)
            else:
                self._pump_requests(source, sink)

    def _pump_requests(self, node, postgres):
        try:
            while data := node.recv(65536):
                if self._trigger and self._trigger in data:
                    self._trigger = None
                    if self._when != "after":
                        node.shutdown(SHUT_RDWR)
                        self._strike()
                        postgres.sendall(data if self._when == "late" else b"")
                        return
                    self._muted = postgres
                postgres.sendall(data)
        finally:
            postgres.shutdown(SHUT_RDWR)

    def _pump_answers(self, postgres, node):
        try:
            while data := postgres.recv(65536):
                if postgres is not self._muted:
                    node.sendall(data)
                elif data.endswith(READY_AND_IDLE):
                    self._strike()
                    return
        finally:
            node.shutdown(SHUT_RDWR)

    def _strike(self):
        self.has_struck.set()
        self.may_go_on.wait(PATIENCE_SECONDS)
