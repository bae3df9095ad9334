"""What processes cost."""

import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import psutil

MEGABYTE = 1_000_000
Pids = Mapping[str, list[int]]
"""The processes that play each role, such as "server" or "worker"."""


def _processes(role: str, pids: list[int]) -> list[psutil.Process]:
    """PostgreSQL is a tree of processes. The run's own, which may be a client, is counted alone."""
    parents = [psutil.Process(pid) for pid in pids]
    if role == "client":
        return parents
    return [*parents, *(child for parent in parents for child in parent.children(recursive=True))]


def cpu_seconds(roles: Pids) -> dict[str, float]:
    seconds = dict.fromkeys(roles, 0.0)
    for role, pids in roles.items():
        for process in _processes(role, pids):
            with suppress(psutil.NoSuchProcess):
                times = process.cpu_times()
                seconds[role] += times.user + times.system
                seconds[role] += times.children_user + times.children_system
    return seconds


def precise_cpu_seconds(roles: Pids) -> dict[tuple[str, int], float]:
    """By role and process. Linux counts nanoseconds, where `cpu_seconds` has steps of 10 ms."""
    seconds = {}
    for role, pids in roles.items():
        for process in _processes(role, pids):
            with suppress(psutil.NoSuchProcess, OSError):
                # The clock that clock_getcpuclockid(3) names, which Python does not offer.
                seconds[role, process.pid] = (
                    time.clock_gettime(~process.pid << 3 | 2)
                    if psutil.LINUX
                    else sum(process.cpu_times()[:2])
                )
    return seconds


def resident_megabytes(pid: int) -> float:
    """Of this one process."""
    return float(psutil.Process(pid).memory_info().rss) / MEGABYTE


def peak_megabytes(pid: int) -> float:
    """The most that this one process has had resident. Only Linux keeps that figure."""
    status = Path(f"/proc/{pid}/status").read_text()
    return 1024 * int(status.partition("VmHWM:")[2].split()[0]) / MEGABYTE


def megabytes(role: str, pids: list[int]) -> float:
    """On Linux a shared page, such as one of PostgreSQL's buffers, is counted once."""
    total = 0
    for process in _processes(role, pids):
        with suppress(psutil.NoSuchProcess):
            memory = process.memory_full_info() if psutil.LINUX else process.memory_info()
            total += getattr(memory, "pss", memory.rss)
    return total / MEGABYTE
