"""Looking at task queues, and choosing the builds that they send new runs to."""

from collections.abc import AsyncIterator

from tailrace.client.calls import listed
from tailrace.client.descriptions import TaskQueueDescription, described
from tailrace.transport import Transport, quote


class TaskQueues:
    """The task queues of a namespace, as `client.task_queues`."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    def list(self) -> AsyncIterator[TaskQueueDescription]:
        """The queues that have a backlog or recent pollers, by name."""
        return listed(self._transport, "task-queues", "task_queues", TaskQueueDescription, {})

    async def set_builds(
        self,
        task_queue: str,
        *,
        current: str | None,
        ramp: str | None = None,
        ramp_percent: int = 0,
    ) -> TaskQueueDescription:
        """Choose where new runs go, in place of what was set. It takes an admin.

        Args:
            task_queue: The queue's name.
            current: The build that gets new runs, or None for any worker.
            ramp: A second build, which gets a share of them.
            ramp_percent: That share, from 0 to 100. A hash of the workflow id picks the runs.
        """
        if ramp is None and ramp_percent:
            raise ValueError("A ramp's percentage needs the build that gets it.")
        ramping = None if ramp is None else {"build_id": ramp, "percent": ramp_percent}
        answer = await self._transport.post(
            f"task-queues/{quote(task_queue)}/builds", {"current": current, "ramp": ramping}
        )
        return described(answer, TaskQueueDescription)
