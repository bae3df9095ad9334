"""Failures."""

from tailrace.temporal.api.failure import v1

__all__ = ["v1"]
