"""Streams and notification channels, from inside workflows."""

import asyncio
from dataclasses import dataclass

import pytest

from tailrace import DataRecord, Lifecycle, Replayer, workflow
from tests.sdk.worker.helpers import events_of, failure_of, wait_for_event
from tests.support import eventually_async


async def filled(client, count, *, closed=True):
    stream = await client.create_stream("in")
    async with stream.writer() as writer:
        for number in range(count):
            await writer.write(f"body-{number}")
    if closed:
        await stream.close()
    return stream


@dataclass
class Word:
    text: str


@workflow.defn
class Speaker:
    @workflow.run
    async def run(self, words: list[str]):
        output = workflow.stream()
        for word in words:
            output.publish(Word(word), topic="words", metadata={"length": len(word)})
        output.close("said")


async def test_a_workflow_publishes_and_closes_within_its_task(start):
    handle = await start(Speaker, ["a"] * 1001)
    transcript = await handle.stream(body_type=Word).transcript()
    assert (transcript.bodies, transcript.close.result) == ([Word("a")] * 1001, "said")
    assert (transcript.records[0].topic, transcript.records[0].metadata) == ("words", {"length": 1})
    assert len(await events_of(handle, "WorkflowStreamRecordsAppended")) == 2


@workflow.defn
class Listener:
    @workflow.run
    async def run(self):
        async def listen(words):
            child = await workflow.start_child_workflow(Speaker.run, words)
            heard = child.stream().subscribe(Word)
            return [record.body.text async for record in heard if isinstance(record, DataRecord)]

        return await asyncio.gather(listen(["a", "b"]), listen(["c"]))


async def test_a_parent_reads_the_output_of_two_children(start, cache):
    handle = await start(Listener, using=[Speaker], cache=cache)
    assert await handle.result() == [["a", "b"], ["c"]]


@workflow.defn
class Consumer:
    def __init__(self):
        self.by_task = {}

    @workflow.run
    async def run(self):
        async for record in workflow.standalone_stream("in"):
            self.by_task.setdefault(workflow.info().history_length, []).append(record.kind)
        return self.data_per_task()

    @workflow.query
    def data_per_task(self):
        return [kinds.count("data") for kinds in self.by_task.values()]


async def test_a_backlog_comes_in_slices_that_replay_and_stay_out_of_the_history(client, start):
    await filled(client, 2500)
    handle = await start(Consumer)
    assert await handle.result() == [1000, 1000, 500]
    assert await handle.query(Consumer.data_per_task) == [1000, 1000, 500]
    history = await handle.fetch_history()
    assert "body-" not in str(history["events"])
    Replayer([Consumer]).replay(history)
    with pytest.raises(Exception, match="include_records"):
        Replayer([Consumer]).replay({"events": history["events"]})


async def test_a_replay_over_a_deleted_stream_fails_and_never_sees_its_namesake(client, worker):
    stream = await filled(client, 3, closed=False)
    handle = await client.start_workflow(Consumer.run, id="w", task_queue="q")
    async with worker(Consumer):
        await wait_for_event(handle, "WorkflowTaskCompleted", 2)
    await stream.delete(force=True)
    await filled(client, 3)
    async with worker(Consumer):
        failed = await wait_for_event(handle, "WorkflowTaskFailed")
    assert failed["failure"]["type"] == "stream_expired"
    assert (await handle.describe()).status == "running"


async def test_a_forced_delete_is_raised_in_the_subscriber(client, start):
    stream = await filled(client, 3, closed=False)
    handle = await start(Consumer)
    await wait_for_event(handle, "WorkflowTaskCompleted", 2)
    await stream.delete(force=True)
    assert (await failure_of(handle)).type == "stream_expired"


@workflow.defn
class Relay:
    @workflow.run
    async def run(self):
        taken = 0
        async for record in workflow.standalone_stream("in"):
            if record.kind == "data":
                workflow.stream().publish(record.body)
                if (taken := taken + 1) == 100:
                    workflow.continue_as_new()


@pytest.mark.parametrize("count", [1000, 250])
async def test_successors_take_the_rest_of_a_slice_once_each(client, start, count):
    await filled(client, count)
    handle = await start(Relay)
    assert (await handle.stream().transcript()).bodies == [f"body-{n}" for n in range(count)]
    assert await client.count_workflows() == count // 100 + 1


@workflow.defn
class Latecomer:
    is_ready = False

    @workflow.run
    async def run(self):
        await workflow.wait_condition(lambda: self.is_ready)
        return [record.offset async for record in workflow.standalone_stream("in")]

    @workflow.signal
    def begin(self):
        self.is_ready = True


async def test_records_of_a_clients_subscription_wait_for_the_code(client, start, cache):
    await filled(client, 3)
    handle = await start(Latecomer, cache=cache)
    await handle.subscribe(stream_id="in", from_offset=1)

    async def consumed():
        tasks = await events_of(handle, "WorkflowTaskCompleted")
        return any(task["consumed_stream_ranges"] for task in tasks)

    await eventually_async(consumed)
    await handle.signal(Latecomer.begin)
    assert await handle.result() == [1, 2, 3]


@workflow.defn
class Pager:
    @workflow.run
    async def run(self):
        stream = workflow.standalone_stream("in")
        first = await stream.read(max_records=2)
        silence = await stream.wait(topic="alarm", timeout="10ms")
        wake = await stream.wait(topic="alarm")
        alarms = await stream.read(from_offset=wake.next_offset, topic="alarm")
        bodies = [record.body for record in first.records + alarms.records]
        return [bodies, first.next_offset, silence.timed_out, wake.timed_out]


async def test_pages_and_wakes(client, start, cache):
    stream = await filled(client, 5, closed=False)
    handle = await start(Pager, cache=cache)
    await wait_for_event(handle, "WorkflowStreamReadStarted", 3)
    await stream.append("fire", topic="alarm")
    assert await handle.result() == [["body-0", "body-1", "fire"], 2, True, False]


@workflow.defn
class Refused:
    @workflow.run
    async def run(self, then):
        output = workflow.stream()
        output.create(Lifecycle(max_items=1, on_full="refuse"))
        output.publish(1)
        await asyncio.sleep(0.001)
        output.publish(2)
        if then != "return at once":
            await asyncio.sleep(0.001)
        if then == "use it":
            reasons = []
            absent = workflow.standalone_stream("absent")
            for use in (output.read, absent.read, lambda: anext(absent.subscribe())):
                try:
                    await use()
                except workflow.StreamCommandError as error:
                    reasons.append(error.reason)
            return reasons
        return None


async def test_a_refused_command_is_raised_at_the_next_use(start, cache):
    handle = await start(Refused, "use it", cache=cache)
    assert await handle.result() == ["stream_too_large", "stream_not_found", "stream_not_found"]


@pytest.mark.parametrize("then", ["return at once", "return later"])
async def test_a_refusal_that_was_never_seen_fails_the_run(start, then):
    handle = await start(Refused, then)
    assert (await failure_of(handle)).type == "stream_too_large"
    Replayer([Refused]).replay(await handle.fetch_history())


@workflow.defn
class Watcher:
    bugs_left = 0

    @workflow.run
    async def run(self):
        linked = await workflow.linked_channel("c").wait()
        if Watcher.bugs_left:
            Watcher.bugs_left -= 1
            raise RuntimeError("a bug")
        seen = [linked.counter, linked.linked_to.workflow_id]
        channel = workflow.channel("c")
        async for notification in channel:
            seen.append([notification.counter, notification.position])
            if notification.counter == 8:
                break
        channel.unsubscribe()
        return seen


async def test_a_notification_survives_the_failure_of_the_task_that_carried_it(
    client, start, cache
):
    Watcher.bugs_left = 1
    await client.channel("c").notify(7, position="p")
    handle = await start(Watcher, cache=cache)
    await wait_for_event(handle, "WorkflowTaskCompleted")
    await handle.channel("c").notify(1)
    await wait_for_event(handle, "WorkflowTaskCompleted", 3)
    await client.channel("c").notify(8)
    assert await handle.result() == [1, "w", [7, "p"], [8, None]]
    scheduled = await events_of(handle, "WorkflowTaskScheduled")
    assert [each["notifications"] for each in scheduled if each["attempt"] == 2] == [[]]


@workflow.defn
class ByNameOrId:
    @workflow.run
    async def run(self, bodies: list[str]) -> list[str]:
        if len(bodies) < 2:
            record = await anext(workflow.subscribe("in", str))
            workflow.continue_as_new([*bodies, record.body])
        return bodies


@pytest.mark.parametrize("is_standalone", [True, False], ids=["standalone", "owned"])
async def test_a_subscription_finds_its_stream_by_name_or_id(
    api, client, start, cache, is_standalone
):
    if is_standalone:
        await client.create_stream("in")
    handle = await start(ByNameOrId, [], cache=cache)
    await wait_for_event(handle, "WorkflowStreamSubscribed")
    path = "streams/in" if is_standalone else "workflows/w/streams/in"
    api.post(f"{path}/records", records=[{"body": "a"}, {"body": "b"}])
    assert await handle.result() == ["a", "b"]
