"""The listening socket, opened before anything slow so that a busy port is refused at once."""

import errno
import resource
import socket
from contextlib import suppress

from ..engine.errors import WrongState

BACKLOG = 4096
# Each reader is an open file. macOS reports no hard limit, yet refuses more than the second.
OPEN_FILE_LIMITS = (1_048_576, 10_240)


def listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # `::` means every address, those of IPv4 too.
    takes_both = host == "::" and socket.has_dualstack_ipv6()
    try:
        return socket.create_server(
            (host, port), family=family, backlog=BACKLOG, dualstack_ipv6=takes_both
        )
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise WrongState(
                f"port {port} is in use: stop what is using it, or choose another --port"
            ) from error
        raise WrongState(
            f"cannot listen on --host {host} --port {port}: {error.strerror}"
        ) from error


def local_url(listener: socket.socket) -> str:
    """Where a program on this machine reaches the server."""
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def raise_open_file_limit() -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in OPEN_FILE_LIMITS:
        with suppress(ValueError, OSError):
            allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, allowed), hard))
            return
