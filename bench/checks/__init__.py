"""Checks that Tailrace's costs do not grow with its data, its readers or its listeners."""

from collections.abc import Awaitable, Callable

from bench.lab import Lab
from bench.report import Report

CHECKS: dict[str, Callable[[Lab, Report], Awaitable[None]]] = {}
