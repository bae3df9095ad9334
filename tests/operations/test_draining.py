import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

from tests.support import eventually

PROMISED_SECONDS = 5


def send_raw(server, text):
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.connect(("127.0.0.1", server.port))
    connection.sendall(text.encode())
    return connection


def test_sigterm_ends_the_server_in_time_whatever_is_connected(start_server):
    server = start_server()
    api = server.namespace()
    path = f"/api/v1/namespaces/{api.namespace}/streams"
    head = "HTTP/1.1\r\nHost: localhost\r\n"
    api.post("streams/quiet")
    api.post("streams/big")
    for _ in range(12):
        api.post("streams/big/records", records=[{"body": "x" * 1_000_000}])

    with ExitStack() as stack, ThreadPoolExecutor() as threads:
        for text in [
            *[f"GET {path}/quiet/records/sse {head}\r\n"] * 200,
            f"GET {path}/big/records/sse {head}\r\n",
            f"POST {path}/quiet/records {head}Content-Length: 100\r\n\r\n{{",
            "GET /hea",
        ]:
            stack.enter_context(send_raw(server, text))
        reader = stack.enter_context(api.sse("streams/quiet/records/sse"))
        poll = threads.submit(api.http.get, "streams/quiet/records?wait=60")
        eventually(lambda: server.metric("tailrace_readers") == 203)

        server.process.terminate()
        assert server.process.wait(PROMISED_SECONDS) == 0
        assert "end" not in [event.name for event in reader]
        assert reader.broken
        assert poll.result().status_code in (200, 503)
    assert [entry for entry in server.log_entries() if "traceback" in entry] == []
