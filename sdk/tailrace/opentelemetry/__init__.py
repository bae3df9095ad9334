"""Traces and metrics through the OpenTelemetry API. Give both to a client; its workers use them.

Client(interceptors=[TracingInterceptor(), MetricsInterceptor()])
"""

from tailrace.opentelemetry.metrics import MetricsInterceptor
from tailrace.opentelemetry.tracing import TracingInterceptor

__all__ = ["MetricsInterceptor", "TracingInterceptor"]
