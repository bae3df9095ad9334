"""What a reader costs the server does not grow with the stream, or with how slowly it reads."""

import json
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

from tests.support import eventually

RECORDS = "streams/s/records"
BATCH = json.dumps({"records": [{"body": "x" * 4000}] * 250}).encode()
BATCH_RECORDS = 250
MAX_GROWTH_KIB = 50 * 1024
CALLS_ENDED = "tailrace_request_seconds_count"


def resident_kib(server):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(server.process.pid)]))


def append_megabyte(api):
    assert api.http.post(RECORDS, content=BATCH).status_code == 200


def follow(api, server, **query):
    """How many records came in order, and the server's largest size meanwhile."""
    count, peak_kib = 0, 0
    with api.sse(f"{RECORDS}/sse", **query) as reader:
        for offset, event in enumerate(reader, query.get("from_offset", 0)):
            if event.name != "message" or event.data["offset"] != offset:
                assert event.name == "end", event
                continue
            count += 1
            if count % 2500 == 1:
                peak_kib = max(peak_kib, resident_kib(server))
    return count, peak_kib


def test_a_long_stream_is_read_in_flat_memory(start_server):
    server = start_server()
    api = server.namespace()
    api.post("streams/s")
    with ThreadPoolExecutor(2) as threads:
        list(threads.map(append_megabyte, [api] * (50_000 // BATCH_RECORDS)))
    api.post("streams/s/close")
    # A fresh process has no freed memory to hide growth in.
    server.restart()
    before_kib = resident_kib(server)
    assert follow(api, server, from_offset=49_990)[0] == 11
    count, peak_kib = follow(api, server)
    assert count == 50_001
    assert peak_kib - before_kib < MAX_GROWTH_KIB


def test_a_reader_that_stops_reading_is_dropped_and_the_others_go_on(start_server):
    server = start_server(env={"TAILRACE_SSE_COMMENT_SECONDS": "1"})
    api = server.namespace()
    api.post("streams/s")
    append_megabyte(api)
    before_kib = resident_kib(server)
    with socket.socket() as stalled, ThreadPoolExecutor(1) as threads:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        stalled.connect(("127.0.0.1", server.port))
        path = f"/api/v1/namespaces/{api.namespace}/{RECORDS}/sse"
        stalled.sendall(f"GET {path} HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n".encode())
        other = threads.submit(follow, api, server)
        for _ in range(99):
            append_megabyte(api)
        api.post("streams/s/close")
        count, peak_kib = other.result()
        # The stalled reader's call is the second to end.
        operation = "PollMessagesSse"
        eventually(lambda: server.metric(CALLS_ENDED, operation=operation) == 2)
    assert count == 100 * BATCH_RECORDS + 1
    assert peak_kib - before_kib < MAX_GROWTH_KIB
