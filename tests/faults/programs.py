"""What the workers run. Every output follows from the input, however often an attempt is cut."""

import asyncio
import zlib
from dataclasses import dataclass, field, replace

from tailrace import ApplicationError, RetryPolicy, activity, workflow

# Short, so that what a killed worker held comes back soon.
TASK_TIMEOUT = "3s"
RETRIES = RetryPolicy(initial_interval="20ms", maximum_interval="200ms")
ATTEMPTS = {"start_to_close_timeout": "1m", "heartbeat_timeout": "2s", "retry_policy": RETRIES}
WORDS = 12
WORD_SECONDS = 0.01
RECORDS_PER_RUN = 701
LETTERS_PER_RUN = 7


def words(label):
    return [f"{label}.{number}" for number in range(WORDS)]


def fold(checksum, body):
    return zlib.crc32(repr(body).encode(), checksum)


async def _say(out, word):
    await out.write(word)
    await asyncio.sleep(WORD_SECONDS)
    if activity.info().attempt == 1 and word.endswith(f".{WORDS // 2}"):
        raise ApplicationError("the first attempt always fails half way")


@activity.defn
async def speak(label: str) -> str:
    async with activity.stream("output") as out:
        for word in words(label):
            await _say(out, word)
    return label


@activity.defn
async def resume(label: str) -> str:
    first, offset = activity.info().heartbeat_details or (0, None)
    async with activity.stream("output", keep_until_offset=offset) as out:
        for number, word in list(enumerate(words(label)))[first:]:
            await _say(out, word)
            if number % 4 == 3:
                activity.heartbeat([number + 1, await out.flush()])
    return label


@workflow.defn
class Child:
    @workflow.run
    async def run(self, label: str) -> str:
        await workflow.sleep("50ms")
        await workflow.get_external_workflow_handle(label.partition("#")[0]).signal("hear", label)
        return await workflow.execute_activity(speak, label, **ATTEMPTS)


@dataclass
class Act:
    number: int
    last: int
    fails: bool


@workflow.defn
class Play:
    """Each run is one act, which uses every kind of work once."""

    def __init__(self):
        self.heard = []

    @workflow.signal
    def hear(self, label: str) -> None:
        self.heard.append(label)

    @workflow.run
    async def run(self, act: Act) -> int:
        output, number = workflow.stream("output"), act.number
        output.publish(f"act {number}")
        label = f"{workflow.info().workflow_id}#{number}"
        child = await workflow.start_child_workflow(
            Child.run, label, id=label, task_timeout=TASK_TIMEOUT
        )
        await workflow.execute_activity(speak, f"spoken {number}", **ATTEMPTS)
        await workflow.sleep("100ms")
        await workflow.execute_activity(resume, f"resumed {number}", **ATTEMPTS)
        await workflow.execute_local_activity(
            speak, f"local {number}", start_to_close_timeout="1m", retry_policy=RETRIES
        )
        output.publish([await child, *self.heard])
        if number < act.last:
            workflow.continue_as_new(replace(act, number=number + 1))
        if act.fails:
            raise ApplicationError("the play was meant to fail")
        return number


def script(workflow_id, last):
    """What a reader of a `Play` must be left with."""
    lines = []
    for number in range(last + 1):
        lines.append(f"act {number}")
        for kind in ("spoken", "resumed", "local"):
            lines += words(f"{kind} {number}")
        lines.append([f"{workflow_id}#{number}"] * 2)
    return lines


@dataclass
class Count:
    stream_id: str
    records: int = 0
    checksum: int = 0


@workflow.defn
class Tally:
    """It continues as new in the middle of a slice."""

    @workflow.run
    async def run(self, count: Count) -> list[int]:
        async for record in workflow.standalone_stream(count.stream_id):
            if record.kind == "data":
                count.records += 1
                count.checksum = fold(count.checksum, record.body)
                if count.records % RECORDS_PER_RUN == 0:
                    workflow.continue_as_new(count)
        return [count.records, count.checksum]


@workflow.defn
class Sentry:
    """It is parked until the stream closes."""

    @workflow.run
    async def run(self, stream_id: str) -> bool:
        return (await workflow.standalone_stream(stream_id).wait(topic="never written")).done


@workflow.defn
class Lookout:
    @workflow.run
    async def run(self, last: int) -> list[int]:
        channel = workflow.channel(workflow.info().workflow_id.partition("#")[0])
        counters = []
        while last not in counters:
            counters.append((await channel.wait()).counter)
        return counters


@dataclass
class Letters:
    handled: list = field(default_factory=list)
    is_complete: bool = False


@workflow.defn
class Mailbox:
    def __init__(self, letters: Letters):
        self.letters = letters

    @workflow.signal
    def post(self, letter: list) -> None:
        self.letters.handled.append(letter)

    @workflow.update
    def register(self, letter: list) -> int:
        self.letters.handled.append(letter)
        return len(self.letters.handled) - 1

    @workflow.signal
    def finish(self) -> None:
        self.letters.is_complete = True

    @workflow.run
    async def run(self, letters: Letters) -> list:
        letters = self.letters
        limit = len(letters.handled) + LETTERS_PER_RUN
        await workflow.wait_condition(lambda: letters.is_complete or len(letters.handled) >= limit)
        if not letters.is_complete:
            workflow.continue_as_new(letters)
        return letters.handled
