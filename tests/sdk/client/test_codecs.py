import asyncio
import json
import os
from base64 import b64encode

import pytest

import tailrace
from tailrace import (
    ApplicationError,
    Client,
    CodecError,
    Replayer,
    RetryPolicy,
    Worker,
    WorkflowStart,
    activity,
    workflow,
)
from tailrace.codecs import AesGcmCodec, OffloadingCodec, PayloadCodec
from tailrace.codecs.chain import CodecChain
from tests.support import eventually

SECRET = "swordfish"
KEYS = {"old": os.urandom(32), "new": os.urandom(32)}
ON_Q = {"id": "w", "task_queue": "q"}
SOON = {"start_to_close_timeout": 60, "retry_policy": RetryPolicy(initial_interval="1ms")}


class Salted(PayloadCodec):
    """Its output differs each time, and it has no digests."""

    async def encode(self, payload):
        return [os.urandom(4).hex(), json.dumps(payload)[::-1]]

    async def decode(self, encoded):
        return json.loads(encoded[1][::-1])


def sealed(current="old", keys=KEYS):
    return AesGcmCodec(keys, current)


@pytest.fixture
def connect(api):
    return lambda *codecs: Client(api.server_url, namespace=api.namespace, codecs=codecs)


@activity.defn
async def stumble(word: str, other: str) -> str:
    async with activity.stream() as output:
        await output.write(word, metadata={"note": word})
    if activity.info().attempt == 1:
        activity.heartbeat(word)
        raise ApplicationError(word, {"why": word}) from KeyError(word)
    return f"{activity.info().heartbeat_details} {other}"


@activity.defn
async def echo(value: str) -> str:
    return value


@activity.defn
async def beat_and_hang(word: str) -> None:
    activity.heartbeat(word)
    await asyncio.Event().wait()


@workflow.defn
class Child:
    @workflow.run
    async def run(self, word: str, has_continued: bool = False) -> None:
        if not has_continued:
            workflow.continue_as_new(word, True)
        raise ApplicationError(word, word, type="Refused")


@workflow.defn
class Everything:
    def __init__(self) -> None:
        self.heard = []

    @workflow.run
    async def run(self, word: str) -> list[str]:
        workflow.upsert_memo({"later": word})
        workflow.stream().publish(word)
        heard = [
            workflow.memo_value("first"),
            await workflow.execute_activity(stumble, word, word, **SOON),
            await workflow.execute_local_activity(echo, word, start_to_close_timeout=60),
            workflow.side_effect(lambda: word),
        ]
        try:
            await workflow.execute_child_workflow(Child.run, word, id="child", memo={"m": word})
        except tailrace.ChildWorkflowError as error:
            heard += [error.cause.message, error.cause.details]
        heard.append((await workflow.standalone_stream("inbox").read()).records[0].body)
        await workflow.wait_condition(lambda: len(self.heard) == 3)
        return heard + self.heard

    @workflow.signal
    def tell(self, word: str) -> None:
        self.heard.append(word)

    @workflow.update
    def swap(self, word: str) -> str:
        self.heard.append(word)
        return word

    @workflow.query
    def repeat(self, word: str) -> str:
        return word


def dump(database):
    """Every row of every table, with its bytes as text."""
    tables = database.sql("SELECT tablename FROM pg_tables WHERE schemaname = 'tailrace'")
    rows = [row for it in tables for row in database.sql(f"TABLE tailrace.{it['tablename']}")]
    return repr([list(row.values()) for row in rows])


@pytest.mark.parametrize("cache", [1000, 0], ids=["cached", "replayed"])
async def test_no_plaintext_reaches_the_database(connect, server, api, cache):
    word, visible = f"{SECRET}-{cache}", f"in-the-clear-{cache}"
    definitions = {"workflows": [Everything, Child], "activities": [stumble, echo, beat_and_hang]}
    async with (
        connect(sealed()) as client,
        Worker(client, task_queue="q", max_cached_workflows=cache, **definitions),
    ):
        inbox = await client.create_stream("inbox")
        await asyncio.gather(inbox.append(word), inbox.append(word))
        start = WorkflowStart(
            Everything.run, word, **ON_Q, memo={"first": word}, search_attributes={"A": visible}
        )
        assert await client.execute_update_with_start(Everything.swap, word, start=start) == word
        handle = start.handle
        await client.start_workflow(
            Everything.run, word, **ON_Q, start_signal=Everything.tell, start_signal_arg=word
        )
        assert await handle.query(Everything.repeat, word) == word
        await client.channel("news").notify(metadata={"about": word})
        hanging = await client.start_activity(beat_and_hang, word, **ON_Q, **SOON)
        while (await hanging.describe()).heartbeat_details != word:
            await asyncio.sleep(0.01)
        assert word not in dump(server.database)

        await handle.signal(Everything.tell, word)
        assert await handle.result() == [word, f"{word} {word}", *[word] * 8]
        transcript = await handle.stream().transcript()
        assert transcript.bodies == [word, word]
        assert (transcript.records[1].metadata, transcript.close.result[0]) == (
            {"note": word},
            word,
        )
        assert (await handle.describe()).memo == {"first": word, "later": word}
        assert (await client.channel("news").poll()).notifications[0].metadata == {"about": word}
        assert (await inbox.close(failure=ValueError(word))).failure.message == word
        await hanging.terminate()
        Replayer([Everything]).replay(await handle.fetch_history())

    stored = dump(server.database)
    assert visible in stored
    assert word not in stored
    assert word not in server.log()

    raw = api.get("workflows/w/history", include_records=True)
    Replayer([Everything], codecs=[sealed()]).replay(raw)
    with pytest.raises(CodecError, match="needs the codec 'aes-gcm'"):
        Replayer([Everything]).replay(raw)


@pytest.mark.parametrize(("first", "second"), [(sealed(), sealed("new")), (Salted(), Salted())])
async def test_a_repeat_is_recognised_though_its_ciphertext_differs(connect, first, second):
    for codec in (first, second):
        async with connect(codec) as client:
            handle = await client.start_workflow("T", SECRET, **ON_Q, request_id="r")
            await handle.signal("s", SECRET, request_id="r")
            await handle.start_update("u", SECRET, update_id="r")
            stream = await client.create_stream("s")
            appended = await stream.append(SECRET, producer_id="p", sequence=1)
            assert appended.deduplicated == (codec is second)
            events = (await handle.fetch_history())["events"]
            assert [event["input"] for event in events if "input" in event] == [SECRET] * 3


async def test_an_id_that_is_used_for_another_payload_is_still_refused(connect):
    async with connect(sealed()) as client:
        stream = await client.create_stream("s")
        for call in (
            lambda value: client.start_workflow("T", value, **ON_Q, request_id="r"),
            lambda value: stream.append(value, producer_id="p", sequence=1),
        ):
            await call("one")
            with pytest.raises(tailrace.ApiError, check=lambda it: it.status in (400, 409)):
                await call("another")


@workflow.defn
class Relay:
    @workflow.run
    async def run(self, text: str) -> str:
        return await workflow.execute_activity(echo, text, **SOON)


def relay_worker(client):
    return Worker(client, task_queue="q", workflows=[Relay], activities=[echo])


async def test_fifty_megabytes_pass_through_a_store(connect, api, tmp_path):
    text = SECRET + "x" * 50_000_000
    async with connect(OffloadingCodec(tmp_path)) as client, relay_worker(client):
        assert await client.execute_workflow(Relay.run, text, **ON_Q, task_timeout=120) == text
        assert await client.execute_workflow(Relay.run, "small", id="s", task_queue="q") == "small"
    assert api.get("workflows/w")["history_bytes"] < 10_000
    assert api.get("workflows/s/result")["result"] == "small"
    assert len(list(tmp_path.rglob("*.json"))) == 1


async def test_an_offloaded_record_is_encrypted_and_checked(connect, tmp_path):
    body = SECRET * 300_000
    async with connect(sealed(), OffloadingCodec(tmp_path.as_uri())) as client:
        stream = await client.create_stream("s")
        async with stream.writer() as writer:
            await writer.write(body)
        assert (await stream.poll()).records[0].body == body
        (stored,) = tmp_path.rglob("*.json")
        assert SECRET not in stored.read_text()
        stored.write_text("1")
        with pytest.raises(CodecError, match="has changed"):
            await stream.poll()
        stored.unlink()
        with pytest.raises(CodecError, match="is not in"):
            await stream.poll()


async def test_a_worker_that_lacks_a_key_fails_the_task_and_another_finishes_it(connect, api):
    async with (
        connect(sealed("new")) as client,
        connect(sealed(keys={"old": KEYS["old"]})) as stale,
    ):
        handle = await client.start_workflow(Relay.run, SECRET, **ON_Q)
        lone = await client.start_activity(echo, SECRET, **ON_Q, **SOON)
        async with relay_worker(stale):
            await asyncio.to_thread(eventually, lambda: api.get("workflows/w")["problem"])
            await asyncio.to_thread(eventually, lambda: api.get("activities/w")["last_failure"])
        failure = (await handle.describe()).pending_workflow_task["last_failure"]
        assert "needs the key 'new'" in failure["message"]
        async with relay_worker(client):
            assert [await handle.result(), await lone.result()] == [SECRET] * 2


async def test_a_result_that_cannot_be_encoded_is_tried_again(connect):
    class Flaky(Salted):
        failures = 2

        async def encode(self, payload):
            if payload == "again" and self.failures:
                self.failures -= 1
                raise ConnectionError("the key service is down")
            return await super().encode(payload)

    async with connect() as plain, connect(Flaky()) as client, relay_worker(client):
        handle = await plain.start_activity(echo, "again", **ON_Q, **SOON)
        assert await client.get_activity_handle("w").result() == "again"
        assert (await handle.describe()).attempt > 1


async def test_a_timeout_gives_the_last_heartbeat_and_a_schedule_its_arguments(connect, api):
    async with connect(sealed()) as client:
        options = SOON | {"retry_policy": RetryPolicy(maximum_attempts=1), "heartbeat_timeout": 1}
        handle = await client.start_activity("A", **ON_Q, **options)
        (task,) = api.post("task-queues/q/activity-tasks/poll", wait=30)["tasks"]
        await client.get_async_activity_handle(task["task_token"]).heartbeat(SECRET)
        with pytest.raises(tailrace.ActivityError) as caught:
            await handle.result()
        assert caught.value.cause.heartbeat_details == SECRET

        action = {"workflow_type": "T", "task_queue": "q", "args": [SECRET, 1]}
        await client.transport.post("schedules/s", {"spec": {"every": "9d"}, "action": action})
        assert SECRET not in str(api.get("schedules/s"))
        assert (await client.transport.get("schedules/s"))["action"]["args"] == [SECRET, 1]


async def test_the_largest_payload_that_encryption_allows_is_stored(connect):
    async with connect(sealed()) as client:
        room = int(client.max_payload_bytes) - len('""')
        await client.start_workflow("T", "x" * room, **ON_Q)
        with pytest.raises(tailrace.ApiError, check=lambda it: it.status == 413):
            await client.start_workflow("T", "x" * (room + 100), **ON_Q)


@pytest.mark.parametrize("above_bytes", [0, 10_000])
async def test_a_value_that_looks_encoded_comes_back_as_it_was(tmp_path, above_bytes):
    chain = CodecChain([OffloadingCodec(tmp_path, above_bytes=above_bytes)])
    for name in ("offload", "none", "failure", "other"):
        odd = {"$codec": name, "data": 1}
        wire = {"args": [odd, None], "failure": {"message": "m", "details": odd}}
        assert await chain.decode(await chain.encode(wire)) == wire


async def test_a_wrong_key_is_named():
    encoded = await AesGcmCodec({"k": b64encode(KEYS["old"]).decode() + "\n"}).encode(SECRET)
    assert await AesGcmCodec({"k": KEYS["old"]}).decode(encoded) == SECRET
    with pytest.raises(CodecError, match="'k' is not the one"):
        await AesGcmCodec({"k": KEYS["new"]}).decode(encoded)
    for arguments, complaint in (([{"k": "hunter2"}], "openssl rand"), ([KEYS], "current")):
        with pytest.raises(ValueError, match=complaint):
            AesGcmCodec(*arguments)
