"""A relay between a node and PostgreSQL that breaks one connection at its commit."""

import threading
from contextlib import suppress
from socket import AF_UNIX, SHUT_RDWR

from tests.support.proxy import Relay
from tests.support.waiting import PATIENCE_SECONDS

COMMIT = b"COMMIT\0"
# A batch that runs on remembered rows commits with no COMMIT. Its one statement has the lock
# timeout among its parameters, and answers with one row of true if it did commit.
CHECKED_COMMIT = b"\0\0\0\x05100ms"
DID_COMMIT = b"D\0\0\0\x0b\0\x01\0\0\0\x01\x01"
READY_AND_IDLE = b"Z\0\0\0\x05I"


class CommitCutter(Relay):
    def __init__(self, database):
        super().__init__(database)
        self.has_struck = threading.Event()
        self.may_go_on = threading.Event()
        self._is_armed = False
        self._muted = None
        self._is_checked = False

    def arm(self, when, *, hold=False):
        """Breaks the next connection that commits.

        `before`   PostgreSQL never hears the commit.
        `after`    It commits, and the node never hears the answer.
        `late`     The node loses the connection first, and PostgreSQL commits afterwards.

        With `hold`, the last step waits for `may_go_on`.
        """
        self.has_struck.clear()
        (self.may_go_on.clear if hold else self.may_go_on.set)()
        self._when, self._is_armed = when, True

    def _pump(self, source, sink):
        with suppress(OSError):
            if source.family == AF_UNIX:
                self._pump_answers(source, sink)
            else:
                self._pump_requests(source, sink)

    def _pump_requests(self, node, postgres):
        try:
            while data := node.recv(65536):
                is_checked = self._is_armed and CHECKED_COMMIT in data
                if is_checked and self._when == "late":
                    # It holds no lock while it is late. An error sends the batch the other way.
                    postgres.sendall(data.replace(CHECKED_COMMIT, CHECKED_COMMIT[:-2] + b"??"))
                    continue
                if is_checked or (self._is_armed and COMMIT in data):
                    self._is_armed, self._is_checked = False, is_checked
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
        held = b""
        try:
            while data := postgres.recv(65536):
                if postgres is not self._muted:
                    node.sendall(data)
                    continue
                held += data
                if not held.endswith(READY_AND_IDLE):
                    continue
                if not self._is_checked or DID_COMMIT in held:
                    self._strike()
                    return
                self._is_armed, self._muted = True, None
                node.sendall(held)
                held = b""
        finally:
            node.shutdown(SHUT_RDWR)

    def _strike(self):
        self.has_struck.set()
        self.may_go_on.wait(PATIENCE_SECONDS)
