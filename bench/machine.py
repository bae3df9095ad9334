"""The hardware and versions that a report was made with."""

import os
import platform
import subprocess
from contextlib import suppress
from pathlib import Path

import psutil

from bench.processes import ROOT
from bench.systems import PEERS_PYTHON, TEMPORAL

PEER_VERSIONS = (
    "from importlib.metadata import version;"
    "print('dbos', version('dbos') + ', temporalio', version('temporalio'))"
)


def _output(*command: object) -> str:
    with suppress(OSError, subprocess.SubprocessError):
        arguments = [str(part) for part in command]
        return subprocess.check_output(arguments, cwd=ROOT, text=True, timeout=30).strip()
    return "unknown"


def _processor() -> str:
    with suppress(OSError):
        for line in Path("/proc/cpuinfo").read_text().splitlines():
            if line.startswith("model name"):
                return line.partition(":")[2].strip()
    return platform.machine()


def describe(postgres_version: str, has_peers: bool) -> dict[str, str]:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    memory_gibibytes = psutil.virtual_memory().total / 2**30
    facts = {
        "Machine": f"{_processor()}, {cores} cores, {memory_gibibytes:.0f} GiB, "
        f"{platform.system()}; load average {os.getloadavg()[0]:.1f} at the start",
        "Tailrace": f"{_output('git', 'describe', '--always', '--dirty')}, "
        f"Python {platform.python_version()}, PostgreSQL {postgres_version}",
    }
    if has_peers and PEERS_PYTHON.exists():
        facts["Peers"] = _output(PEERS_PYTHON, "-c", PEER_VERSIONS)
        if TEMPORAL.exists():
            facts["Peers"] += f", {_output(TEMPORAL, '--version')}"
    return facts
