import asyncio
from datetime import timedelta

import pytest

import tailrace
from tests.sdk.client.shop import Buy, Cart, Echo, Item, Sleeper, Watcher, charge, dictate
from tests.support.worker import Worker

AWKWARD_IDS = ["orders/42", "a/history", "50% #1?", "é", "a/../b", "%2F"]


async def cause_of(awaitable, kind=tailrace.WorkflowFailureError):
    with pytest.raises(kind) as caught:
        await awaitable
    return caught.value.cause


async def test_a_workflow_takes_and_returns_its_own_types(client, worker):
    assert await client.execute_workflow(Buy.run, Item("a"), id="w", task_queue="q") == Item("a")
    assert await client.get_workflow_handle("w").result() == {"name": "a", "cents": 0}
    assert await client.get_workflow_handle_for(Buy.run, "w").result() == Item("a")


async def test_each_awkward_id_reaches_its_own_run(client, worker):
    for name in AWKWARD_IDS:
        await client.start_workflow(Echo.run, name, id=name, task_queue="q")
    assert [await client.get_workflow_handle(it).result() for it in AWKWARD_IDS] == AWKWARD_IDS
    with pytest.raises(tailrace.ApiError, match=r'"\.\."'):
        await client.get_workflow_handle("..").describe()
    with pytest.raises(ValueError, match="empty"):
        client.get_workflow_handle("")


async def test_a_failure_arrives_with_its_causes_and_stack(client, worker):
    failed = await cause_of(client.execute_workflow(Buy.run, Item("a", -1), id="w", task_queue="q"))
    assert (type(failed), failed.activity_type) == (tailrace.ActivityError, "charge")
    assert (failed.cause.type, failed.cause.details) == ("Card", {"cents": -1})
    assert "in charge" in failed.cause.stack_trace


async def test_signals_queries_and_updates_are_typed(client, worker):
    cart = await client.start_workflow(Cart.run, id="w", task_queue="q")
    await cart.signal(Cart.add, Item("tea", 300))
    assert await cart.execute_update(Cart.discount, 50) == Item("tea", 250)
    started = await cart.start_update("discount", 50, update_id="u/1")
    assert await started.result() == await cart.get_update_handle("u/1").result()
    assert await cart.query(Cart.item, 0) == Item("tea", 200)
    await cart.signal("pay")
    assert await cart.result() == [Item("tea", 200)]
    assert (await cart.stream(body_type=Item).transcript()).bodies == [Item("tea", 300)]


async def test_a_failed_query_and_a_failed_or_rejected_update_say_why(client, worker):
    cart = await client.start_workflow(Cart.run, id="w", task_queue="q")
    cause = await cause_of(cart.query(Cart.item, 0), tailrace.QueryFailedError)
    assert cause.type == "IndexError"
    for cents, rejected, why in ((-1, True, "is positive"), (1, False, "is empty")):
        with pytest.raises(tailrace.UpdateFailedError, match=why) as caught:
            await cart.execute_update(Cart.discount, cents)
        assert caught.value.rejected is rejected


async def test_a_query_with_no_worker_is_not_retried(api):
    async with tailrace.Client(api.server_url, namespace=api.namespace, retry_timeout="1h") as it:
        cart = await it.start_workflow(Cart.run, id="w", task_queue="nobody")
        with pytest.raises(tailrace.ApiError, match="nobody"):
            await cart.query(Cart.item, 0, wait="50ms")


async def test_signal_with_start_starts_once(client, worker):
    handles = [
        await client.start_workflow(
            Cart.run, id="w", task_queue="q", start_signal=Cart.add, start_signal_arg=Item(name)
        )
        for name in "ab"
    ]
    assert [handle.started for handle in handles] == [True, False]
    paid = await client.execute_workflow(Cart.run, id="w", task_queue="q", start_signal=Cart.pay)
    assert paid == [Item("a"), Item("b")]


async def test_a_taken_id_names_its_run_and_a_handle_keeps_to_its_own(client):
    first = await client.start_workflow(Sleeper.run, id="w", task_queue="q")
    with pytest.raises(tailrace.WorkflowAlreadyStartedError) as caught:
        await client.start_workflow(Sleeper.run, id="w", task_queue="q")
    assert caught.value.run_id == first.result_run_id
    await client.start_workflow(
        Sleeper.run, id="w", task_queue="q", id_conflict_policy="terminate_existing"
    )
    assert type(await cause_of(first.result())) is tailrace.TerminatedError
    assert (await first.stream().transcript()).close.status == "terminated"


async def test_each_way_of_stopping_has_its_own_error(client, worker):
    handles = [
        await client.start_workflow(Sleeper.run, id=name, task_queue="q", run_timeout=timeout)
        for name, timeout in (("a", None), ("b", None), ("c", timedelta(milliseconds=50)))
    ]
    await handles[0].cancel()
    await handles[1].terminate("too slow")
    causes = [await cause_of(handle.result()) for handle in handles]
    kinds = [tailrace.CancelledError, tailrace.TerminatedError, tailrace.TimeoutError]
    assert list(map(type, causes)) == kinds
    assert "too slow" in causes[1].message


async def test_calls_whose_answers_are_lost_act_once(lossy_client, client, worker):
    cart = await lossy_client.start_workflow(Cart.run, id="w", task_queue="q")
    await cart.signal(Cart.add, Item("tea", 300))
    await cart.execute_update(Cart.discount, 50)
    await cart.signal(Cart.pay)
    assert await cart.result() == [Item("tea", 250)]
    sleeper = await lossy_client.start_workflow(Sleeper.run, id="s", task_queue="q")
    await sleeper.terminate()
    assert await client.count_workflows() == 2


async def test_a_retry_now_whose_answer_is_lost_still_says_what_it_did(lossy_client, api):
    by_hand = Worker(api)
    by_hand.start_activity(retry_policy={"initial_interval": "1h"})
    by_hand.activity().fail()
    assert await lossy_client.get_activity_handle("a").retry_now() == 1


async def test_history_is_followed_fetched_and_reset(client, worker):
    handle = await client.start_workflow(Buy.run, Item("a"), id="w", task_queue="q")
    events = [event async for event in handle.history(follow=True)]
    assert events[-1]["type"] == "WorkflowExecutionCompleted"
    assert (await handle.fetch_history())["events"] == events

    task = next(event for event in events if event["type"] == "WorkflowTaskCompleted")
    again = await handle.reset(task["event_id"], "once more")
    assert again.result_run_id != handle.result_run_id
    assert await again.result() == Item("a")


async def test_runs_are_described_listed_counted_and_deleted(client):
    for number in range(3):
        handle = await client.start_workflow(
            "Later", id=f"w{number}", task_queue="q", memo={"a": 1}, search_attributes={"N": number}
        )
    described = await handle.describe()
    assert (described.status, described.memo) == ("running", {"a": 1})
    assert described.start_time.tzinfo and described.raw["workflow_type"] == "Later"
    assert [event["event_id"] async for event in handle.history()] == [1, 2]
    listed = [run.workflow_id async for run in client.list_workflows("N > 0", page_size=1)]
    assert listed == ["w2", "w1"]
    await handle.terminate()
    await handle.delete()
    assert await client.count_workflows() == 2


async def test_a_misspelt_option_is_named(client):
    with pytest.raises(tailrace.ApiError, match="run_timeout"):
        await client.start_workflow("W", id="w", task_queue="q", run_timeuot=1)


async def test_a_workflow_is_subscribed_from_outside(client):
    stream = await client.create_stream("s")
    await stream.append(0, 1)
    handle = await client.start_workflow("Later", id="w", task_queue="q")
    assert await handle.subscribe(stream_id="s", start="tail") == 2
    assert (await stream.register_consumer("w", from_offset=2)).known_head == 2
    assert not (await handle.advance_consumer_head("s")).consumer_closed
    with pytest.raises(tailrace.ApiError, match="w"):
        await stream.delete()
    await stream.delete(force=True)


async def test_a_linked_channel_wakes_its_workflow_and_ends_with_it(client, worker):
    handle = await client.start_workflow(Watcher.run, "stock", id="w", task_queue="q")
    assert (await handle.channel("stock").describe()).kind == "linked"
    assert (await handle.channel("stock").notify(7)).listener_count == 1
    assert await handle.result() == 7


async def test_a_task_queue_shows_its_pollers(client, worker):
    await client.execute_workflow(Echo.run, 1, id="w", task_queue="q")
    assert (await client.describe_task_queue("q")).pollers


async def test_standalone_activities_return_fail_and_stream(client, worker):
    options = {"task_queue": "q", "start_to_close_timeout": 30}
    assert await client.execute_activity(charge, Item("a"), id="a", **options) == Item("a")
    failing = client.execute_activity(charge, Item("a", -1), id="b", **options)
    assert (await cause_of(failing, tailrace.ActivityError)).type == "Card"

    retry_policy = tailrace.RetryPolicy(initial_interval="10ms")
    handle = await client.start_activity(
        dictate, "x y", id="c", retry_policy=retry_policy, **options
    )
    assert (await handle.stream().transcript()).bodies == ["x", "y"]
    assert (await handle.describe()).status == "completed"
    assert {it.activity_id async for it in client.list_activities()} == {"a", "b", "c"}


@pytest.fixture
async def attempt(client, api):
    handle = await client.start_activity(
        "manual",
        id="a",
        task_queue="q",
        start_to_close_timeout=30,
        retry_policy=tailrace.RetryPolicy(maximum_attempts=1),
    )
    polled = await asyncio.to_thread(api.post, "task-queues/q/activity-tasks/poll", wait=30)
    return handle, client.get_async_activity_handle(polled["tasks"][0]["task_token"])


async def test_an_activity_is_completed_by_its_token(attempt):
    handle, by_token = attempt
    async with by_token.writer(handle.stream()) as writer:
        await writer.write("approved")
    await by_token.complete(Item("a"))
    assert await handle.result() == {"name": "a", "cents": 0}
    assert (await handle.stream().transcript()).bodies == ["approved"]
    with pytest.raises(tailrace.NotFoundError):
        await by_token.heartbeat()


async def test_an_activity_is_failed_by_its_token(attempt):
    handle, by_token = attempt
    await by_token.fail(KeyError("k"))
    assert (await cause_of(handle.result(), tailrace.ActivityError)).type == "KeyError"


async def test_a_heartbeat_by_token_learns_of_a_cancellation(attempt):
    handle, by_token = attempt
    assert not await by_token.heartbeat("half")
    await handle.cancel()
    assert await by_token.heartbeat()
    await by_token.report_cancellation()
    assert type(await cause_of(handle.result(), tailrace.ActivityError)) is tailrace.CancelledError
