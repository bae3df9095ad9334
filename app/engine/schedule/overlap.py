"""The overlap policies: which waiting times start, which go on waiting, and which are skipped."""

from collections.abc import Sequence
from typing import NamedTuple

from .state import Firing


class Plan(NamedTuple):
    start: list[Firing]
    skip: list[Firing]


def replacer(waiting: Sequence[Firing]) -> Firing | None:
    """The firing that open runs are to make way for. Of several, only the latest will start."""
    policies = ("cancel_other", "terminate_other")
    return next((it for it in reversed(waiting) if it.overlap in policies), None)


def plan(waiting: Sequence[Firing], *, is_running: bool) -> Plan:
    """What is in neither list goes on waiting."""
    start, skip = [], []
    latest_replacer, has_buffered_one = replacer(waiting), False
    for firing in waiting:
        if firing.overlap in ("cancel_other", "terminate_other") and firing is not latest_replacer:
            skip.append(firing)
        elif firing.overlap == "allow_all" or not is_running:
            start.append(firing)
            is_running = True
        elif firing.overlap == "skip" or (firing.overlap == "buffer_one" and has_buffered_one):
            skip.append(firing)
        elif firing.overlap == "buffer_one":
            has_buffered_one = True
    return Plan(start, skip)
