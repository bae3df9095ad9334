"""Work under a limit, played by hand through every way in which a permit can be given back."""

import asyncio
import time
import uuid
from contextlib import suppress
from datetime import datetime

from tailrace import ApiError
from tests.faults import checker
from tests.faults.checker import Hold

CONCURRENCY, RATE, PERIOD_SECONDS = 3, 8, 0.4
EACH = 6
POLLERS = 6
ATTEMPTS = {
    "activity_type": "A",
    "start_to_close_timeout": "1s",
    "retry_policy": {"initial_interval": "10ms", "backoff_coefficient": 1},
}
ENDS = ("ActivityTaskCompleted", "ActivityTaskCanceled")
# The reasons of a call that came too late.
OVER = ("task_not_found", "activity_closed", "workflow_closed", "not_found")


class _Scene:
    def __init__(self, episode):
        self.name, self.random, self.transport = (
            episode.name,
            episode.random,
            episode.client.transport,
        )
        limit = {"concurrency": CONCURRENCY, "rate": RATE, "period": PERIOD_SECONDS}
        self.limits = [{"key": self.name, **limit}]
        self.holds, self.starts = [], {}
        self.is_over = False

    async def post(self, path, **body):
        """The answer, or None if it came too late."""
        try:
            return await self.transport.post(path, body)
        except ApiError as error:
            if error.reason not in OVER:
                raise
        return None

    async def start(self, path, **fields):
        await self.post(path, task_queue=self.name, request_id="start", **fields)
        return path

    async def poll(self, kind, work):
        while not self.is_over:
            path = f"task-queues/{self.name}/{kind}-tasks/poll"
            for task in (await self.post(path, request_id=uuid.uuid4().hex, wait=0.2))["tasks"]:
                await work(task)

    async def hold(self, kind, task):
        """It surely had its permit from getting the task to sending a heartbeat that counted."""
        began = time.monotonic()
        await asyncio.sleep(self.random.uniform(0.02, 0.1))
        sent = time.monotonic()
        answer = await self.post(f"{kind}-tasks/heartbeat", task_token=task["task_token"])
        if answer is not None:
            self.holds.append(Hold(began, sent))
        return answer

    async def attempt(self, task):
        token, fate = task["task_token"], self.random.random()
        self.starts[token] = datetime.fromisoformat(task["started_time"]).timestamp()
        if (answer := await self.hold("activity", task)) is None or fate < 0.1:
            return
        if answer["cancel_requested"]:
            await self.post("activity-tasks/cancel", task_token=token)
        elif fate < 0.3:
            await self.post("activity-tasks/fail", task_token=token, failure={"message": "again"})
        else:
            await self.post("activity-tasks/complete", task_token=token)

    async def decide(self, task):
        types = [event["type"] for event in task["events"]]
        commands = [{"type": "CompleteWorkflowExecution"}]
        if task["workflow_type"] == "Limited":
            first = task["events"][types.index("WorkflowTaskStarted")]["event_time"]
            self.starts[task["run_id"]] = datetime.fromisoformat(first).timestamp()
            await self.hold("workflow", task)
        elif "ActivityTaskScheduled" not in types:
            fields = {"type": "ScheduleActivityTask", "limits": self.limits, **ATTEMPTS}
            commands = [fields | {"activity_id": str(number)} for number in range(EACH)]
        elif sum(kind in ENDS for kind in types) < EACH:
            commands = []
        await self.post("workflow-tasks/complete", task_token=task["task_token"], commands=commands)

    async def meddle(self, fan, others):
        """Returns what is left to wait for."""
        canceled, terminated, deleted = self.random.sample(others, 3)
        await self.post(f"{canceled}/cancel")
        await self.post(f"{terminated}/terminate")
        with suppress(ApiError):
            await self.transport.call("DELETE", deleted)
        # A read may start no further than one past the last event.
        for event_id in (3, 4):
            await self.transport.get(f"{fan}/history", {"from_event_id": event_id, "wait": "60s"})
        await self.post(f"{fan}/reset", workflow_task_finish_event_id=3, request_id="reset")
        return [fan, *(path for path in others if path != deleted)]


async def limited(episode):
    """Activities and workflows share one limit, and are failed, dropped, stopped and reset."""
    scene, name = _Scene(episode), episode.name
    fan = await scene.start(f"workflows/{name}", workflow_type="Fan", task_timeout="2s")
    others = []
    for number in range(EACH):
        others.append(
            await scene.start(f"activities/{name}-{number}", limits=scene.limits, **ATTEMPTS)
        )
        fields = {"workflow_type": "Limited", "task_timeout": "2s", "limits": scene.limits}
        others.append(await scene.start(f"workflows/{name}-{number}", **fields))
    async with asyncio.TaskGroup() as group:
        for _ in range(POLLERS // 2):
            group.create_task(scene.poll("activity", scene.attempt))
            group.create_task(scene.poll("workflow", scene.decide))
        await episode.pause()
        for path in await scene.meddle(fan, others):
            while (await scene.transport.get(f"{path}/result", {"wait": "20s"}))[
                "status"
            ] == "running":
                pass
        scene.is_over = True
    episode.ledger.counts["starts under a limit"] += len(scene.starts)
    episode.report(checker.check_concurrency(scene.holds, CONCURRENCY))
    episode.report(checker.check_rate(scene.starts.values(), RATE, PERIOD_SECONDS))
    episode.report(checker.check_no_leak(await scene.transport.get(f"limits/{name}")))
