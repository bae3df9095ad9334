"""Arguments, headers, interceptors, update-with-start and options."""

import asyncio
import math
import subprocess
import sys
from dataclasses import dataclass
from datetime import date

import pytest
from pydantic import BaseModel, SecretStr

import tailrace
from tailrace import Client, Limit, Plugin, Worker, WorkflowStart, activity, workflow
from tailrace.client.interceptors import ClientOutboundInterceptor

DAY = date(2030, 1, 2)
ON_Q = {"id": "w", "task_queue": "q"}


@dataclass
class Point:
    x: int


class Login(BaseModel):
    password: SecretStr


@activity.defn
async def later(day: date, point: Point) -> date:
    return day.replace(day=day.day + point.x)


@workflow.defn
class Notes:
    def __init__(self) -> None:
        self.seen = []

    @workflow.run
    async def run(self, limit: int | None = 10, day: date = date.min) -> list[str]:
        await workflow.wait_condition(lambda: "end" in self.seen)
        return [repr(limit), str(day), *self.seen]

    @workflow.signal
    def note(self, text: str, times: int = 1) -> None:
        self.seen += [text] * times

    @workflow.query
    def joined(self, glue: str, point: Point) -> str:
        return glue.join(self.seen) + str(point.x)

    @workflow.update
    def add(self, day: date, point: Point) -> date:
        if not point.x:
            raise tailrace.ApplicationError("nothing to add")
        self.seen.append(f"{day.year}+{point.x}")
        return day


@pytest.fixture
async def notes(client):
    async with Worker(client, task_queue="q", workflows=[Notes], activities=[later]):
        yield


async def test_every_call_takes_several_arguments(client, notes):
    handle = await client.start_workflow(
        Notes.run, 5, DAY, **ON_Q, start_signal=Notes.note, start_signal_args=["a", 2]
    )
    await handle.signal(Notes.note, "b", 1)
    assert await handle.execute_update(Notes.add, DAY, Point(1)) == DAY
    assert await handle.query(Notes.joined, "/", Point(7)) == "a/a/b/2030+17"
    await handle.signal(Notes.note, arg="end")
    assert await handle.result() == ["5", "2030-01-02", "a", "a", "b", "2030+1", "end"]
    moved = await client.execute_activity(later, DAY, Point(1), **ON_Q, start_to_close_timeout=9)
    assert moved == date(2030, 1, 3)


@pytest.mark.parametrize(("arguments", "limit"), [((), "10"), ((None,), "None")])
async def test_none_is_an_argument_like_any_other(client, notes, arguments, limit):
    result = await client.execute_workflow(
        Notes.run, *arguments, **ON_Q, start_signal="note", start_signal_arg="end"
    )
    assert result[0] == limit


async def test_a_value_that_would_arrive_changed_starts_nothing(client):
    for workflow_type, value, options, cause in (
        ("T", Login(password="x"), {}, "SecretStr"),
        (Notes.run, "many", {}, "could not be read"),
        ("T", 1, {"memo": {"loss": math.nan}}, "NaN"),
    ):
        with pytest.raises(tailrace.PayloadError, match=cause):
            await client.start_workflow(workflow_type, value, **ON_Q, **options)
    with pytest.raises(tailrace.PayloadError, match="SecretStr"):
        await (await client.create_stream("s")).append(Login(password="x"))
    assert await client.count_workflows() == 0


async def test_update_with_start_starts_once_and_then_only_updates(client, notes):
    start = WorkflowStart(Notes.run, 1, DAY, **ON_Q, memo={"day": DAY})
    with pytest.raises(tailrace.UpdateFailedError, match="nothing to add"):
        await client.execute_update_with_start(Notes.add, DAY, Point(0), start=start)
    assert start.handle.started
    for _ in range(2):
        sent = await client.start_update_with_start(
            Notes.add, DAY, Point(2), start=start, update_id="once"
        )
        assert (await sent.result(), start.handle.started) == (DAY, False)
    await start.handle.signal(Notes.note, "end")
    assert await start.handle.result() == ["1", "2030-01-02", "2030+2", "end"]
    assert (await start.handle.describe()).memo == {"day": "2030-01-02"}


async def test_update_with_start_outlasts_lost_answers(lossy_client, notes):
    start = WorkflowStart(Notes.run, **ON_Q)
    await lossy_client.execute_update_with_start(Notes.add, DAY, Point(2), start=start)
    assert start.handle.started
    assert await start.handle.query(Notes.joined, "", Point(0)) == "2030+20"


class Stamp(tailrace.ClientInterceptor):
    def __init__(self, name, seen):
        self.name, self.seen = name, seen

    def intercept_client(self, next):  # noqa: A002
        outbound = ClientOutboundInterceptor(next)
        for method in (name for name in vars(ClientOutboundInterceptor) if name[0] != "_"):

            def stamped(call, *others, method=method):
                self.seen.append(method)
                if hasattr(call, "headers"):
                    call.headers["by"] = call.headers.get("by", "") + self.name
                return getattr(next, method)(call, *others)

            setattr(outbound, method, stamped)
        return outbound


async def test_interceptors_see_every_call_in_order_and_set_its_headers(api, notes):
    seen, headers = [], {"by": "0"}
    own, added = Stamp("1", seen), Plugin(interceptors=[Stamp("2", [])])
    async with Client(
        api.server_url, namespace=api.namespace, interceptors=[own], plugins=[added]
    ) as client:
        handle = await client.start_workflow(Notes.run, **ON_Q, headers=headers)
        await handle.signal(Notes.note, "a", headers=headers)
        await handle.execute_update(Notes.add, DAY, Point(1), headers=headers)
        start = WorkflowStart(Notes.run, **ON_Q)
        await client.execute_update_with_start("add", DAY, Point(1), start=start, headers=headers)
        await handle.query(Notes.joined, "", Point(1))
        lone = await client.start_activity("A", id="a", task_queue="-", start_to_close_timeout=9)
        await lone.cancel()
        await handle.terminate()
        events = (await handle.fetch_history())["events"]
    assert [event["headers"] for event in events if "headers" in event] == [{"by": "012"}] * 4
    assert set(seen) == {name for name in vars(ClientOutboundInterceptor) if name[0] != "_"}
    assert headers == {"by": "0"}


async def test_order_limits_and_debounce_reach_the_server(client):
    options = {
        "id_conflict_policy": "replace_waiting",
        "start_delay": "1h",
        "max_start_delay": "2h",
        "priority": 1,
        "fairness_key": "tenant",
        "limits": [Limit("model", concurrency=2, rate=5, period="1m")],
        "summary": "A test",
        "execution_timeout": math.inf,
    }
    first = await client.start_workflow("T", "old", **ON_Q, **options)
    second = await client.start_workflow("T", "new", **ON_Q, **options)
    assert second.result_run_id == first.result_run_id
    started = (await second.fetch_history())["events"][0]
    assert (started["input"], started["priority"], started["fairness_key"]) == ("new", 1, "tenant")
    assert started["limits"] == [{"key": "model", "concurrency": 2, "rate": 5, "period": "60s"}]
    assert (started["summary"], started["execution_timeout"]) == ("A test", "3153600000s")


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"args": [1, 2]}, "by position"),
        ({"start_signal_arg": 1}, "need a start_signal"),
        ({"start_signal": "s", "start_signal_args": "ab"}, "as a list"),
        ({"run_timeout": math.nan}, "run_timeout"),
        ({"id_conflict_policy": "USE_EXISTING"}, "id_conflict_policy"),
        ({"priority": "1"}, "priority"),
        ({"request_id": ""}, "request_id"),
    ],
)
async def test_an_option_that_is_not_understood_starts_nothing(client, options, complaint):
    with pytest.raises((TypeError, ValueError, tailrace.ApiError), match=complaint):
        await client.start_workflow("T", **ON_Q, **options)
    assert await client.count_workflows() == 0


@pytest.mark.parametrize(
    "options",
    [{"interceptors": [Stamp]}, {"codecs": "aes"}, {"token": b"t"}, {"retry_timeout": math.nan}],
)
def test_a_client_refuses_what_it_cannot_use(options):
    with pytest.raises((TypeError, ValueError), match=next(iter(options))):
        Client(**options)


async def test_an_errors_text_does_not_repeat_its_cause(client):
    handle = await client.start_workflow("T", **ON_Q)
    await handle.terminate("out of patience")
    with pytest.raises(tailrace.WorkflowFailureError) as caught:
        await handle.result()
    assert (str(caught.value), str(caught.value.cause)) == (
        "Workflow 'w' terminated.",
        "out of patience",
    )


UNCLOSED = """
import asyncio, gc, sys, tailrace

async def use():
    client = tailrace.Client(sys.argv[1])
    await client.count_workflows()
    return client

async def main():
    await use()
    gc.collect()
    await use()
    return await use()

after_run = asyncio.run(main())
on_an_open_loop = asyncio.new_event_loop().run_until_complete(use())
"""


async def test_a_client_that_is_never_closed_prints_nothing(server):
    command = [sys.executable, "-c", UNCLOSED, server.url]
    ran = await asyncio.to_thread(subprocess.run, command, capture_output=True, text=True)
    assert (ran.returncode, ran.stdout, ran.stderr) == (0, "", "")
