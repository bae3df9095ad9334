"""While the database takes nothing, large writes queue up to a bound and no further.

The bound is on one namespace, so another still finds room.
"""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from app.engine.shapes import KIB, MIB
from app.routers.http.body import PARSED_BYTES_PER_BYTE
from app.services.memory import BUDGET_BYTES, SHARE_OF_FREE
from tests.support.api import http_client
from tests.support.stalls import stalled_commits
from tests.support.waiting import eventually
from tests.support.worker import Worker

PAYLOAD = "x" * (MIB - KIB)
# The node's memory budget is reached before the bound on the committer's queue.
SHARE_BYTES = BUDGET_BYTES * SHARE_OF_FREE // (SHARE_OF_FREE + 1)
ROOM = SHARE_BYTES // (PARSED_BYTES_PER_BYTE * len(PAYLOAD))
EXCESS = 128
QUEUED = "tailrace_queued_operations"


def resident_bytes(node):
    command = ["ps", "-o", "rss=", "-p", str(node.process.pid)]
    return int(subprocess.check_output(command)) * KIB


@pytest.mark.parametrize(
    ("stalled", "path", "body"),
    [
        ("streams/s", "streams/s/records", {"records": [{"body": PAYLOAD}]}),
        ("workflows/w/signal/first", "workflows/w/signal/n", {"input": PAYLOAD}),
    ],
    ids=["appends", "signals"],
)
def test_what_does_not_fit_is_refused_without_waiting_and_takes_no_memory(
    stalled, path, body, start_server, database
):
    node = start_server()
    api, bystander, content = node.namespace(), node.namespace(), json.dumps(body).encode()
    Worker(api).start()

    def send():
        with http_client(api.url) as http:
            return http.post(path, content=content)

    with ThreadPoolExecutor(ROOM + 3) as threads, stalled_commits(database) as is_stalled:
        # It is about the same row, or the next batch would go past it.
        threads.submit(api.http.post, stalled)
        eventually(is_stalled)
        sent = []
        for _ in range(ROOM + 1):
            sent.append(threads.submit(send))
            eventually(lambda: node.metric(QUEUED) + sum(it.done() for it in sent) == len(sent))
        refusals = [sent[-1].result(timeout=0)]
        full_bytes = resident_bytes(node)
        refusals += [api.http.post(path, content=content) for _ in range(EXCESS)]
        grown_bytes = resident_bytes(node) - full_bytes
        waiting = sum(not it.done() for it in sent)
        admitted = threads.submit(bystander.post, "streams/quiet")
        eventually(lambda: node.metric(QUEUED) > waiting)
    assert admitted.result()["created"]
    assert {(it.status_code, it.json()["reason"]) for it in refusals} == {(503, "overloaded")}
    assert all(it.headers["Retry-After"] for it in refusals)
    assert ROOM - 1 <= waiting <= ROOM
    assert grown_bytes < EXCESS * len(PAYLOAD) / 4
    assert api.http.post(path, content=content).status_code == 200
