import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import Server, eventually, refused
from tests.support.probe import COMMAND, HOSTED_COMMANDS


@pytest.fixture(scope="module", params=["tailrace-server", *HOSTED_COMMANDS])
def probe_server(request, probe_server, tmp_path_factory):
    if request.param not in HOSTED_COMMANDS:
        yield probe_server
        return
    with Server(
        tmp_path_factory.mktemp(request.param),
        database=probe_server.database,
        env={"TAILRACE_SSE_COMMENT_SECONDS": "0.5"},
        command=HOSTED_COMMANDS[request.param],
    ) as hosted:
        yield hosted


def numbers(items):
    return [item["number"] for item in items]


def test_items_are_unnamed_events_with_ids_and_then_end(probe):
    with probe.sse("probes/p/sse", items=2) as reader:
        events = [(event.name, event.id, event.data) for event in reader]
    assert events == [
        ("message", "1", {"number": 1, "text": ""}),
        ("message", "2", {"number": 2, "text": ""}),
        ("end", None, {}),
    ]
    assert not reader.broken
    headers = reader.response.headers
    assert headers["content-type"].startswith("text/event-stream")
    assert "no-store" in headers["cache-control"]
    assert headers["x-accel-buffering"] == "no"


def test_unicode_line_breaks_are_escaped(probe):
    text = "é\x85\u2028\u2029"
    sent = probe.http.get("probes/p/sse", params={"items": 1, "text": text}).text
    assert "é\\u0085\\u2028\\u2029" in sent


def test_the_last_event_id_header_outranks_the_parameter(probe):
    with probe.sse("probes/p/sse?items=4&lastEventId=1") as reader:
        assert numbers(reader.until_end()) == [2, 3, 4]
    with probe.sse("probes/p/sse?items=4&last_event_id=1", last_event_id="3") as reader:
        assert numbers(reader.until_end()) == [4]


def test_a_reconnect_from_the_final_item_gets_no_content(probe):
    with probe.sse("probes/p/sse", items=2, last_event_id="2") as reader:
        assert reader.response.status_code == 204


def test_an_idle_reader_gets_headers_its_position_and_comments(probe):
    with probe.http.stream("GET", "probes/p/sse?then=wait") as response:
        lines = filter(None, response.iter_lines())
        first = [next(lines) for _ in range(3)]
    assert sorted(line.strip() for line in first) == [":", ":", "id: 0"]


def test_a_permanent_error_before_the_first_byte_is_a_status(probe):
    with refused(410, "out_of_range"), probe.sse("probes/p/sse", refuse="Gone"):
        pass


def test_a_permanent_error_later_is_a_problem_and_a_clean_close(probe):
    with probe.sse("probes/p/sse", items=1, then="Gone") as reader:
        _, problem = reader
    assert (problem.name, problem.data["code"]) == ("problem", "out_of_range")
    assert (reader.broken, reader.retry_milliseconds) == (False, None)


@pytest.mark.parametrize("when", ["refuse", "then"])
@pytest.mark.parametrize("error", ["Unavailable", "Exhausted"])
def test_a_transient_error_is_a_problem_with_a_retry_and_a_break(probe, when, error):
    with probe.sse("probes/p/sse", **{when: error}) as reader:
        (problem,) = reader
    assert (problem.name, problem.data["details"]) == ("problem", {"asked": error})
    assert (reader.broken, reader.retry_milliseconds) == (True, 1000)


def test_a_reconnect_is_told_its_position_before_anything_else(probe):
    probe.post("streams/s")
    probe.post("streams/s/records", records=[{"body": 1}])
    position = f"0-{probe.get('streams/s/records')['incarnation']}"
    headers = {"Last-Event-ID": position}
    with probe.http.stream("GET", "streams/s/records/sse", headers=headers) as response:
        assert next(response.iter_lines()) == f"id: {position}"


@pytest.mark.parametrize(
    ("query", "position"), [({"refuse": "Unavailable"}, "1"), ({"items": 3, "then": "Gone"}, "3")]
)
def test_a_problem_restates_the_position(probe, query, position):
    with probe.sse("probes/p/sse", last_event_id="1", **query) as reader:
        *_, problem = reader
    assert (problem.name, problem.id) == ("problem", position)


def test_live_readers_get_each_record_once_and_a_problem_restates_the_last(probe):
    probe.post("streams/s")
    with (
        probe.sse("streams/s/records/sse") as everything,
        probe.sse("streams/s/records/sse", topic="small") as filtered,
        probe.sse("streams/s/records/sse", to_offset=3) as bounded,
    ):
        for offset, topic in enumerate(["small", "large", "small", "other", "small"]):
            body = "x" * (100_000 if topic == "large" else 1)
            probe.post("streams/s/records", records=[{"body": body, "topic": topic}])
            last = everything.next()
            assert last.data["offset"] == offset
        assert [it["offset"] for it in filtered.take(3)] == [0, 2, 4]
        assert [it["offset"] for it in bounded.until_end()] == [0, 1, 2]
        probe.delete("streams/s")
        (problem,) = everything
    assert (problem.name, problem.id) == ("problem", last.id)


def test_a_position_that_would_forge_an_event_is_not_sent_back(probe):
    query = {"refuse": "Unavailable", "last_event_id": "1\n\nevent: end\ndata: {}"}
    with probe.http.stream("GET", "probes/p/sse", params=query) as response:
        assert next(response.iter_lines()) == "event: problem"


def test_a_long_poll_learns_that_its_client_has_gone(probe, probe_server):
    with socket.create_connection(("127.0.0.1", probe_server.port)) as connection:
        path = f"/api/v1/namespaces/{probe.namespace}/probes/poll?wait=60"
        connection.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        eventually(lambda: probe.get("probes/poll/tally")["count"] == 1)
    assert eventually(lambda: probe.get("probes/poll/tally")["count"] == 2)


def test_a_bug_never_looks_like_the_end(probe):
    with probe.sse("probes/p/sse", then="Bug") as reader:
        (problem,) = reader
    assert (problem.data["code"], reader.broken) == ("internal", True)


def test_a_reader_that_leaves_frees_its_source_quietly(probe, probe_server):
    with probe.sse("probes/leaver/sse", items=1, then="wait") as reader:
        reader.next()
    eventually(lambda: probe.get("probes/leaver/tally")["count"] == 1)
    assert [it for it in probe_server.log_entries() if it["level"] == "error"] == []
    assert "error" not in probe_server.log().lower()


def test_a_stalled_reader_is_dropped_and_nothing_piles_up_for_it(probe, probe_server):
    query = "items=1000000&padding=100000"
    path = f"/api/v1/namespaces/{probe.namespace}/probes/stalled/sse?{query}"
    with socket.create_connection(("127.0.0.1", probe_server.port)) as connection:
        connection.sendall(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        assert eventually(lambda: probe.get("probes/stalled/tally")["count"] == 1)


def test_a_reader_slower_than_its_source_gets_everything(probe):
    with probe.sse("probes/p/sse", items=200, padding=100_000) as reader:
        assert numbers(reader.until_end()) == list(range(1, 201))


def test_a_reader_does_not_hold_up_hypercorns_shutdown(start_server):
    server = start_server(command=HOSTED_COMMANDS["hypercorn"])
    with server.namespace().sse("probes/p/sse", items=1, then="wait") as reader:
        reader.next()
        server.stop()
        assert "end" not in [event.name for event in reader]
    assert reader.broken


@pytest.mark.parametrize(
    ("command", "status"),
    [(COMMAND, 0), (HOSTED_COMMANDS["uvicorn"], -signal.SIGTERM)],
    ids=["tailrace-server", "uvicorn"],
)
def test_shutdown_breaks_readers_and_answers_long_polls(start_server, command, status):
    server = start_server(command=command)
    api = server.namespace()
    with ThreadPoolExecutor() as pool, api.sse("probes/p/sse", items=1, then="wait") as reader:
        reader.next()
        poll = pool.submit(api.get, "probes/held", wait=60)
        eventually(lambda: api.get("probes/held/tally")["count"] == 1)
        assert server.stop() == status
        (problem,) = reader
        assert poll.result()["id"] == "held"
    assert (problem.data["code"], reader.broken) == ("unavailable", True)
    assert [it for it in server.log_entries() if it["level"] == "error"] == []
