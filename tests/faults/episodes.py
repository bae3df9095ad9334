"""The clients. An episode works on streams and workflows of its own, writes down what it is told,
and hands that to the checker. It returns only if all that it began has ended.

Release 0.1's SDK runs this file and `programs.py` too, so they use nothing that is newer.
"""

import asyncio
import hashlib
import math
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial, reduce
from random import Random

from pydantic_core import to_json

from tailrace import ApiError, Client
from tailrace.transport import is_passing
from tests.faults import checker, programs
from tests.faults.checker import Append, Letter

TASK_QUEUE = "faults"
START = {"task_queue": TASK_QUEUE, "task_timeout": programs.TASK_TIMEOUT}
APPENDS_PER_PRODUCER = 20
SMALL_APPEND_SIZES = range(1, 101)
BULK_APPEND_SIZES = range(800, 1001)
MAX_PAUSE_SECONDS = 0.1
LETTERS_PER_SENDER = 12
NOTIFICATIONS = 13
READS_AT_ONCE = 3


@dataclass
class Ledger:
    counts: Counter = field(default_factory=Counter)
    breaches: list = field(default_factory=list)
    digests: dict = field(default_factory=dict)
    """Of each log and history that was seen, by the function that reads it again."""
    bulk_allowance: float = math.inf
    """The bulk producers wait while they have had this many records acknowledged."""

    async def read_all_again(self):
        async def take_turns():
            for read, (name, seen) in left:
                if _digest(await read()) != seen:
                    self.breaches.append(f"changed: it is not what its readers saw ({name})")

        left = iter(self.digests.items())
        await together(*(take_turns() for _ in range(READS_AT_ONCE)))


@dataclass
class Episode:
    name: str
    client: Client
    hasty_client: Client
    """It never retries, and so leaves appends whose fate it does not know."""
    random: Random
    ledger: Ledger

    def report(self, breaches):
        self.ledger.breaches += [f"{breach} ({self.name})" for breach in breaches]

    def remember(self, read, seen):
        self.ledger.digests[read] = self.name, _digest(seen)

    async def pause(self):
        await asyncio.sleep(self.random.uniform(0, MAX_PAUSE_SECONDS))

    async def watch(self, stream, status, result=None):
        """The log, as two SSE readers and one that long-polls saw it while it was written."""
        pages = _page_through(self.client, stream)
        logs = await together(_follow(stream), _follow(stream), pages)
        self.report(checker.check_readers(logs, status, result))
        self.remember(partial(_follow, stream), logs[0])
        self.ledger.counts["withdrawals"] += sum(it["kind"] == "superseded" for it in logs[0])
        return logs[0]

    async def produce(self, producer, is_bulk):
        appends, counts = [], self.ledger.counts
        for sequence in range(APPENDS_PER_PRODUCER):
            while is_bulk and counts["acknowledged records in bulk"] >= self.ledger.bulk_allowance:
                await self.pause()
            size = self.random.choice(BULK_APPEND_SIZES if is_bulk else SMALL_APPEND_SIZES)
            appends.append(append := Append([[producer, sequence, it] for it in range(size)]))
            # Now and then it repeats an append that was answered, as if the answer had been lost.
            for _ in range(2 if self.random.random() < 0.2 else 1):
                client = self.hasty_client if self.random.random() < 0.2 else self.client
                await self._send(client, append, producer, sequence)
            if append.answers:
                counts["acknowledged records"] += size
                counts["acknowledged records in bulk"] += size if is_bulk else 0
            else:
                counts["appends left in doubt"] += 1
            await self.pause()
        return appends

    async def _send(self, client, append, producer, sequence):
        try:
            answer = await client.stream(self.name).append(
                *append.bodies, producer_id=producer, sequence=sequence
            )
        except ApiError as error:
            if client is not self.hasty_client or not is_passing(error):
                raise
        else:
            append.answers.append(answer.first_offset)

    async def fill(self, producers, is_bulk=False):
        """Several producers race on the episode's stream, which is then closed."""

        async def write():
            sent = await together(*(self.produce(f"p{it}", is_bulk) for it in range(producers)))
            await stream.close("full")
            return [append for appends in sent for append in appends]

        stream = self.client.stream(self.name)
        appends, log = await together(write(), self.watch(stream, "completed", "full"))
        self.report(checker.check_appends(appends, log))
        return log


async def lone_producer(episode):
    """One producer, and a workflow that waits for its close."""
    client, name = episode.client, episode.name
    await client.create_stream(name)
    sentry = await client.start_workflow(programs.Sentry.run, name, id=name, **START)
    await episode.fill(producers=1)
    episode.report(checker.check_result(await sentry.result(), True))


async def shared_stream(episode):
    """Four producers, and a workflow that consumes them through continue-as-new."""
    client, name = episode.client, episode.name
    await client.create_stream(name)
    tally = await client.start_workflow(programs.Tally.run, programs.Count(name), id=name, **START)
    bodies = checker.standing(await episode.fill(producers=4))
    expected = [len(bodies), reduce(programs.fold, bodies, 0)]
    episode.report(checker.check_result(await tally.result(), expected))


async def bulk(episode):
    """Large appends. A stream holds at most 40,000 records, and only its digest is kept."""
    await episode.client.create_stream(episode.name)
    await episode.fill(producers=2, is_bulk=True)


async def play(episode):
    """Timers, children, continue-as-new, and activities that stream through their retries."""
    client, name = episode.client, episode.name
    act = programs.Act(0, last=episode.random.randint(0, 2), fails=episode.random.random() < 0.3)
    handle = await client.start_workflow(programs.Play.run, act, id=name, **START)
    first_run = client.get_workflow_handle(name, run_id=handle.result_run_id)
    ending = ("failed", None) if act.fails else ("completed", act.last)
    log, events = await together(episode.watch(handle.stream(), *ending), history_of(first_run))
    episode.report(checker.check_output(log, programs.script(name, act.last)))
    episode.report(checker.check_history(events))
    episode.remember(partial(history_of, first_run), events)


async def mailbox(episode):
    """Signals and updates, at a workflow that keeps continuing as new."""

    async def send(sender):
        for number in range(LETTERS_PER_SENDER):
            if episode.random.random() < 0.3:
                position = await handle.execute_update("register", [sender, number])
                letters.append(Letter(sender, number, position))
            else:
                await handle.signal("post", [sender, number])
                letters.append(Letter(sender, number))
            await episode.pause()

    letters = []
    handle = await episode.client.start_workflow("Mailbox", {}, id=episode.name, **START)
    await together(send("a"), send("b"))
    await handle.signal("finish")
    episode.ledger.counts["acknowledged signals and updates"] += len(letters)
    episode.report(checker.check_letters(letters, await handle.result()))


async def beacon(episode):
    """Notifications may be merged, but every listener must get the last, or it is stuck."""
    client, name = episode.client, episode.name
    lookouts = []
    for counter in range(1, NOTIFICATIONS + 1):
        await client.channel(name).notify(counter)
        if counter % 4 == 0:
            options = {"id": f"{name}#{counter}", **START}
            lookouts += [await client.start_workflow("Lookout", NOTIFICATIONS, **options)]
        await episode.pause()
    for lookout in lookouts:
        episode.report(checker.check_result(max(await lookout.result()), NOTIFICATIONS))


async def takeover(episode):
    """An activity's first attempt goes on writing after its second has begun."""
    name, post = episode.name, episode.client.transport.post
    handle = await episode.client.start_activity(
        "by-hand", id=name, task_queue=name, **programs.ATTEMPTS | {"heartbeat_timeout": "1h"}
    )
    refusals = []

    async def take(poll_id):
        body, tasks = {"request_id": poll_id, "wait": "20s"}, []
        while not tasks:
            tasks = (await post(f"task-queues/{name}/activity-tasks/poll", body))["tasks"]
        return {"task_token": tasks[0]["task_token"]}

    async def write(attempt, sequence, body):
        await episode.pause()
        fields = {"sequence": sequence, "records": [{"body": body}]}
        await post(f"{handle.stream().path}/records", attempt | fields)

    async def write_late(attempt, sequence):
        refusals.append(None)
        try:
            await write(attempt, sequence, "stale")
        except ApiError as error:
            refusals[-1] = error.reason

    async def work():
        first = await take("first")
        await write(first, 1, "draft")
        await post("activity-tasks/fail", first | {"failure": {"message": "given up"}})
        second = await take("second")
        await write_late(first, 2)
        await write(second, 1, "final")
        await write_late(first, 3)
        with suppress(ApiError):
            await post("activity-tasks/complete", first | {"result": "stale"})
        await post("activity-tasks/complete", second | {"result": "final"})

    _, log = await together(work(), episode.watch(handle.stream(), "completed", "final"))
    episode.report(checker.check_fence(refusals))
    episode.report(checker.check_output(log, ["final"]))


async def together(*steps):
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(step) for step in steps]
    return [task.result() for task in tasks]


async def _follow(stream):
    return [record async for batch in stream.read_json() for record in batch]


async def _page_through(client, stream):
    log, page = [], {"done": False, "next_offset": 0}
    while not page["done"]:
        query = {"from_offset": page["next_offset"], "wait": "20s"}
        page = await client.transport.get(f"{stream.path}/records", query)
        log += page["records"]
    return log


async def history_of(handle):
    return [event async for event in handle.history(follow=True)]


def _digest(value):
    return hashlib.sha256(to_json(value)).digest()
