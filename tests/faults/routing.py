"""Episodes of which task goes first, and of which build it goes to."""

from contextlib import AsyncExitStack

from tailrace import ApiError, Worker, activity, workflow
from tailrace.transport import is_transient
from tests.faults import checker, programs
from tests.faults.checker import Turn
from tests.faults.episodes import together

NODES = 2
# A flood from one key, with another's few tasks behind it.
BACKLOG = [(3, "flood")] * 8 + [(3, "trickle")] * 3
OTHER_PRIORITIES = [(1, "flood"), (2, "trickle"), (5, "flood"), (5, "flood")]
ATTEMPTS = {"start_to_close_timeout": "5s", "retry_policy": programs.RETRIES}
# Each step of a rollout: its routing, the builds that a new run may get, and how many runs start.
STEPS = [
    ({"current": "v1"}, ["v1"], 1),
    ({"current": "v1", "ramp": "v2", "ramp_percent": 50}, ["v1", "v2"], 3),
    ({"current": "v2"}, ["v2"], 1),
]


class _Desk:
    """Takes a queue's tasks one at a time, by hand."""

    def __init__(self, episode):
        self.episode = episode
        self.taken, self.done = [], set()
        self.mishaps = 0
        """Polls that failed, and tasks that came again. Each may have disturbed the order."""

    async def serve(self, poll_id):
        for task in await self._poll(poll_id):
            if (number := task["input"]) in self.taken:
                self.mishaps += 1
            else:
                self.taken.append(number)
            answer = {"task_token": task["task_token"]}
            try:
                await self.episode.client.transport.post("activity-tasks/complete", answer)
                self.done.add(number)
            except ApiError as error:
                if error.reason != "task_not_found":
                    raise

    async def _poll(self, poll_id):
        path = f"task-queues/{self.episode.name}/activity-tasks/poll"
        while True:
            try:
                body = {"request_id": poll_id, "wait": "500ms"}
                return (await self.episode.hasty_client.transport.post(path, body))["tasks"]
            except ApiError as error:
                if not is_transient(error):
                    raise
                self.mishaps += 1
                await self.episode.pause()


async def waiting_room(episode):
    """A backlog of standalone activities, with several priorities and two fairness keys."""
    name, counts, backlog = episode.name, episode.ledger.counts, list(BACKLOG)
    for task in OTHER_PRIORITIES:
        backlog.insert(episode.random.randint(0, len(backlog)), task)
    for number, (priority, key) in enumerate(backlog):
        options = {"priority": priority, "fairness_key": key, **ATTEMPTS}
        await episode.client.start_activity(
            "by-hand", number, id=f"{name}-{number}", task_queue=name, **options
        )
        await episode.pause()
    desk, polls, kills_before = _Desk(episode), 0, counts["nodes killed"]
    while len(desk.done) < len(backlog):
        await desk.serve(f"poll-{(polls := polls + 1)}")
    turns = [Turn(*backlog[number], number) for number in desk.taken]
    episode.report(checker.check_order(turns, desk.mishaps))
    # Each node keeps the turns by itself, in memory.
    restarts = counts["nodes killed"] - kills_before
    episode.report(checker.check_fairness(turns, NODES + restarts + desk.mishaps))
    counts["backlogs served with no mishap"] += not (desk.mishaps or restarts)


@workflow.defn
class Tenant:
    def __init__(self):
        self.is_over = False

    @workflow.update
    async def ask(self) -> str:
        return await workflow.execute_activity("name_build", **ATTEMPTS)

    @workflow.signal
    def finish(self) -> None:
        self.is_over = True

    @workflow.run
    async def run(self) -> None:
        await workflow.wait_condition(lambda: self.is_over)


def _worker(episode, build_id):
    @activity.defn
    async def name_build() -> str:
        return build_id

    return Worker(
        episode.client,
        task_queue=episode.name,
        workflows=[Tenant],
        activities=[name_build],
        build_id=build_id,
        # It shares its event loop with the checker.
        blocked_timeout=None,
    )


async def rollout(episode):
    """Runs begin before, during and after a ramp. All go on after it, each on its own build."""

    async def begin(workflow_id, allowed):
        handle = await client.start_workflow(
            Tenant.run, id=workflow_id, task_queue=name, task_timeout=programs.TASK_TIMEOUT
        )
        return handle, allowed, await handle.execute_update(Tenant.ask)

    async def end(handle, allowed, first_build):
        builds = [first_build, await handle.execute_update(Tenant.ask)]
        await handle.signal(Tenant.finish)
        events = handle.history(follow=True)
        builds += [it["build_id"] async for it in events if it["type"] == "WorkflowTaskStarted"]
        episode.report(checker.check_builds(builds, allowed))
        if len(allowed) > 1:
            episode.ledger.counts[f"runs that a ramp sent to {first_build}"] += 1

    client, name, runs = episode.client, episode.name, []
    async with AsyncExitStack() as stack:
        for build_id in ("v1", "v2"):
            await stack.enter_async_context(_worker(episode, build_id))
        for routing, allowed, count in STEPS:
            await client.task_queues.set_builds(name, **routing)
            ids = [f"{name}/{len(runs) + it}" for it in range(count)]
            runs += await together(*(begin(it, allowed) for it in ids))
            await episode.pause()
        await together(*(end(*run) for run in runs))
    builds = (await client.describe_task_queue(name)).raw["builds"]
    if any(build["open_runs"] for build in builds):
        episode.report([f"leaked: the builds still count open runs: {builds}"])
