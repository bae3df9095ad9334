"""A trace's context in a call's headers, and the attributes of spans and metrics."""

from collections.abc import Mapping
from typing import Any

from opentelemetry import propagate
from opentelemetry.context import Context

from tailrace.interceptors import Headers

TRACE_HEADER = "opentelemetry"


def put_context(headers: Headers, context: Context) -> None:
    carrier: dict[str, str] = {}
    propagate.inject(carrier, context)
    if carrier:
        headers[TRACE_HEADER] = carrier


def context_of(headers: Mapping[str, Any] | None) -> Context:
    """Empty if there is none. Any sender can set a header, so it may hold anything."""
    carrier = (headers or {}).get(TRACE_HEADER)
    items = carrier.items() if isinstance(carrier, dict) else ()
    return propagate.extract({key: it for key, it in items if isinstance(it, str)}, Context())


def attributes(**values: str | int | None) -> dict[str, str | int]:
    return {f"tailrace.{name}": value for name, value in values.items() if value is not None}
