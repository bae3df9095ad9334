import os
import signal
import socket
import subprocess

import httpx

from tests.support import eventually


def children_of(server):
    command = ["pgrep", "-P", str(server.process.pid)]
    return set(map(int, subprocess.run(command, capture_output=True, check=False).stdout.split()))


def is_listening(server):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", server.port)) == 0


def call_only(pid, server, url):
    """Pauses the other workers, so that this one must take the call."""
    others = children_of(server) - {pid}
    for other in others:
        os.kill(other, signal.SIGSTOP)
    try:
        return httpx.get(url, verify=False, trust_env=False, timeout=30)
    finally:
        for other in others:
            os.kill(other, signal.SIGCONT)


def test_every_worker_serves_and_is_counted_and_a_killed_one_is_replaced(start_server):
    server = start_server("--workers", "2")
    url = f"{server.url}/api/v1/namespaces/default"
    first, second = children_of(server)
    assert [call_only(pid, server, url).status_code for pid in (first, second)] == [200, 200]

    os.kill(first, signal.SIGKILL)
    [third] = eventually(lambda: children_of(server) - {first, second})
    assert call_only(third, server, url).status_code == 200
    server.http.headers["Connection"] = "close"
    eventually(server.is_ready)
    eventually(lambda: server.metric("tailrace_request_seconds_count", status="200") == 3)

    assert server.stop() == 0
    assert not is_listening(server)


def test_workers_end_when_their_parent_is_killed(start_server):
    server = start_server("--workers", "2")
    server.kill()
    assert eventually(lambda: not is_listening(server))
