"""Payloads."""

from tailrace.temporal.api.common import v1

__all__ = ["v1"]
