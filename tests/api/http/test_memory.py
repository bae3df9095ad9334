"""What is refused once calls hold the node's memory. `scripts/bench memory` measures how much."""

import socket
from contextlib import ExitStack

import pytest

from app.engine.errors import Unavailable
from app.engine.shapes import KIB, MIB
from app.services.memory import BUDGET_BYTES, MAX_CALL_BYTES, MemoryBudget
from tests.support import eventually, refused
from tests.support.api import answer

LARGE = {"records": [{"body": "x" * 1_000_000}] * 2}


@pytest.fixture
def stalled(api, server):
    """Sends a request's head, and then neither sends nor reads. Returns the reply's status."""
    with ExitStack() as stack:

        def send(method, path, *headers):
            connection = stack.enter_context(socket.socket())
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4 * KIB)
            connection.settimeout(30)
            connection.connect(("127.0.0.1", server.port))
            start = f"{method} /api/v1/namespaces/{api.namespace}/{path} HTTP/1.1"
            connection.sendall("\r\n".join([start, "Host: localhost", *headers, "", ""]).encode())
            return int(connection.recv(len("HTTP/1.1 200"), socket.MSG_WAITALL)[-3:])

        send.hang_up = stack.close
        yield send


def fill_with_uploads(stalled, size):
    headers = f"Content-Length: {size}", "Expect: 100-continue"
    statuses = (stalled("POST", "streams/s/records", *headers) for _ in range(100))
    assert next(status for status in statuses if status != 100) == 503


def test_unfinished_uploads_fill_only_their_namespaces_share(api, server, stalled):
    other = server.namespace()
    for each in (api, other):
        each.post("streams/s")
    fill_with_uploads(stalled, 4 * MIB)

    with refused(503, "overloaded") as caught:
        api.post("streams/s/records", LARGE)
    assert caught.value.response.headers["retry-after"] == "1"
    assert api.post("streams/s/records", records=[{"body": "small"}])["first_offset"] == 0
    other.post("streams/s/records", LARGE)

    stalled.hang_up()
    eventually(lambda: api.http.post("streams/s/records", json=LARGE).is_success)


def test_a_body_counts_for_what_it_parses_to(api, stalled):
    for _ in range(27):
        headers = f"Content-Length: {4 * MIB}", "Expect: 100-continue"
        assert stalled("POST", "streams/s/records", *headers) == 100
    start = {"workflow_type": "W", "task_queue": "q"}

    api.post("workflows/text", start, input="x" * 900_000)
    with refused(503, "overloaded"):
        api.post("workflows/lists", start, input=[[]] * 300_000)


def test_a_body_of_unknown_length_counts_as_it_comes(api, stalled):
    fill_with_uploads(stalled, 4 * MIB)
    fill_with_uploads(stalled, MIB)
    with refused(503, "overloaded"):
        answer(api.http.post("streams/s", content=(b" " * MIB for _ in range(5))))


def test_replies_count_until_they_are_read(api, stalled):
    api.post("streams/s")
    for _ in range(2):
        api.post("streams/s/records", LARGE)
    page = f"streams/s/records?max_bytes={4 * MIB}"

    statuses = (stalled("GET", page) for _ in range(100))
    assert next(status for status in statuses if status != 200) == 503
    fill_with_uploads(stalled, MIB)
    with api.sse("streams/s/records/sse") as reader:
        assert reader.next().data["reason"] == "overloaded"

    stalled.hang_up()
    eventually(lambda: api.http.get(page).is_success)


def test_every_busy_namespace_leaves_room_for_the_next_and_all_is_given_back():
    budget, taken = MemoryBudget(), []
    for namespace in "abc":
        with pytest.raises(Unavailable):  # noqa: PT012
            while True:
                budget.change(namespace, 0, MIB)
                taken.append(namespace)
    assert taken.count("a") > taken.count("b") > taken.count("c") > 0
    assert budget.held_bytes == len(taken) * MIB <= BUDGET_BYTES

    for namespace in taken:
        budget.change(namespace, MIB, 0)
    budget.change("a", 0, MAX_CALL_BYTES)
    assert budget.held_bytes == MAX_CALL_BYTES
