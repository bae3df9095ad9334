import asyncio
import random
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support import Database, eventually, free_port, refused
from tests.support.pooler import pgbouncer
from tests.support.proxy import Relay

POOL_SESSIONS = """
    SELECT state FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = 'tailrace'
"""
WAITING_FOR_NAMESPACES = """
    SELECT count(*) FROM pg_locks
    WHERE NOT granted AND relation = 'tailrace.namespaces'::regclass
        AND database = (SELECT oid FROM pg_database WHERE datname = current_database())
"""
LISTENERS = """
    SELECT pid FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = 'tailrace-listen' AND query <> ''
"""


def append(api, body, stream="s", **fields):
    return api.post(f"streams/{stream}/records", records=[{"body": body}], **fields)


def bodies(records):
    return [record["body"] for record in records if record["kind"] == "data"]


def produce(api, name, offsets, stopping):
    """Appends 0, 1, 2... repeating each until it is acknowledged, and notes the offsets given."""
    while not stopping.is_set():
        number = len(offsets)
        body = {"records": [{"body": [name, number]}], "producer_id": name, "sequence": number}
        response = api.http.post("streams/s/records", json=body)
        if response.status_code == 503:
            stopping.wait(0.02)
        else:
            assert response.status_code == 200, response.text
            offsets.append(response.json()["first_offset"])
    return True


def test_a_promoted_standby_has_everything_and_nodes_go_on(start_postgres, start_server):
    ports = [free_port(), free_port()]
    on_tcp = [{"listen_addresses": "127.0.0.1", "port": str(port)} for port in ports]
    primary = start_postgres(settings=on_tcp[0])
    name = primary.create_database().name
    standby = start_postgres(settings=on_tcp[1], copy_of=primary)
    primary.admin.execute("ALTER SYSTEM SET synchronous_standby_names = '*'")
    primary.admin.execute("SELECT pg_reload_conf()")
    eventually(lambda: primary.admin.value("SELECT sync_state = 'sync' FROM pg_stat_replication"))
    # The standby is listed first, and must be passed over until it is promoted.
    url = f"postgresql://tailrace@127.0.0.1:{ports[1]},127.0.0.1:{ports[0]}/{name}"
    nodes = [start_server("--database-url", url) for _ in range(2)]
    api = nodes[0].namespace()
    api.post("streams/s")
    told = {f"producer-{index}": [] for index in range(4)}
    stopping = threading.Event()

    with ThreadPoolExecutor(len(told)) as threads:
        producers = [
            threads.submit(produce, api.on(nodes[index % 2]), producer, offsets, stopping)
            for index, (producer, offsets) in enumerate(told.items())
        ]
        try:
            eventually(lambda: all(len(offsets) > 20 for offsets in told.values()))
            primary.stop(hard=True)
            eventually(lambda: not any(node.is_ready() for node in nodes))
            before = max(map(len, told.values()))
            assert standby.admin.value("SELECT pg_promote()")
            eventually(lambda: all(len(offsets) > before + 20 for offsets in told.values()))
        finally:
            stopping.set()
    assert all(producer.result() for producer in producers)

    api.post("streams/s/close")
    with api.sse("streams/s/records/sse") as reader:
        stored = dict(enumerate(bodies(reader.until_end())))
    assert stored == {
        offset: [producer, number]
        for producer, offsets in told.items()
        for number, offset in enumerate(offsets)
    }
    assert Database(standby, name).audit() == []


def test_while_the_database_is_away_calls_get_503_and_then_recover(start_postgres, start_server):
    own = start_postgres()
    server = start_server(database=own.create_database())
    api = server.namespace()
    api.post("streams/s")
    append(api, "before")

    own.stop(hard=True)
    with refused(503, "unavailable") as caught:
        append(api, "during")
    assert "retry-after" in caught.value.response.headers
    statuses = [server.http.get(path).status_code for path in ("/healthz", "/readyz", "/metrics")]
    assert statuses == [200, 503, 200]

    own.start()
    eventually(server.is_ready)
    append(api, "after")
    assert bodies(api.get("streams/s/records")["records"]) == ["before", "after"]


def test_records_from_another_node_arrive_when_listening_hangs_or_dies(start_server, database):
    with Relay(database) as relay:
        reading = start_server("--listen-database-url", relay.url).namespace()
        writing = reading.on(start_server())
        writing.post("streams/s")
        eventually(lambda: len(database.sql(LISTENERS)) == 2)
        with reading.sse("streams/s/records/sse") as reader:
            database.execute(f"SELECT pg_terminate_backend(pid) FROM ({LISTENERS}) AS listeners")
            append(writing, "killed")
            assert bodies(reader.take(1)) == ["killed"]

            eventually(lambda: len(database.sql(LISTENERS)) == 2)
            relay.silence(new_connections_too=True)
            append(writing, "hung")
            assert bodies(reader.take(1)) == ["hung"]


@pytest.mark.parametrize("listens_directly", [True, False])
def test_nodes_work_behind_a_transaction_pooler(start_server, database, listens_directly):
    with pgbouncer(database) as url:
        flags = ["--listen-database-url", database.url] if listens_directly else []
        pooled = start_server("--database-url", url, *flags)
        api = pooled.namespace()
        api.post("streams/s")
        other = api.on(start_server("--database-url", url, *flags))
        with api.sse("streams/s/records/sse") as reader, ThreadPoolExecutor(8) as threads:
            list(threads.map(lambda number: append((api, other)[number % 2], number), range(100)))
            assert sorted(bodies(reader.take(100))) == list(range(100))

        api.post("workflows/w", workflow_type="Nap", task_queue="q")
        for command in (
            {"type": "StartTimer", "timer_id": "t", "duration": "10ms"},
            {"type": "CompleteWorkflowExecution"},
        ):
            [task] = other.post("task-queues/q/workflow-tasks/poll", wait="20s")["tasks"]
            api.post("workflow-tasks/complete", task_token=task["task_token"], commands=[command])
        assert api.get("workflows/w/result")["status"] == "completed"

        if listens_directly:
            eventually(lambda: pooled.metric("tailrace_hints_listening") == 1)
        else:
            eventually(lambda: "hints do not arrive" in pooled.log())
        assert ("hints do not arrive" in pooled.log()) != listens_directly


async def test_a_thousand_readers_that_abort_leave_the_pool_whole(start_server, database):
    server = start_server("--pool-size", "5")
    api = server.namespace()
    api.post("streams/s")
    api.post("streams/s/records", records=[{"body": "x" * 100}] * 200)
    chance = random.Random(6)
    at_once = asyncio.Semaphore(100)

    async def read_and_abort():
        form = chance.choice(["/sse?", "?wait=30&"]) + f"from_offset={chance.randint(0, 200)}"
        path = f"/api/v1/namespaces/{api.namespace}/streams/s/records{form}"
        async with at_once:
            _, writer = await asyncio.open_connection("127.0.0.1", server.port)
            writer.write(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
            await asyncio.sleep(chance.uniform(0, 0.1))
            writer.transport.abort()

    await asyncio.gather(*(read_and_abort() for _ in range(1000)))

    assert append(api, "after")["first_offset"] == 200
    eventually(lambda: server.metric("tailrace_readers") == 0)
    eventually(lambda: server.metric("tailrace_database_connections_in_use") == 0)
    # The pool opens connections only as it needs them, so filling it is what shows it whole.
    database.execute("BEGIN; LOCK tailrace.namespaces")
    with ThreadPoolExecutor(5) as threads:
        lookups = [threads.submit(server.http.get, f"/api/v1/namespaces/n{n}") for n in range(5)]
        eventually(lambda: database.value(WAITING_FOR_NAMESPACES) == 5)
        database.execute("COMMIT")
    assert [lookup.result().status_code for lookup in lookups] == [404] * 5
    eventually(lambda: database.sql(POOL_SESSIONS) == [{"state": "idle"}] * 5)
    assert [entry for entry in server.log_entries() if entry["level"] == "error"] == []
