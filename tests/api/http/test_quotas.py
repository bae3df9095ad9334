import time

import pytest

from app.engine.errors import Exhausted
from app.engine.namespace import FrontendSettings, Namespace
from app.services.quotas import Quota, Quotas
from tests.support import eventually, refused


def admitted(quotas, namespace, quota):
    for count in range(1000):
        try:
            quotas.admit(namespace, quota)
        except Exhausted:
            return count
    return None


def test_lower_priorities_leave_room_for_higher_ones(monkeypatch):
    now = time.monotonic() + 60
    monkeypatch.setattr(time, "monotonic", lambda: now)
    quotas = Quotas()
    namespace = Namespace(name="n", frontend=FrontendSettings(namespace_rps=100))
    order = [Quota.POLL, Quota.READ, Quota.WRITE, Quota.REPLY, Quota.CONTROL]
    assert [admitted(quotas, namespace, quota) for quota in order] == [40, 20, 20, 20, None]
    now += 0.5
    assert [admitted(quotas, namespace, quota) for quota in order] == [0, 10, 20, 20, None]


def test_a_rate_limit_says_when_to_retry_and_spares_other_namespaces(probe, probe_server):
    other = probe_server.namespace()
    probe.configure({"frontend.namespaceRPS": 1})
    with refused(429, "resource_exhausted") as caught:
        [probe.post("probes/p") for _ in range(100)]
    assert caught.value.details == {"limit": "frontend.namespaceRPS"}
    assert caught.value.response.headers["retry-after"] == "1"
    assert other.post("probes/p")
    eventually(lambda: probe.post("probes/p"))
    probe.configure({"frontend.namespaceRPS": None})
    assert all(probe.post("probes/p") for _ in range(10))


@pytest.fixture
def full(probe):
    probe.configure({"frontend.maxConcurrentLongPolls": 1})
    with probe.sse("probes/p/sse", items=1, then="wait") as reader:
        reader.next()
        yield reader


def test_only_calls_that_wait_count_as_long_polls(probe, full):
    assert probe.get("probes/p")
    with refused(429, match="frontend.maxConcurrentLongPolls"):
        probe.get("probes/p", wait="1ms")
    with refused(429, match="frontend.maxConcurrentLongPolls"):
        probe.post("probes/p", wait="1ms")


def test_a_reader_over_the_limit_is_told_to_come_back(probe, full):
    with probe.sse("probes/p/sse") as reader:
        (problem,) = reader
    assert (problem.data["code"], reader.broken) == ("resource_exhausted", True)


def test_a_reader_that_leaves_frees_its_place(probe, full):
    full.response.close()
    assert eventually(lambda: probe.get("probes/p", wait="1ms"))
