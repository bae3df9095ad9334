"""Quick checks of `tailrace.temporal`. tests/outside/temporal compares it with Temporal itself."""

import asyncio
import importlib
import ssl
import urllib.request
from datetime import timedelta
from typing import NoReturn

import pytest
import trustme
from aiohttp import web
from aiohttp.test_utils import RawTestServer

import tailrace
from tailrace.codecs import AesGcmCodec
from tailrace.temporal import UnsupportedError, activity, workflow
from tailrace.temporal.client import Client, TLSConfig, WorkflowFailureError, WorkflowHistory
from tailrace.temporal.common import Priority, RetryPolicy, WorkerDeploymentVersion
from tailrace.temporal.converter import DataConverter
from tailrace.temporal.envconfig import ClientConfig
from tailrace.temporal.exceptions import (
    ActivityError,
    ApplicationError,
    CancelledError,
    TimeoutType,
)
from tailrace.temporal.runtime import PrometheusConfig, Runtime, TelemetryConfig
from tailrace.temporal.worker import Replayer, Worker, WorkerDeploymentConfig
from tests.support.server import free_port

MINUTE = timedelta(minutes=1)


@pytest.fixture
async def client(api, server):
    return await Client.connect(server.url.removeprefix("http://"), namespace=api.namespace)


@activity.defn
async def greet(greeting: str, name: str) -> str:
    if not name:
        raise ApplicationError("no name", 1, "two", type="Nameless", non_retryable=True)
    async with tailrace.activity.stream() as output:
        await output.write(name)
    return f"{greeting}, {name}"


@workflow.defn
class Greeting:
    @workflow.run
    async def run(self, name: str) -> str:
        return await workflow.execute_activity(
            greet, args=["Hello", name], start_to_close_timeout=MINUTE
        )


async def test_a_program_runs_streams_and_replays(client):
    async with Worker(client, task_queue="q", workflows=[Greeting], activities=[greet]):
        handle = await client.start_workflow(Greeting.run, "Ada", id="w", task_queue="q")
        assert await handle.result() == "Hello, Ada"
    native = client.native.get_workflow_handle("w")
    assert await native.result() == "Hello, Ada"
    assert [it.stream_name async for it in native.list_streams()] == ["output"]
    history = WorkflowHistory.from_json("w", (await handle.fetch_history()).to_json())
    assert (await Replayer(workflows=[Greeting]).replay_workflow(history)).replay_failure is None


async def test_an_error_keeps_its_chain_and_details_through_a_native_codec(client, api):
    codec = AesGcmCodec({"k": bytes(32)})
    client = Client(**client.config() | {"data_converter": DataConverter(payload_codec=codec)})
    async with Worker(client, task_queue="q", workflows=[Greeting], activities=[greet]):
        with pytest.raises(WorkflowFailureError) as raised:
            await client.execute_workflow(Greeting.run, "", id="w", task_queue="q")
    step = raised.value.cause
    assert isinstance(step, ActivityError) and step.scheduled_event_id == 5
    assert (str(step.cause), step.cause.details) == ("Nameless: no name", (1, "two"))
    assert "in greet" in step.cause.failure.stack_trace
    assert "no name" not in str(api.get("workflows/w/history"))


@activity.defn
async def fall_silent() -> None:
    activity.heartbeat("row", 7)
    await activity.wait_for_cancelled()


@workflow.defn
class Stopping:
    @workflow.run
    async def run(self) -> list:
        options = {
            "start_to_close_timeout": MINUTE,
            "retry_policy": RetryPolicy(maximum_attempts=1),
        }
        idle = workflow.start_activity("idle", task_queue="nobody", **options)
        silent = workflow.start_activity(fall_silent, heartbeat_timeout=MINUTE / 60, **options)
        await asyncio.sleep(0.001)
        idle.cancel()
        first, second = await asyncio.gather(idle, silent, return_exceptions=True)
        timeout = second.cause
        return [
            isinstance(first.cause, CancelledError),
            timeout.type,
            timeout.last_heartbeat_details,
        ]


async def test_a_cancel_and_a_timeout_are_activity_errors_also_on_replay(client):
    parts = {"workflows": [Stopping], "activities": [fall_silent]}
    async with Worker(client, task_queue="q", max_cached_workflows=0, **parts):
        seen = await client.execute_workflow(Stopping.run, id="w", task_queue="q")
    assert seen == [True, TimeoutType.HEARTBEAT, ["row", 7]]


@workflow.defn
class Versioned:
    @workflow.run
    async def run(self) -> str:
        return workflow.info().get_current_deployment_version().to_canonical_string()


async def test_a_run_goes_to_the_current_build(client, api):
    def worker(build_id):
        config = WorkerDeploymentConfig(WorkerDeploymentVersion("shop", build_id), True)
        return Worker(client, task_queue="q", workflows=[Versioned], deployment_config=config)

    async with worker("1"), worker("2"):
        for build_id in "21":
            api.post("task-queues/q/builds", current=build_id)
            seen = await client.execute_workflow(Versioned.run, id=build_id, task_queue="q")
            assert seen == f"shop.{build_id}"


def test_a_client_works_in_one_event_loop_after_another(api, server):
    client = asyncio.run(Client.connect(server.url, namespace=api.namespace))
    for name in "ab":
        asyncio.run(client.start_workflow("Any", id=name, task_queue="q"))
    assert asyncio.run(client.count_workflows()).count == 2

    async def native():
        return client.native

    with pytest.raises(tailrace.TailraceError, match="closed"):
        asyncio.run(asyncio.run(native()).count_workflows())


def test_metrics_are_served_for_prometheus():
    address = f"127.0.0.1:{free_port()}"
    meter = Runtime(telemetry=TelemetryConfig(metrics=PrometheusConfig(address))).metric_meter
    meter.create_counter("orders").add(2, {"shop": "a"})
    meter.create_counter("orders").add(3)
    meter.create_histogram_timedelta("wait").record(timedelta(seconds=2))
    with urllib.request.urlopen(f"http://{address}/metrics") as page:
        lines = page.read().decode().splitlines()
    assert {'orders{shop="a"} 2.0', "orders 3.0", "wait_sum 2000.0"} <= set(lines)


async def test_a_client_presents_its_certificate_and_its_key():
    authority, tokens = trustme.CA(), []
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.verify_mode = ssl.CERT_REQUIRED
    authority.configure_trust(context)
    authority.issue_cert("127.0.0.1").configure_cert(context)

    async def answer(request):
        tokens.append(request.headers["Authorization"])
        return web.json_response({})

    mine, server = authority.issue_cert("client.example"), RawTestServer(answer)
    pems = (mine.cert_chain_pems[0].bytes(), mine.private_key_pem.bytes())
    tls = TLSConfig(authority.cert_pem.bytes(), None, *pems)
    await server.start_server(ssl=context)
    try:
        client = await Client.connect(f"127.0.0.1:{server.port}", tls=tls, api_key="old")
        client.api_key = "new"
        await client.service_client.check_health()
    finally:
        await server.close()
    assert tokens == ["Bearer old", "Bearer new"]


async def test_what_cannot_be_honoured_is_named(client):
    with pytest.raises(ModuleNotFoundError, match="no protobuf"):
        importlib.import_module("tailrace.temporal.api.workflowservice.v1")
    with pytest.raises(UnsupportedError, match="no Nexus"):
        from tailrace.temporal.workflow import create_nexus_client  # noqa: F401
    with pytest.raises(UnsupportedError, match="no gRPC"):
        _ = client.workflow_service
    with pytest.raises(UnsupportedError, match="max_activities_per_second"):
        Worker(client, task_queue="q", activities=[greet], max_activities_per_second=5)
    with pytest.raises(UnsupportedError, match="fairness_weight"):
        Priority(fairness_weight=2)
    with pytest.raises(UnsupportedError, match="from a Temporal server"):
        WorkflowHistory.from_json("w", '{"events": [{"eventType": "WorkflowExecutionStarted"}]}')
    with pytest.raises(RuntimeError, match="Failed client connect"):
        await Client.connect(f"127.0.0.1:{free_port()}")


@pytest.mark.filterwarnings("error")
async def test_an_activity_that_never_returns_is_registered_in_silence(client):
    async def doomed() -> NoReturn:
        raise ValueError

    assert Worker(client, task_queue="q", activities=[activity.defn(doomed)]).task_queue == "q"
    assert tailrace.Worker(client.native, task_queue="q", activities=[doomed]).task_queue == "q"


def test_a_damaged_settings_file_is_named(tmp_path):
    (path := tmp_path / "work.toml").write_text("[profile")
    with pytest.raises(RuntimeError, match=r"work\.toml is not TOML"):
        ClientConfig.load(config_source=path)
