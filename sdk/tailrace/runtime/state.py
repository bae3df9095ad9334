"""What workflow code sees of its run, and the ways in which it can act on it."""

import asyncio
import math
import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, NoReturn, TypeVar

from tailrace import wire
from tailrace.converter import MAX_PAYLOAD_BYTES, RetryPolicy
from tailrace.durations import LONGEST_SECONDS
from tailrace.errors import TailraceError
from tailrace.interceptors import Interceptor, WorkflowOutboundInterceptor
from tailrace.runtime.commands import Command, Commands, Listener
from tailrace.runtime.cursors import Cursors
from tailrace.runtime.flags import Flag
from tailrace.runtime.loop import WorkflowLoop
from tailrace.runtime.unwinding import Blocked
from tailrace.runtime.watchdog import Watchdog
from tailrace.wire import Arguments, Event, MarkerDetails, Notification

T = TypeVar("T")

# Code that issues this many commands is busy, not blocked, up to what one task may hold.
COMMANDS_PER_PROGRESS = 500
MAX_PROGRESS_COMMANDS = 50_000


class ReadOnlyError(TailraceError):
    """A query, a validator or a side effect tried to change the workflow."""


class TooEarlyError(TailraceError):
    """The code of an early task needs what only a task that the server has started can give."""


@dataclass(frozen=True, slots=True)
class RunSettings:
    """What a worker or a replayer sets for all its runs."""

    outbound: WorkflowOutboundInterceptor
    """The end of the outbound chain, which issues the commands."""
    interceptors: Sequence[Interceptor] = ()
    failure_exception_types: tuple[type[BaseException], ...] = ()
    max_payload_bytes: float = MAX_PAYLOAD_BYTES


@dataclass(slots=True, eq=False)
class LocalActivity:
    """What the code wants the worker to run within this task."""

    id: str
    activity_type: str
    arguments: Arguments
    attempt: int
    attempt_seconds: float | None
    whole_seconds: float | None
    scheduled_time: str
    remaining_seconds: float | None
    """From the start of the first attempt if this is it, and otherwise of the task."""
    retry_policy: RetryPolicy
    streams: list[str]
    """The paths of those that earlier attempts opened."""
    outcome: asyncio.Future[MarkerDetails]

    @property
    def identity(self) -> MarkerDetails:
        return {"id": self.id, "activity_type": self.activity_type}


class RunState:
    def __init__(
        self, started: Event, namespace: str, watchdog: Watchdog, settings: RunSettings
    ) -> None:
        self.started = started
        self.namespace = namespace
        self.settings = settings
        self.outbound = settings.outbound
        self.workflow_id = started["workflow_id"]
        self.run_id = started["original_run_id"]
        """A reset changes it at the point of the reset, so that the copied history replays."""
        self.task_started = started
        self.is_early = False
        """The task at hand has not started on the server yet, and may never.

        So it has no time, and its code must do nothing that a replay would leave out. Code that
        asks about either fails the task.
        """
        self.has_asked_about_task = False
        self.fault: BaseException | None = None
        self.read_only_in: str | None = None
        self.is_disposed = False
        self.recorded: list[Event] | None = None
        """The events that the task wrote, while it is being replayed."""
        self.flags: list[str] = []
        """Those of the task at hand: read from the history, or else to be written to it."""
        self.loop = WorkflowLoop(self)
        self.commands = Commands()
        self.cursors = Cursors()
        self.notifications: dict[tuple[str, bool], Notification] = {}
        """The highest that the code has not taken, by channel and whether that is linked."""
        self.subscribed_channels: set[str] = set()
        self.local_activities: dict[str, LocalActivity] = {}
        self.changed_local_activities: dict[LocalActivity, None] = {}
        """Those that were asked for or cancelled since the worker last looked."""
        self.patches: dict[str, bool] = {}
        self.search_attributes = started.get("search_attributes") or {}
        self.memo = started.get("memo") or {}
        self.timer_summary: str | None = None
        """For the next timer, since asyncio has no way to pass it."""
        self.markers: dict[tuple[str, str], MarkerDetails] = {}
        """Those of the task being replayed, by name and id."""
        self.payload_count = 0
        self.payload_bytes = 0
        self._watchdog = watchdog
        self._counts: dict[str, int] = {}
        self._random: random.Random | None = None

    @property
    def is_repeat(self) -> bool:
        """For the SDK's own choices. Whatever has an effect outside the run asks `is_replaying`."""
        return self.recorded is not None or self.is_disposed

    @property
    def is_replaying(self) -> bool:
        self.ask_about_task()
        return self.is_repeat or self.is_early

    def time_of(self, task_started: Event) -> str:
        self.ask_about_task()
        return task_started["event_time"]

    def ask_about_task(self) -> None:
        """Call it before giving the code anything that an early task does not know."""
        self.has_asked_about_task = True
        if self.is_early:
            self.fail_task(TooEarlyError())

    @property
    def now(self) -> datetime:
        return datetime.fromisoformat(self.time_of(self.task_started))

    @property
    def timestamp(self) -> float:
        return self.now.timestamp()

    def applies(self, flag: Flag) -> bool:
        """Whether to make a correction. Ask only at a point where it would make a difference."""
        if self.recorded is None and flag not in self.flags:
            self.flags.append(flag)
        return flag in self.flags

    def random(self) -> random.Random:
        self.check_writable()
        self._random = self._random or random.Random(self.run_id)
        return self._random

    def next_id(self, kind: str) -> str:
        self.check_writable()
        count = self._counts[kind] = self._counts.get(kind, 0) + 1
        return str(count)

    def issue(
        self,
        fields: wire.Command,
        on_recorded: Listener | None = None,
        on_outcome: Listener | None = None,
    ) -> Command:
        self.check_writable()
        command = Command(fields, on_recorded, on_outcome)
        self.commands.add(command)
        count = self.commands.unsent_count
        if count % COMMANDS_PER_PROGRESS == 0 and count <= MAX_PROGRESS_COMMANDS:
            self._watchdog.note_progress(count)
        return command

    def start_timer(self, seconds: float, fire: Callable[[], None]) -> Callable[[], None]:
        """Returns the way to stop it."""
        summary, self.timer_summary = self.timer_summary, None
        if math.isnan(seconds):
            raise ValueError("a delay cannot be NaN")
        timer_id = self.next_id("timer")
        if seconds > LONGEST_SECONDS:
            # It would never fire.
            return lambda: None

        def stop() -> None:
            if command.on_outcome and not self.commands.withdraw(command):
                self.issue({"type": "CancelTimer", "timer_id": timer_id})
                self.commands.ignore_outcome(command)

        command = self.issue(
            {"type": "StartTimer", "timer_id": timer_id, "duration": round(seconds, 6)},
            on_outcome=lambda _: fire(),
        )
        if summary:
            command.fields["summary"] = summary
        return stop

    def fail_replay(self) -> NoReturn:
        """Fails a replay whose latest command is known not to be in the history."""
        self.commands.seal()
        try:
            self.commands.match(self.recorded or [])
        except TailraceError as mismatch:
            self.fail_task(mismatch)
            raise
        raise AssertionError("a command that the history lacks was matched")

    def fail_task(self, error: BaseException) -> None:
        if self.is_disposed and not isinstance(error, Blocked):
            return
        if not isinstance(error, Exception | Blocked):
            # Raised as it is, this would stop the worker.
            error, cause = RuntimeError(f"Workflow code raised {type(error).__name__}."), error
            error.__cause__ = cause
        if self.fault is None:
            self.fault = error

    def note_unhandled(self, error: BaseException, task: asyncio.Task[Any] | None) -> None:
        """`task` ended with `error`, or with no task, a callback raised it."""
        if task is None:
            self.fail_task(error)

    def check_writable(self) -> None:
        if self.read_only_in:
            raise ReadOnlyError(
                f"This would change the workflow, which {self.read_only_in} cannot."
            )

    def read_only(self, place: str, function: Callable[..., T], *arguments: Any) -> T:
        """Calls code that a replay skips, and so must leave no trace."""
        loop = self.loop
        numbers, loop.numbers = loop.numbers, loop.spare_numbers
        self.read_only_in = place
        try:
            return function(*arguments)
        finally:
            self.read_only_in, loop.numbers = None, numbers
