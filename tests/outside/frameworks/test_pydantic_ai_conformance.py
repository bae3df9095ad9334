"""pydantic-ai's own suite for durable engines, with no case left out or marked."""

import secrets

import pytest
from pydantic_ai.durable_exec.conformance import DurableEngineSuite, EngineRun

from tailrace import Client, Replayer, RetryPolicy, Worker, workflow
from tailrace.contrib.pydantic_ai import DurableAgent, TailraceDurability


class Engine:
    name = "Tailrace"

    def __init__(self, api, show):
        self._api, self._show = api, show

    def durability(self):
        options = {"retry_policy": RetryPolicy(maximum_attempts=1)}
        return TailraceDurability(options=options, show=self._show)

    async def run(self, agent, prompt):
        outputs = self._outputs = []

        @workflow.defn
        class Run:
            @workflow.run
            async def run(self) -> str:
                outputs.append((await agent.run(prompt)).output)
                return outputs[-1]

        self._code = {"workflows": [Run], "plugins": [DurableAgent(agent)]}
        async with self._client() as client:
            handle = await client.start_workflow(Run.run, id=secrets.token_hex(4), task_queue="q")
            return await self._finish(client, handle)

    async def recover(self, run, *, after=None):
        async with self._client() as client:
            handle = client.get_workflow_handle(run.id)
            history = await handle.fetch_history()
            if after is None:
                self._outputs.clear()
                Replayer(**self._code).replay(history)
                return EngineRun(run.id, self._outputs[0], **units_of(history["events"]))
            events = history["events"]
            last_kept = [it for it in events if it["type"] == "ActivityTaskCompleted"][after - 1]
            task = next(
                it
                for it in events[last_kept["event_id"] :]
                if it["type"] == "WorkflowTaskCompleted"
            )
            return await self._finish(client, await handle.reset(task["event_id"]))

    def _client(self):
        return Client(self._api.server_url, namespace=self._api.namespace)

    async def _finish(self, client, handle):
        async with Worker(client, task_queue="q", **self._code):
            output = await handle.result()
        return EngineRun(handle.id, output, **units_of((await handle.fetch_history())["events"]))


def units_of(events):
    names = {it["event_id"]: it.get("activity_type") for it in events}
    return {
        field: [names[it["scheduled_event_id"]] for it in events if it["type"] == kind]
        for field, kind in (("units", "ActivityTaskCompleted"), ("failed", "ActivityTaskFailed"))
    }


class TestConformance(DurableEngineSuite):
    @pytest.fixture
    def anyio_backend(self):
        return "asyncio"

    @pytest.fixture
    def engine(self, api, request):
        # That case's model cannot stream.
        return Engine(api, show="concurrent_units" not in request.node.name)
