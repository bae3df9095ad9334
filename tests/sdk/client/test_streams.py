import asyncio

import pytest

import tailrace
from tailrace import ApiError, Lifecycle, NewRecord
from tailrace.stream_writer import MAX_BUFFERED_RECORDS
from tests.sdk.client.shop import Dictation, Item


def refusal(reason):
    return pytest.raises(ApiError, check=lambda error: error.reason == reason)


async def bodies(stream, **options):
    page = await stream.poll(**options)
    return [record.body for record in page.records if record.kind == "data"]


@pytest.fixture
async def stream(client):
    return await client.create_stream("s")


async def test_records_come_back_typed_and_end_with_the_close(client):
    stream = await client.create_stream("a/b 50% #1?é", body_type=Item)
    appended = await stream.append(Item("tea"), NewRecord(Item("jam"), "b", {"k": 1}), topic="a")
    assert (appended.first_offset, appended.next_offset) == (0, 2)
    await stream.close({"sold": 2})

    tea, jam, close = [record async for record in stream]
    assert (tea.body, tea.topic, tea.offset) == (Item("tea"), "a", 0)
    assert (jam.body, jam.topic, jam.metadata) == (Item("jam"), "b", {"k": 1})
    assert (close.kind, close.status, close.result) == ("close", "completed", {"sold": 2})
    assert tea.time <= close.time


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"from_offset": 1, "to_offset": 3}, [1, 2]),
        ({"last_n": 1}, [3]),
        ({"start": "tail"}, []),
        ({"topic": "a b"}, [0]),
        ({"topic": ["a b", "c"], "skip_withdrawn": True}, [0, 3]),
        ({"topic_prefix": "b+"}, [1, 2]),
    ],
)
async def test_a_read_and_a_poll_take_the_same_options(stream, options, expected):
    await stream.append(*map(NewRecord, range(4), ["a b", "b+1", "b+2", "c"]))
    await stream.close()
    assert (await stream.transcript(**options)).bodies == expected
    assert await bodies(stream, **options) == expected


async def test_a_reader_may_come_before_its_stream(client):
    stream = client.stream("later")
    with pytest.raises(tailrace.NotFoundError):
        await stream.transcript()
    reading = asyncio.create_task(stream.transcript(create_wait=30))
    assert await stream.create()
    await stream.close(failure=KeyError("k"))
    close = (await reading).close
    assert (close.status, close.failure.type) == ("failed", "KeyError")


async def test_a_stream_is_described_truncated_listed_and_deleted(client):
    stream = await client.create_stream("s", Lifecycle(max_items=5, retention="1h"))
    await stream.append(0, 1, 2)
    assert await stream.truncate(2) == 2
    description = await stream.describe()
    assert (description.base_offset, description.lifecycle["max_items"]) == (2, 5)
    with refusal("stream_expired"):
        await stream.transcript(from_offset=0)
    await client.create_stream("t")
    assert {it.stream_id async for it in client.list_streams(page_size=1)} == {"s", "t"}
    await stream.delete()
    assert [it.stream_id async for it in client.list_streams()] == ["t"]


async def test_a_named_producer_is_deduplicated_and_fenced(stream):
    await stream.append("a", producer_id="p", sequence=1)
    assert (await stream.append("a", producer_id="p", sequence=1)).deduplicated
    await stream.finish_writing("p")
    with refusal("stream_fenced"):
        await stream.append("b", producer_id="p")
    with refusal("stream_offset_mismatch"):
        await stream.append("b", expected_offset=0)
    await stream.append("c", producer_id="p", attempt=1)
    assert await bodies(stream) == ["a", "c"]


async def test_appends_whose_answers_are_lost_are_stored_once(stream, lossy_client):
    lossy = lossy_client.stream("s")
    await lossy.append(0)
    await lossy.append(1)
    async with lossy.writer() as writer:
        await writer.write(2)
        await writer.flush()
        await writer.write(3)
    assert await bodies(stream) == [0, 1, 2, 3]


async def test_concurrent_appends_share_a_few_producers(client, stream):
    await asyncio.gather(*(client.stream("s").append(number) for number in range(300)))
    assert sorted(await bodies(stream)) == list(range(300))
    assert len((await stream.describe()).producers) <= 64


async def test_callers_that_keep_appending_starve_no_other(stream):
    served = set()

    async def keep_appending(number):
        for _ in range(20):
            await stream.append(number)
            served.add(number)
        return len(served)

    assert await asyncio.gather(*map(keep_appending, range(100))) == [100] * 100


async def test_cancelled_appends_leave_their_producers_to_others(stream):
    calls = [asyncio.create_task(stream.append(number)) for number in range(200)]
    calls[0].add_done_callback(lambda _: [call.cancel() for call in calls[:150]])
    await asyncio.gather(*calls, return_exceptions=True)
    assert set(await bodies(stream)) >= set(range(150, 200))


async def test_a_stream_with_no_room_for_a_producer_still_takes_appends(api, stream):
    api.configure({"stream.maxProducersPerStream": 1})
    await stream.append("a", producer_id="first")
    await stream.append("b")
    assert await bodies(stream) == ["a", "b"]


async def test_a_writer_sends_a_lone_record_without_a_flush(stream):
    async with stream.writer() as writer:
        await writer.write("alone")
        assert await bodies(stream, wait=30) == ["alone"]


async def test_a_writer_batches_and_keeps_order(client, stream):
    async with stream.writer() as writer:
        for number in range(10_000):
            await writer.write(number)
    await stream.close()
    assert (await stream.transcript()).bodies == list(range(10_000))
    assert writer.next_offset == 10_000
    assert (await client.channel("stream/s").describe()).latest.counter < 100


async def test_a_later_writer_goes_on_as_the_same_producer(stream):
    for _ in range(2):
        async with stream.writer(producer_id="p") as writer:
            await writer.write("same")
    assert await bodies(stream) == ["same", "same"]


async def test_a_writer_waits_on_a_full_stream_with_a_bounded_buffer(client):
    stream = await client.create_stream("s", Lifecycle(max_items=1500, on_full="refuse"))
    total, written = 3 * MAX_BUFFERED_RECORDS // 2, 0

    async def write_all():
        nonlocal written
        async with stream.writer() as writer:
            for number in range(total):
                await writer.write(number)
                written += 1

    writing = asyncio.create_task(write_all())
    seen = (await stream.transcript(to_offset=1500)).bodies
    assert written <= 1500 + MAX_BUFFERED_RECORDS < total
    while len(seen) < total:
        await stream.truncate(len(seen))
        seen += await bodies(stream, from_offset=len(seen), wait=30)
    await writing
    assert seen == list(range(total))


async def test_a_writer_fits_its_batches_to_the_namespaces_limit(api, stream):
    api.configure({"stream.maxBatchBytes": 500})
    async with stream.writer() as writer:
        for number in range(50):
            await writer.write(f"{number:050}")
    assert list(map(int, await bodies(stream))) == list(range(50))


async def test_a_refused_record_stops_the_writer_and_those_before_it_are_stored(api, stream):
    api.configure({"stream.maxMessageBytes": 100})
    writer = stream.writer()
    with pytest.raises(tailrace.PayloadError, match="NaN"):
        await writer.write(float("nan"))
    for body in ("a", "NaN", "x" * 200, "after"):
        await writer.write(body)
    with refusal("stream_too_large"):
        await writer.flush()
    with refusal("stream_too_large"):
        await writer.write("later")
    assert await bodies(stream) == ["a", "NaN"]


async def test_a_block_that_raises_still_stores_what_it_wrote(stream):
    async def write_and_fail():
        async with stream.writer() as writer:
            await writer.write("last words")
            raise KeyError

    with pytest.raises(KeyError):
        await write_and_fail()
    assert await bodies(stream) == ["last words"]


async def test_a_transcript_takes_back_a_failed_attempt(client, worker):
    handle = await client.start_workflow(Dictation.run, "a b c", id="w", task_queue="q")
    transcript = tailrace.Transcript()
    withdrawn = [each.body async for it in handle.stream() for each in transcript.apply(it)]
    assert (withdrawn, transcript.bodies, transcript.close.result) == (["a"], ["a", "b", "c"], 3)
    assert [it.stream_name async for it in handle.list_streams()] == ["output"]


async def test_a_feed_tells_its_streams_and_their_errors_apart(client):
    typed, missing = await client.create_stream("a/b", body_type=Item), client.stream("missing")
    await typed.append(Item("tea"))
    await typed.close()
    items = [item async for item in client.feed(typed, missing)]
    data, close = [item.record for item in items if item.stream is typed]
    assert (data.body, close.status) == (Item("tea"), "completed")
    assert [item.error.status for item in items if item.stream is missing] == [404]
