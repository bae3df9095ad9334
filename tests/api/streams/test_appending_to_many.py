import asyncio

import pytest

import tailrace
from tests.support.worker import Worker


def bodies(api, source):
    return [record["body"] for record in api.get(f"{source}/records")["records"]]


def test_each_append_succeeds_or_fails_by_itself(api):
    api.post("streams/a%2Fb")
    Worker(api).start()
    sources = ["streams/a%2Fb", "streams/absent", "nonsense", "workflows/w/streams/output"]

    results = api.post(
        "appends", appends=[{"source": it, "records": [{"body": it}]} for it in sources]
    )["results"]

    assert [it["error"] and it["error"]["status"] for it in results] == [None, 404, 400, None]
    assert [it["appended"] and it["appended"]["next_offset"] for it in results] == [
        1,
        None,
        None,
        1,
    ]
    assert [bodies(api, it) for it in (sources[0], sources[3])] == [[sources[0]], [sources[3]]]


def test_each_append_counts_against_the_quota(api):
    api.post("streams/s")
    api.configure({"frontend.namespaceRPS": 10})
    results = api.post(
        "appends", appends=[{"source": "streams/s", "records": [{"body": 1}]}] * 100
    )["results"]
    assert results[0]["appended"] and results[-1]["error"]["status"] == 429


async def test_the_client_groups_concurrent_appends_and_each_learns_its_own_fate(server, api):
    api.post("streams/s")
    groups = {"operation": "AddMessagesToStreams", "status": "200"}
    before = server.metric("tailrace_request_seconds_count", **groups) or 0
    async with tailrace.Client(api.server_url, namespace=api.namespace) as client:
        lost = asyncio.create_task(client.stream("absent").append("lost"))
        answers = await asyncio.gather(*(client.stream("s").append(number) for number in range(50)))
        with pytest.raises(tailrace.NotFoundError):
            await lost
    stored = bodies(api, "streams/s")
    assert [stored[answer.first_offset] for answer in answers] == list(range(50))
    assert len(stored) == 50
    assert server.metric("tailrace_request_seconds_count", **groups) > before
