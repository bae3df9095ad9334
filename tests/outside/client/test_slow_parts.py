import json
import subprocess
import sys
from pathlib import Path

import pytest
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from opentelemetry.sdk.trace.export.in_memory_span_exporter import InMemorySpanExporter

from tailrace import Client, UnreachableError
from tailrace.opentelemetry import TracingInterceptor
from tailrace.testing import WorkflowEnvironment
from tests.support import eventually
from tests.support.pages import run_page

HERE = Path(__file__).parent
TRACED_SERVER = """
import sys
from opentelemetry import trace
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor
from app.cli import main

exporter = ConsoleSpanExporter(
    out=open("spans.jsonl", "w"), formatter=lambda span: span.to_json(indent=None) + "\\n"
)
trace.set_tracer_provider(provider := TracerProvider())
provider.add_span_processor(SimpleSpanProcessor(exporter))
sys.argv[1:1] = ["start"]
main()
"""


def test_a_type_checker_follows_a_calls_arguments_and_result():
    command = [sys.executable, "-m", "mypy", HERE / "typed_calls.py"]
    ran = subprocess.run(command, cwd=HERE.parents[2], capture_output=True, text=True, check=False)
    assert ran.returncode == 0, ran.stdout


async def test_an_environment_starts_and_stops_a_server_of_its_own():
    async with await WorkflowEnvironment.start() as environment:
        start = await environment.now()
        await environment.sleep("30d")
        assert (await environment.now() - start).days == 30
    async with Client(environment.client.transport.url, retry_timeout=0) as client:
        with pytest.raises(UnreachableError):
            await client.count_workflows()


async def test_the_servers_span_continues_the_clients(start_server):
    provider, exporter = TracerProvider(), InMemorySpanExporter()
    provider.add_span_processor(SimpleSpanProcessor(exporter))
    server = start_server(
        command=[sys.executable, "-c", TRACED_SERVER], env={"OTEL_SERVICE_NAME": "tailrace"}
    )
    async with Client(server.url, interceptors=[TracingInterceptor(provider)]) as client:
        await client.start_workflow("T", id="w", task_queue="q")
    (started,) = exporter.get_finished_spans()

    def children():
        spans = map(json.loads, (server.folder / "spans.jsonl").read_text().split("\n")[:-1])
        return [it for it in spans if it["parent_id"] == f"0x{started.context.span_id:016x}"]

    (span,) = eventually(children)
    assert span["context"]["trace_id"] == f"0x{started.context.trace_id:032x}"
    assert span["name"] == "POST /api/v1/namespaces/{namespace}/workflows/{workflow_id}"


@pytest.mark.parametrize("page", ["payloads", "testing", "opentelemetry"])
def test_a_pages_examples_print_what_it_says(page, start_server, tmp_path):
    assert run_page(f"docs/{page}.md", start_server(), tmp_path)
