import pytest

from app.store import hints
from app.store.hints import MAX_HINT_BYTES, HintLine
from tests.support import eventually_async
from tests.support.pooler import pgbouncer
from tests.support.proxy import Relay


class Listener:
    def __init__(self, pool):
        self.heard = []
        self.connections = []
        self.line = HintLine(pool, self.heard.append, lambda: self.connections.append(True))


@pytest.fixture
def listen(open_pool, in_background, monkeypatch):
    monkeypatch.setattr(hints, "PROBE_INTERVAL_SECONDS", 0.05)
    monkeypatch.setattr(hints, "RECONNECT_DELAY_SECONDS", 0.05)

    def start(**options):
        listener = Listener(open_pool(**options))
        in_background(listener.line.run())
        return listener

    return start


async def test_hints_reach_other_nodes_and_not_their_sender(listen):
    sender, other = listen(), listen()
    await eventually_async(lambda: sender.connections and other.connections)
    payloads = ["it's; --", "é" * (MAX_HINT_BYTES // 2)]
    await sender.line.send(payloads)
    await other.line.send(["answer"])
    await eventually_async(lambda: other.heard == payloads and sender.heard == ["answer"])


async def test_a_killed_listening_connection_is_replaced(listen, database):
    listener = listen()
    await eventually_async(lambda: listener.connections)
    database.execute("""
        SELECT pg_terminate_backend(pid) FROM pg_stat_activity
        WHERE application_name = 'tailrace-listen' AND datname = current_database()
    """)
    await eventually_async(lambda: len(listener.connections) == 2)
    await listen().line.send(["again"])
    await eventually_async(lambda: listener.heard == ["again"])


async def test_a_hung_listening_connection_is_replaced(listen, database):
    with Relay(database) as relay:
        listener = listen(listen_url=relay.url)
        await eventually_async(lambda: listener.connections)
        relay.silence()
        await eventually_async(lambda: len(listener.connections) == 2)
        await listen().line.send(["again"])
        await eventually_async(lambda: listener.heard == ["again"])


async def test_a_pooler_that_swallows_hints_is_noticed(listen, database, caplog):
    with pgbouncer(database) as url:
        listener = listen(url=url)
        await eventually_async(lambda: "--listen-database-url" in caplog.text)
        assert not listener.line.is_listening
