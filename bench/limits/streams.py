"""The limits of streams."""

from collections.abc import Iterable
from functools import partial

from bench.limits.caller import COMPLETE, CONTINUE, Json, chunks, command, for_each, names
from bench.limits.rig import Case, Trial
from bench.measure import expect

RECORD = {"body": 1, "topic": "a"}
MAX_OPEN_STREAMS = 1000
MAX_RECORDS_PER_APPEND = 1000


async def _create(trial: Trial, count: int, records: int = 10) -> None:
    await for_each(names(count), lambda name: trial.post(f"streams/{name}"))
    await _append_to_each(trial, count, [RECORD] * records)


async def _append_to_each(trial: Trial, count: int, records: list[Json]) -> None:
    await trial.append_all([{"source": f"streams/{it}", "records": records} for it in names(count)])


def _to_each(kind: str, count: int, **fields: object) -> list[Json]:
    return [command(kind, stream_id=name, **fields) for name in names(count)]


def _publish(stream_names: Iterable[str]) -> list[Json]:
    return [command("AppendStreamRecords", stream_name=it, records=[RECORD]) for it in stream_names]


async def reads(trial: Trial, count: int) -> None:
    await _create(trial, count)
    task = await trial.first_task()
    async with trial.measure("Read streams in one task"):
        await trial.complete(task, _to_each("ReadStream", count, from_offset=2, max_records=5))
    async with trial.measure("Replay the pages"):
        found = await trial.count_events("WorkflowStreamReadCompleted", "&include_records=true")
        expect("pages", found, count)
    task = await trial.task()
    async with trial.measure("Read streams by topic in one task"):
        await trial.complete(task, _to_each("ReadStream", count, from_offset=1, topic=["a"]))
    await trial.complete(task := await trial.task())
    await trial.measure_one("Signal a run that has read many streams", trial.signal_and_task)
    async with trial.measure("Reset a run that has read streams"):
        await trial.reset_to(task)
    task = await trial.task()
    async with trial.measure("Continue as new with a cursor on each"):
        cursors = [{"stream_id": name, "from_offset": 10} for name in names(count)]
        await trial.complete(task, [CONTINUE | {"cursors": cursors}])
    async with trial.measure("Terminate a run that has read streams"):
        await trial.post("workflows/w/terminate")


async def read_commands(trial: Trial, count: int) -> None:
    await trial.post("streams/s")
    for some in chunks([RECORD] * count, MAX_RECORDS_PER_APPEND):
        await trial.post("streams/s/records", records=some)
    read = command("ReadStream", stream_id="s", max_records=10)
    task = await trial.first_task()
    async with trial.measure("Read one stream at many offsets"):
        await trial.complete(task, [read | {"from_offset": it} for it in range(count)])
    task = await trial.task()
    async with trial.measure("Read one stream at many offsets, by prefix"):
        read["topic_prefix"] = ["a"]
        await trial.complete(task, [read | {"from_offset": it} for it in range(count)])
    await trial.expect_events("WorkflowStreamReadCompleted", 2 * count)


async def subscriptions(trial: Trial, count: int) -> None:
    await _create(trial, count)
    task = await trial.first_task()
    async with trial.measure("Subscribe, and deliver a slice of each"):
        await trial.complete(task, _to_each("SubscribeStream", count, last_n=5))
        task = await trial.task()
    expect("slices", len(task["stream_slices"]), count)
    await trial.complete(task)
    async with trial.measure("Signal a run with subscriptions"):
        await trial.signal_and_task()
    async with trial.measure("Append to each subscribed stream, and deliver"):
        await _append_to_each(trial, count, [RECORD])
        task = await trial.task()
    async with trial.measure("Continue as new with subscriptions"):
        await trial.complete(task, [CONTINUE])
    await trial.complete(await trial.task(), [CONTINUE | {"cursors": []}])
    task = await trial.task()
    async with trial.measure("Park reads"):
        await trial.complete(task, _to_each("ReadStream", count, wake_only=True, topic=["b"]))
    async with trial.measure("Append to each, and wake no parked read"):
        await _append_to_each(trial, count, [RECORD])
    async with trial.measure("Append to each, and wake the parked reads"):
        await _append_to_each(trial, count, [RECORD | {"topic": "b"}])
        await trial.task()
    await trial.expect_events("WorkflowStreamReadCompleted", count)


async def owned(trial: Trial, count: int) -> None:
    task = await trial.first_task(retry_policy={"initial_interval": "1ms"})
    async with trial.measure("Create owned streams"):
        create = command("CreateStream", lifecycle={"max_items": 15})
        await trial.complete(task, [create | {"stream_name": name} for name in names(count)])
    for title in ("Append ten times to each in one task", "The same, dropping the oldest records"):
        task = await trial.woken_task()
        async with trial.measure(title):
            await trial.complete(task, _publish(names(count) * 10))
    append = partial(trial.post, "workflows/w/streams/n0/records", records=[RECORD])
    await trial.measure_one("Append to one of many owned streams", append)
    async with trial.measure("List owned streams"):
        await trial.get("workflows/w/streams?page_size=1000")
    task = await trial.woken_task()
    async with trial.measure("Retry a run, withdrawing from each stream"):
        await trial.complete(task, [command("FailWorkflowExecution", failure={"message": "no"})])
    await trial.complete(point := await trial.task(), _publish(names(count)))
    async with trial.measure("Close owned streams with their run"):
        await trial.post("workflows/w/terminate")
    async with trial.measure("Reset, reopening and withdrawing"):
        await trial.reset_to(point)
    async with trial.measure("Delete a run with its streams"):
        await trial.call("DELETE", "workflows/w")


async def reopened(trial: Trial, count: int) -> None:
    task = point = await trial.first_task()
    async with trial.measure("Create, append to and close streams by commands"):
        for some in chunks(names(count), min(count // 10 + 1, MAX_OPEN_STREAMS)):
            closes = [command("CloseStream", stream_name=name) for name in some]
            await trial.complete(task, [*_publish(some), *closes])
            task = await trial.woken_task()
    async with trial.measure("Reset, reopening closed streams"):
        await trial.reset_to(point)
    task = await trial.task()
    async with trial.measure("Close the reopened streams with their run"):
        await trial.complete(task, [COMPLETE])
    async with trial.measure("Delete a run with closed streams"):
        await trial.call("DELETE", "workflows/w")


async def records_of_task(trial: Trial, count: int) -> None:
    task = await trial.first_task()
    batches = chunks([{"body": 1}] * count, MAX_RECORDS_PER_APPEND)
    async with trial.measure("Append records in one task"):
        await trial.complete(task, [command("AppendStreamRecords", records=it) for it in batches])
    await trial.post("workflows/w/terminate")
    async with trial.measure("Find the start of the last n"):
        await trial.get(f"workflows/w/streams/output/records?last_n={count}&max_records=1")
    await trial.post("streams/s", lifecycle={"max_items": count // 2})
    async with trial.measure("Append records in one call, filling the stream"):
        await trial.append_all([{"source": "streams/s", "records": it} for it in batches])


async def records(trial: Trial, count: int) -> None:
    await trial.post("streams/s", lifecycle={"max_items": count})
    for title in ("Append records", "Append records to a full stream"):
        async with trial.measure(title):
            await trial.post("streams/s/records", records=[RECORD] * count)
    async with trial.measure("Read a page"):
        expect("records", len((await trial.get("streams/s/records"))["records"]), count)
    task = await trial.first_task()
    async with trial.measure("Deliver a slice"):
        await trial.complete(task, [command("SubscribeStream", stream_id="s")])
        await trial.complete(await trial.task(), [COMPLETE])
    async with trial.measure("Truncate"):
        await trial.post("streams/s/truncate", new_base_offset=2 * count - 1)


async def appends(trial: Trial, count: int) -> None:
    await _create(trial, count, records=1)
    async with trial.measure("Append to many streams in one call"):
        await _append_to_each(trial, count, [RECORD] * 10)
    await trial.post("streams/full", lifecycle={"max_items": 5000})
    full = {"source": "streams/full", "records": [RECORD] * MAX_RECORDS_PER_APPEND}
    await trial.append_all([full] * 5)
    async with trial.measure("Append to one full stream in one call"):
        await trial.append_all([full | {"records": [RECORD] * 20}] * count)
    await trial.complete(await trial.first_task())
    async with trial.measure("Append to many owned streams in one call"):
        sources = [f"workflows/w/streams/{name}" for name in names(count)]
        await trial.append_all([{"source": it, "records": [RECORD]} for it in sources])


async def producers(trial: Trial, count: int) -> None:
    limit = {"settings": {"stream.maxProducersPerStream": count}}
    async with trial.session.patch(trial.url, json=limit) as response:
        response.raise_for_status()
    await trial.post("streams/s")
    append: Json = {"records": [RECORD]}
    async with trial.measure("Append from each producer, in three attempts"):
        for attempt in range(3):
            each = append | {"source": "streams/s", "attempt": attempt}
            await trial.append_all([each | {"producer_id": name} for name in names(count)])
    send = partial(trial.call, "POST", "streams/s/records")
    known, new = append | {"producer_id": "n0", "attempt": 2}, append | {"producer_id": "new"}
    await trial.measure_one("Append among many producers", partial(send, known))
    await trial.measure_one("Refuse one more producer", partial(send, new, 429))
    async with trial.measure("Describe a stream's producers"):
        await trial.get("streams/s")
    async with trial.measure("Delete a stream with producers"):
        await trial.call("DELETE", "streams/s")


async def consumers(trial: Trial, count: int) -> None:
    await trial.post("streams/s", lifecycle={"max_items": 100})
    append = partial(trial.post, "streams/s/records", records=[RECORD])
    await append(records=[RECORD] * 100)
    async with trial.measure("Start runs that subscribe to one stream"):
        await trial.start_many(count, [command("SubscribeStream", stream_id="s", start="tail")])
    async with trial.measure("Append, and wake each subscriber"):
        await append()
    await trial.measure_one("Append to a full stream with many floors", append)
    truncate = partial(trial.call, "POST", "streams/s/truncate", {"new_base_offset": 101}, 409)
    await trial.measure_one("Refuse to truncate past the floors", truncate)
    async with trial.measure("Deliver to each subscriber"):
        await trial.complete_all("workflow", await trial.take("workflow", count, "many"))
    async with trial.measure("Describe a stream's consumers"):
        await trial.get("streams/s")
    async with trial.measure("Delete a stream under its consumers"):
        await trial.call("DELETE", "streams/s?force=true")


async def sources(trial: Trial, count: int) -> None:
    await _create(trial, count, records=20)
    await for_each(names(count), lambda name: trial.post(f"streams/{name}/close"))
    paths = [f"streams/{name}" for name in names(count)]
    async with trial.measure("Follow the feed to its end"):
        query = [("source", path) for path in paths]
        async with trial.session.get(f"{trial.url}/feed/sse", params=query) as response:
            expect("closes", (await response.read()).count(b'"kind":"close"'), count)
    async with trial.measure("Make a read token"):
        await trial.post("read-tokens", sources=paths)
    await trial.post("streams/s")
    topics = [{"body": 1, "topic": f"{name}."} for name in names(count) * 10]
    await trial.post("streams/s/records", records=topics)
    for field in ("topic", "topic_prefix"):
        async with trial.measure(f"Read by {field}"):
            wanted = "&".join(f"{field}={name}." for name in names(count))
            page = await trial.get(f"streams/s/records?{wanted}")
        expect("records", len(page["records"]), len(topics))


CASES = [
    Case("reads", 1000, "streams", reads),
    Case("read-commands", 10_000, "commands", read_commands),
    Case("subscriptions", 100, "subscriptions", subscriptions, repeats=2),
    Case("owned", MAX_OPEN_STREAMS, "streams", owned),
    Case("reopened", 10_000, "streams", reopened),
    Case("task-records", 200_000, "records", records_of_task),
    Case("records", MAX_RECORDS_PER_APPEND, "records", records, repeats=5),
    Case("appends", 200, "appends", appends, repeats=3),
    Case("producers", 1000, "producers", producers),
    Case("consumers", 1000, "consumers", consumers),
    Case("sources", 100, "streams or topics", sources, repeats=3),
]
