"""The pure rule for whose records a supersession withdraws. Only a reset does not use it."""

from typing import Literal, NamedTuple

ProducerKind = Literal["client", "workflow", "activity", "standalone_activity", "local_activity"]

ACTIVITY_KINDS = ("activity", "standalone_activity", "local_activity")


class TaskEpoch(NamedTuple):
    """One attempt of a workflow task. Times are nanoseconds, and absent parts are zero."""

    started_event_id: int = 0
    attempt: int = 0
    started_time: int = 0


class Epoch(NamedTuple):
    """One attempt of a producer. A later attempt compares higher."""

    task: TaskEpoch = TaskEpoch()
    attempt_scheduled_time: int = 0
    attempt: int = 0


class Producer(NamedTuple):
    kind: ProducerKind
    producer_id: str
    run_id: str | None = None
    epoch: Epoch | None = None


class Supersession(NamedTuple):
    by: Producer
    withdraw_run: str | None = None
    failed_tasks: tuple[int, ...] = ()
    previous_completed_task: TaskEpoch | None = None

    def withdraws(self, earlier: Producer) -> bool:
        by = self.by
        if self.withdraw_run is not None and self.withdraw_run == earlier.run_id:
            return True
        if by.epoch is None or earlier.epoch is None or by.kind == "client":
            return False
        is_same = (by.kind, by.producer_id) == (earlier.kind, earlier.producer_id)
        if by.kind in ACTIVITY_KINDS:
            return is_same and earlier.epoch < by.epoch
        is_local = earlier.kind == "local_activity" and earlier.run_id == by.run_id
        return (is_same or is_local) and self._never_completed(earlier.epoch.task, by.epoch.task)

    def _never_completed(self, task: TaskEpoch, current: TaskEpoch) -> bool:
        if task.started_event_id in self.failed_tasks:
            return True
        if task.started_event_id == current.started_event_id and task < current:
            return True
        completed = self.previous_completed_task or TaskEpoch()
        if completed.started_event_id < task.started_event_id < current.started_event_id:
            return True
        if task.started_event_id != completed.started_event_id:
            return False
        if completed.attempt == 0:
            return task.started_time < completed.started_time
        return task < completed
