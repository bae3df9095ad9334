import asyncio
from collections import Counter

import pytest
from opentelemetry import trace
from opentelemetry.sdk.metrics import MeterProvider
from opentelemetry.sdk.metrics.export import InMemoryMetricReader
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from tailrace import ApplicationError, Client, Replayer, RetryPolicy, Worker, activity, workflow
from tailrace.opentelemetry import MetricsInterceptor, TracingInterceptor
from tests.support import eventually

ON_Q = {"id": "w", "task_queue": "q"}


@activity.defn
async def fetch() -> int:
    if activity.info().attempt == 1:
        raise ApplicationError("not yet")
    return trace.get_current_span().get_span_context().span_id


@workflow.defn
class Child:
    @workflow.run
    async def run(self) -> int:
        policy = RetryPolicy(initial_interval="1ms")
        return await workflow.execute_activity(fetch, start_to_close_timeout=9, retry_policy=policy)


@workflow.defn
class Parent:
    is_told = False

    @workflow.run
    async def run(self) -> int:
        await workflow.wait_condition(lambda: self.is_told)
        return await workflow.execute_child_workflow(Child.run, id="child")

    @workflow.signal
    def tell(self) -> None:
        self.is_told = True

    @workflow.update
    async def nap(self) -> None:
        await workflow.sleep("1ms")

    @workflow.query
    def told(self) -> bool:
        return self.is_told


@pytest.fixture
def exporter():
    return InMemorySpanExporter()


@pytest.fixture
def provider(exporter):
    made = TracerProvider()
    made.add_span_processor(SimpleSpanProcessor(exporter))
    return made


async def play(api, interceptor, cache=1000, **options):
    async with (
        Client(api.server_url, namespace=api.namespace, interceptors=[interceptor]) as client,
        Worker(
            client,
            task_queue="q",
            workflows=[Parent, Child],
            activities=[fetch],
            max_cached_workflows=cache,
        ),
    ):
        handle = await client.start_workflow(Parent.run, **ON_Q, **options)
        await handle.execute_update(Parent.nap)
        await handle.query(Parent.told)
        await handle.signal(Parent.tell)
        return await handle.result(), await handle.fetch_history()


@pytest.mark.parametrize("cache", [1000, 0], ids=["cached", "replayed"])
async def test_one_trace_has_each_span_once(api, provider, exporter, cache):
    interceptor = TracingInterceptor(provider)
    with provider.get_tracer("test").start_as_current_span("request"):
        span_in_activity, history = await play(api, interceptor, cache)
    Replayer([Parent], interceptors=[interceptor]).replay(history)

    spans = exporter.get_finished_spans()
    assert len({span.context.trace_id for span in spans}) == 1
    names = {span.context.span_id: span.name for span in spans}
    assert Counter((names[it.parent.span_id], it.name) for it in spans if it.parent) == {
        ("request", "StartWorkflow:Parent"): 1,
        ("request", "StartWorkflowUpdate:nap"): 1,
        ("request", "QueryWorkflow:told"): 1,
        ("request", "SignalWorkflow:tell"): 1,
        ("StartWorkflowUpdate:nap", "HandleUpdate:nap"): 1,
        ("QueryWorkflow:told", "HandleQuery:told"): 1,
        ("SignalWorkflow:tell", "HandleSignal:tell"): 1,
        ("StartWorkflow:Parent", "RunWorkflow:Parent"): 1,
        ("StartWorkflow:Parent", "StartChildWorkflow:Child"): 1,
        ("StartWorkflow:Parent", "CompleteWorkflow:Parent"): 1,
        ("StartChildWorkflow:Child", "RunWorkflow:Child"): 1,
        ("StartChildWorkflow:Child", "StartActivity:fetch"): 1,
        ("StartChildWorkflow:Child", "CompleteWorkflow:Child"): 1,
        ("StartActivity:fetch", "RunActivity:fetch"): 2,
    }
    failed, completed = [span for span in spans if span.name == "RunActivity:fetch"]
    assert (failed.status.is_ok, completed.context.span_id) == (False, span_in_activity)
    assert completed.attributes["tailrace.attempt"] == 2


@pytest.mark.parametrize("header", ["text", {"traceparent": 7}, {"traceparent": "00-x"}])
async def test_a_header_that_is_no_trace_does_no_harm(api, provider, exporter, header):
    api.post(
        "workflows/w", workflow_type="Child", task_queue="q", headers={"opentelemetry": header}
    )
    async with (
        Client(api.server_url, namespace=api.namespace) as client,
        Worker(
            client,
            task_queue="q",
            workflows=[Child],
            activities=[fetch],
            interceptors=[TracingInterceptor(provider)],
        ),
    ):
        assert await client.get_workflow_handle("w").result()
    assert len({span.context.trace_id for span in exporter.get_finished_spans()}) == 1


async def test_a_worker_measures_its_tasks_activities_and_replays(api):
    reader = InMemoryMetricReader()
    await play(api, MetricsInterceptor(MeterProvider([reader])), cache=0)
    (scope,) = reader.get_metrics_data().resource_metrics[0].scope_metrics
    points = {metric.name: metric.data.data_points for metric in scope.metrics}

    def by(name, attribute, field):
        return {it.attributes[f"tailrace.{attribute}"]: getattr(it, field) for it in points[name]}

    assert by("tailrace.activity.duration", "outcome", "count") == {"failed": 1, "completed": 1}
    assert by("tailrace.activity.queue.duration", "type", "count") == {"fetch": 2}
    assert by("tailrace.worker.task.duration", "kind", "count")["activity"] == 2
    assert by("tailrace.worker.tasks.active", "kind", "value") == {"workflow": 0, "activity": 0}
    assert by("tailrace.workflow.replays", "type", "value")["Child"] == 1


async def test_the_cached_runs_are_counted(api, client):
    reader = InMemoryMetricReader()
    interceptors = [MetricsInterceptor(MeterProvider([reader]))]
    async with Worker(client, task_queue="q", workflows=[Parent], interceptors=interceptors):
        handle = await client.start_workflow(Parent.run, **ON_Q)
        await handle.execute_update(Parent.nap)

        def cached():
            (scope,) = reader.get_metrics_data().resource_metrics[0].scope_metrics
            (gauge,) = [it for it in scope.metrics if it.name == "tailrace.worker.cached_runs"]
            return gauge.data.data_points[0].value == 1

        await asyncio.to_thread(eventually, cached)
