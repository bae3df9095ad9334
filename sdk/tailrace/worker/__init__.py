"""Runs workflows and activities: as a `Worker`, as a process, or against a saved history."""

from tailrace.worker.process import serve
from tailrace.worker.replayer import Replayer
from tailrace.worker.worker import Worker

__all__ = ["Replayer", "Worker", "serve"]
