"""A TCP relay in front of a test's own database, which can go silent as a dead network does."""

import socket
import threading
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit


class Relay:
    def __init__(self, database):
        query = parse_qs(urlsplit(database.url).query)
        self._target = f"{query['host'][0]}/.s.PGSQL.{query['port'][0]}"
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._sockets = []
        self._silenced = set()
        self._is_dead = False
        self.address = f"127.0.0.1:{self._listener.getsockname()[1]}"
        self.url = f"postgresql://tailrace@{self.address}/{database.name}?connect_timeout=1"

    def __enter__(self):
        threading.Thread(target=self._accept, daemon=True).start()
        return self

    def __exit__(self, *_):
        for each in [self._listener, *self._sockets]:
            with suppress(OSError):
                each.shutdown(socket.SHUT_RDWR)
            each.close()

    def silence(self, *, new_connections_too=False):
        """Open connections stay open, and nothing more passes through them."""
        self._is_dead = new_connections_too
        self._silenced.update(self._sockets)

    def _accept(self):
        with suppress(OSError):
            while True:
                client, _ = self._listener.accept()
                self._sockets.append(client)
                if not self._is_dead:
                    server = socket.socket(socket.AF_UNIX)
                    self._sockets.append(server)
                    server.connect(self._target)
                    for ends in ((client, server), (server, client)):
                        threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source, sink):
        with suppress(OSError):
            while (data := source.recv(65536)) and source not in self._silenced:
                sink.sendall(data)
            if source not in self._silenced:
                sink.shutdown(socket.SHUT_RDWR)
