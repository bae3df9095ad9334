"""Programs about converters, codecs, interceptors, plugins, tracing and metrics."""

import dataclasses
import ipaddress
import zlib
from contextlib import asynccontextmanager
from datetime import date, timedelta
from decimal import Decimal

from harness import LONG, ONCE, outcome
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter
from pydantic import BaseModel
from temporalio import activity, client, converter, worker, workflow
from temporalio.api.common.v1 import Payload
from temporalio.contrib.opentelemetry import TracingInterceptor
from temporalio.contrib.pydantic import pydantic_data_converter
from temporalio.exceptions import ApplicationError
from temporalio.plugin import SimplePlugin
from temporalio.runtime import MetricBuffer, Runtime, TelemetryConfig
from temporalio.worker.workflow_sandbox import SandboxedWorkflowRunner, SandboxRestrictions


@activity.defn
async def shout(text: str) -> str:
    if not text:
        raise ApplicationError("secret reason", "secret detail")
    activity.metric_meter().create_counter("shouts").add(2, {"loud": True})
    return text.upper()


@workflow.defn
class Shouting:
    @workflow.run
    async def run(self, text: str) -> str:
        took = workflow.metric_meter().create_histogram_timedelta("shout_time")
        took.record(timedelta(seconds=2))
        return await workflow.execute_activity(shout, text, **ONCE)


class Zipping(converter.PayloadCodec):
    async def encode(self, payloads):
        marked = {"encoding": b"binary/zlib"}
        return [
            Payload(metadata=marked, data=zlib.compress(it.SerializeToString())) for it in payloads
        ]

    async def decode(self, payloads):
        return [Payload.FromString(zlib.decompress(it.data)) for it in payloads]


async def program_a_codec_covers_results_failures_and_memos(lab):
    bare = lab.client
    lab.with_client(
        data_converter=dataclasses.replace(converter.default(), payload_codec=Zipping())
    )
    async with lab.worker(Shouting, shout):
        handle = await lab.start(Shouting, "quiet", memo={"m": "quiet"})
        seen = await handle.result(), await (await handle.describe()).memo()
        failed = await outcome((await lab.start(Shouting, "")).result())
    stored = await outcome(bare.get_workflow_handle(handle.id).result())
    return seen, failed, stored != {"result": "QUIET"}


class Host(BaseModel):
    address: ipaddress.IPv4Address
    since: date
    cost: Decimal


@activity.defn
async def cheapest(hosts: list[Host]) -> Host:
    return min(hosts, key=lambda host: host.cost)


@workflow.defn
class Choosing:
    @workflow.run
    async def run(self, hosts: list[Host]) -> Host:
        return await workflow.execute_activity(cheapest, hosts, **LONG)


async def program_pydantic_models_pass_through(lab):
    lab.with_client(data_converter=pydantic_data_converter)
    hosts = [Host(address=f"192.0.2.{it}", since="2030-01-02", cost=f"{it}.10") for it in (2, 1)]
    return await lab.run(Choosing, hosts, parts=[cheapest])


class Point:
    def __init__(self, x):
        self.x = x


class PointEncoding(converter.EncodingPayloadConverter):
    encoding = "text/point"

    def to_payload(self, value):
        if isinstance(value, Point):
            return Payload(metadata={"encoding": b"text/point"}, data=str(value.x).encode())
        return None

    def from_payload(self, payload, type_hint=None):
        return Point(int(payload.data))


class ComplexEncoder(converter.AdvancedJSONEncoder):
    def default(self, o):
        return [o.real, o.imag] if isinstance(o, complex) else super().default(o)


class ComplexReader(converter.JSONTypeConverter):
    def to_typed_value(self, hint, value):
        return complex(*value) if hint is complex else converter.JSONTypeConverter.Unhandled


class Converters(converter.CompositePayloadConverter):
    def __init__(self):
        plain = converter.JSONPlainPayloadConverter(
            encoder=ComplexEncoder, custom_type_converters=[ComplexReader()]
        )
        super().__init__(PointEncoding(), converter.BinaryNullPayloadConverter(), plain)


@dataclasses.dataclass
class Waves:
    peaks: list[complex | None]


@workflow.defn
class Moving:
    @workflow.run
    async def run(self, point: Point, waves: Waves) -> Point:
        return Point(point.x + int(waves.peaks[0].imag))


async def program_a_program_has_its_own_encodings(lab):
    lab.with_client(data_converter=converter.DataConverter(payload_converter_class=Converters))
    return (await lab.run(Moving, Point(1), Waves([3 + 4j, None])))["result"].x


def read_header(input):
    payload = input.headers.get("user")
    return payload and converter.default().payload_converter.from_payload(payload)


class Noting(client.Interceptor, worker.Interceptor):
    """Notes each call that it sees, and carries a header from the client to the activity."""

    def __init__(self, name, notes):
        self.name, self.notes = name, notes

    def note(self, *words):
        self.notes.append([self.name, *words])

    def intercept_client(self, next):
        note = self.note

        class Outbound(client.OutboundInterceptor):
            async def start_workflow(self, input):
                note("start", input.workflow, list(input.args))
                input.headers = {"user": converter.default().payload_converter.to_payload("ada")}
                return await super().start_workflow(input)

        return Outbound(next)

    def intercept_activity(self, next):
        note = self.note

        class Inbound(worker.ActivityInboundInterceptor):
            async def execute_activity(self, input):
                note("activity", input.fn.__name__, read_header(input))
                return f"{await super().execute_activity(input)}!"

        return Inbound(next)

    def workflow_interceptor_class(self, input):
        note = self.note

        class Outbound(worker.WorkflowOutboundInterceptor):
            def start_activity(self, input):
                note("schedule", input.activity, input.start_to_close_timeout)
                input.headers = dict(workflow.info().headers)
                input.args = [f"{input.args[0]}?"]
                return super().start_activity(input)

        class Inbound(worker.WorkflowInboundInterceptor):
            def init(self, outbound):
                super().init(Outbound(outbound))

            async def execute_workflow(self, input):
                note("workflow", input.type.__name__, read_header(input))
                return await super().execute_workflow(input)

        return Inbound


async def program_interceptors_run_in_order_and_carry_headers(lab):
    notes = []
    lab.with_client(interceptors=[Noting("first", notes), Noting("second", notes)])
    async with lab.worker(Shouting, shout, interceptors=[Noting("worker's", notes)]):
        return await (await lab.start(Shouting, "hey")).result(), notes


async def program_a_plugin_adds_its_parts_once(lab):
    notes = []

    @asynccontextmanager
    async def running():
        notes.append("opened")
        yield

    parts = {"activities": [shout], "interceptors": [Noting("plugin's", notes)]}
    lab.with_client(plugins=[SimplePlugin("shouter", run_context=running, **parts)])
    async with lab.worker(Shouting):
        result = await (await lab.start(Shouting, "hey")).result()
    return result, [it for it in notes if it != "opened"], notes.count("opened")


async def program_one_trace_covers_the_client_the_workflow_and_the_activity(lab):
    exporter, provider = InMemorySpanExporter(), TracerProvider()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    lab.with_client(interceptors=[TracingInterceptor(provider.get_tracer("test"))])
    await lab.run(Shouting, "hey", parts=[shout])
    spans = exporter.get_finished_spans()
    return sorted(it.name for it in spans), len({it.context.trace_id for it in spans})


async def program_a_programs_metrics_reach_its_runtime(lab):
    buffer = MetricBuffer(10_000)
    address = lab.client.service_client.config.target_host
    runtime = Runtime(telemetry=TelemetryConfig(metrics=buffer))
    lab.client = await client.Client.connect(address, runtime=runtime)
    await lab.run(Shouting, "hey", parts=[shout])
    names = ("loud", "activity_type", "workflow_type", "namespace")
    return sorted(
        (it.metric.name, it.metric.kind, it.value, [it.attributes.get(name) for name in names])
        for it in buffer.retrieve_updates()
        if it.metric.name.startswith("shout")
    )


async def program_sandbox_options_are_accepted(lab):
    restrictions = SandboxRestrictions.default.with_passthrough_all_modules()
    with workflow.unsafe.imports_passed_through():
        runner = SandboxedWorkflowRunner(restrictions=restrictions)
    async with lab.worker(shout, workflow_runner=runner) as running:
        result = await lab.client.execute_activity(shout, "hey", **lab.new(), **LONG)
        was_running = running.is_running
    return result, was_running, running.is_shutdown
