"""The SDK through real nginx: as the manual sets it up, and as people do without the manual."""

import asyncio
from urllib.parse import quote

import pytest

from tailrace import ApiError, Client, Worker, activity, workflow
from tailrace.transport import Transport
from tests.support import eventually_async, free_port
from tests.support.web_proxies import bare_nginx, documented_nginx

RESULT_BYTES = 1_500_000
AWKWARD_IDS = ["v/close", "a//b", "a/../b", "50%2F", "why? #é +"]


@activity.defn
async def render() -> str:
    return "x" * RESULT_BYTES


@workflow.defn
class Report:
    @workflow.run
    async def run(self) -> int:
        return len(await workflow.execute_activity(render, start_to_close_timeout=60))


def worker(client):
    return Worker(client, task_queue="q", workflows=[Report], activities=[render])


@pytest.mark.parametrize("prefix", [False, True], ids=["at the root", "under a prefix"])
async def test_the_documented_configuration_carries_everything(api, authority, monkeypatch, prefix):
    monkeypatch.setenv("TAILRACE_CA_FILE", authority.ca)
    with documented_nginx(api.server_url, authority, prefix=prefix) as url:
        async with Client(url, namespace=api.namespace) as client, worker(client):
            handle = await client.start_workflow(Report, id="reports/1", task_queue="q")
            assert await handle.result() == RESULT_BYTES

            for name in AWKWARD_IDS:
                path = f"streams/{quote(name, safe='')}"
                await client.transport.post(path, {})
                assert api.get(path)["stream_id"] == name

            api.post(f"{path}/records", records=[{"body": "old"}])
            events = client.transport.follow(f"{path}/records/sse", {"from_offset": 1})
            reading = asyncio.ensure_future(anext(events))
            api.post(f"{path}/records", records=[{"body": "live"}])
            assert [record["body"] for record in await reading] == ["live"]
            await events.aclose()


async def test_a_result_over_a_proxys_limit_is_retried_until_the_limit_is_raised(api):
    port = free_port()
    async with Client(f"http://127.0.0.1:{port}", namespace=api.namespace) as client:
        with bare_nginx(api.server_url, port=port):
            with pytest.raises(ApiError, match="client_max_body_size") as caught:
                await client.start_workflow("Any", "x" * RESULT_BYTES, id="big", task_queue="q")
            assert (caught.value.status, caught.value.reason) == (413, "proxy_body_limit")

            async def says_what_to_set():
                return "client_max_body_size" in str(api.get("workflows/w"))

            handle = await client.start_workflow(Report, id="w", task_queue="q")
            async with worker(client):
                await eventually_async(says_what_to_set)
        assert api.get("workflows/w")["status"] == "running"
        with bare_nginx(api.server_url, port=port, more="client_max_body_size 32m;"):
            async with worker(client):
                assert await handle.result() == RESULT_BYTES


async def test_a_proxy_that_decodes_paths_is_found_before_it_does_harm(api):
    api.post("streams/v")
    with bare_nginx(f"{api.server_url}/", "/tailrace/") as url:
        transport = Transport(url, api.namespace)
        for call in (
            transport.post("streams/v%2Fclose", {}),
            anext(transport.follow("streams/v%2Fx/records/sse")),
        ):
            with pytest.raises(ApiError, match="turns %2F into /") as caught:
                await call
            assert caught.value.reason == "proxy_decodes_path"
        assert (await transport.get("streams/v"))["closed"] is False
        await transport.close()


async def test_a_redirect_is_explained(api):
    with bare_nginx(api.server_url, more="return 301 https://localhost/;") as url:
        transport = Transport(url, api.namespace)
        with pytest.raises(ApiError, match="redirects to 'https://localhost/'"):
            await transport.get("streams")
        await transport.close()


@pytest.mark.parametrize(
    ("site", "status"), [("same-origin", 200), ("same-site", 403), ("cross-site", 403), ("", 403)]
)
def test_where_host_is_replaced_only_the_browsers_word_admits_a_page(api, site, status):
    headers = {"Origin": "https://tailrace.example", "Sec-Fetch-Site": site}
    assert api.http.post("streams/s", json={}, headers=headers).status_code == status
    assert api.http.get(f"{api.server_url}/ui/main.js", headers=headers).status_code == 200
