"""For mypy alone. In its strict mode, an ignore that hides no error is itself an error."""

from typing import assert_type

from tailrace import Client, WorkflowStart, workflow


@workflow.defn
class Sample:
    @workflow.run
    async def run(self, a: int, b: str = "x") -> bytes:
        return b""

    @workflow.signal
    def two(self, a: int, b: str) -> None: ...
    @workflow.signal
    def one(self, a: int) -> None: ...
    @workflow.query
    def ask(self, a: int) -> float:
        return 1

    @workflow.query
    async def ask_async(self, a: int, b: str) -> float:
        return 1

    @workflow.update
    async def change_async(self, a: int, b: str) -> list[int]:
        return []

    @workflow.update
    def change(self, a: int) -> list[int]:
        return []


async def calls(client: Client) -> None:
    assert_type(await client.execute_workflow(Sample.run, 1, "a", id="a", task_queue="q"), bytes)
    assert_type(await client.execute_workflow(Sample.run, 1, id="a", task_queue="q"), bytes)
    assert_type(await client.execute_workflow(Sample.run, arg=1, id="a", task_queue="q"), bytes)
    handle = await client.start_workflow(Sample.run, 1, "a", id="a", task_queue="q")
    await handle.signal(Sample.two, 1, "b")
    await handle.signal(Sample.one, 1, request_id="x")
    assert_type(await handle.query(Sample.ask, 1), float)
    assert_type(await handle.query(Sample.ask_async, 1, "a"), float)
    assert_type(await handle.execute_update(Sample.change_async, 1, "a"), list[int])
    assert_type(await handle.execute_update(Sample.change, 1), list[int])
    assert_type(
        await client.execute_update_with_start(
            Sample.change_async, 1, "a", start=WorkflowStart(Sample.run, 1, id="a", task_queue="q")
        ),
        list[int],
    )
    assert_type(await client.get_workflow_handle_for(Sample.run, "a").result(), bytes)
    await handle.signal(Sample.two, 1, 2)  # type: ignore  # noqa: PGH003
    await handle.signal(Sample.two, 1)  # type: ignore  # noqa: PGH003
    await handle.signal(Sample.one, "x")  # type: ignore  # noqa: PGH003
    await client.execute_workflow(Sample.run, 1, 2, id="a", task_queue="q")  # type: ignore  # noqa: PGH003
    await handle.query(Sample.ask, "x")  # type: ignore  # noqa: PGH003
