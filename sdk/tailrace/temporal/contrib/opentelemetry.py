"""Tracing, which is the SDK's own under Temporal's names."""

from opentelemetry.trace import Tracer

from tailrace import opentelemetry as sdk
from tailrace.temporal.plugin import SimplePlugin


class TracingInterceptor(sdk.TracingInterceptor):
    """Give it to a client, or to a worker. Workflows always get spans, also with no caller's."""

    def __init__(
        self, tracer: Tracer | None = None, *, always_create_workflow_spans: bool = False
    ) -> None:
        super().__init__()
        self.tracer = self._tracer = tracer or self._tracer


class OpenTelemetryInterceptor(TracingInterceptor):
    """The same. It always adds the spans of calls, workflows and activities."""

    def __init__(self, add_temporal_spans: bool = False) -> None:
        super().__init__()


class OpenTelemetryPlugin(SimplePlugin):
    """Adds an `OpenTelemetryInterceptor`."""

    def __init__(self, *, add_temporal_spans: bool = False) -> None:
        super().__init__("OpenTelemetryPlugin", interceptors=[OpenTelemetryInterceptor()])
