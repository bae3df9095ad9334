"""Agents in a plain workflow, outside any workflow, and set up wrongly."""

from dataclasses import dataclass

import agents
import httpx
import pydantic_ai
import pytest
from pydantic import BaseModel
from pydantic_ai.capabilities import ModelFallback
from pydantic_ai.models.function import FunctionModel
from pydantic_ai.models.test import TestModel as ScriptedModel

from tailrace import Client, Worker, WorkflowFailureError, workflow
from tailrace.contrib import openai_agents
from tailrace.contrib.pydantic_ai import DurableAgent, TailraceDurability


@pytest.fixture(autouse=True)
def _use_the_provider(provider, monkeypatch):
    for name, value in provider.environment.items():
        monkeypatch.setenv(name, value)


async def in_workflow(api, plugin, code):
    """Every task is a replay."""

    @workflow.defn(failure_exception_types=[pydantic_ai.UserError])
    class Run:
        @workflow.run
        async def run(self):
            return await code()

    async with Client(api.server_url, namespace=api.namespace) as client:
        options = {"max_cached_workflows": 0, "blocked_timeout": 30}
        async with Worker(client, task_queue="q", workflows=[Run], plugins=[plugin], **options):
            return await client.execute_workflow(Run.run, id="w", task_queue="q")


class Parcel(BaseModel):
    weight: int


async def test_pydantic_ai_falls_back_and_gives_a_typed_output(api):
    async def refuse(*_):
        raise pydantic_ai.ModelHTTPError(404, "first")
        yield

    spare = ScriptedModel(custom_output_args={"weight": 3})
    capabilities = [ModelFallback(spare), TailraceDurability(models={"spare": spare})]
    first = FunctionModel(stream_function=refuse)
    agent = pydantic_ai.Agent(first, name="a", output_type=Parcel, capabilities=capabilities)

    async def code():
        return (await agent.run("Weigh it")).output.weight

    assert await in_workflow(api, DurableAgent(agent), code) == 3


async def test_pydantic_ai_names_what_is_wrong_with_deps(api):
    @dataclass
    class Connected:
        client: httpx.AsyncClient

    with pytest.raises(pydantic_ai.UserError, match="Keep clients and connections outside it"):
        pydantic_ai.Agent(
            "test", name="a", deps_type=Connected, capabilities=[TailraceDurability()]
        )
    with pytest.raises(pydantic_ai.UserError, match="capabilities="):
        DurableAgent(pydantic_ai.Agent("test"))
    agent = pydantic_ai.Agent("test", name="a", capabilities=[TailraceDurability()])
    with pytest.raises(WorkflowFailureError) as failed:
        await in_workflow(api, DurableAgent(agent), lambda: agent.run("Hi", deps=Parcel(weight=1)))
    assert "deps_type=Parcel" in str(failed.value.cause)


async def test_durable_agents_still_run_outside_a_workflow():
    model = ScriptedModel(custom_output_text="Hello")
    first = pydantic_ai.Agent(model, name="a", capabilities=[TailraceDurability()])
    assert (await first.run("Hi")).output == "Hello"
    second = agents.Agent(
        "b", tools=[agents.function_tool(lambda order: "3", name_override="weigh")]
    )
    openai_agents.DurableAgent(second)
    result = agents.Runner.run_streamed(second, "outside weigh say")
    assert [event async for event in result.stream_events()]
    assert result.final_output == "Said 1. 3"


async def test_openai_agents_streamed_run_sends_its_settings_but_stores_no_header(api, provider):
    settings = agents.ModelSettings(temperature=0.5, extra_headers={"x-key": "hidden-key"})
    agent = agents.Agent("a", model="m", model_settings=settings)

    async def code():
        config = agents.RunConfig(model_settings=agents.ModelSettings(top_p=0.25))
        result = agents.Runner.run_streamed(agent, "streamed say", run_config=config)
        assert [event async for event in result.stream_events()]
        return result.final_output

    assert await in_workflow(api, openai_agents.DurableAgent(agent), code) == "Said 1."
    [request] = provider.requests["streamed"]
    assert (request["body"]["temperature"], request["body"]["top_p"]) == (0.5, 0.25)
    history = str(api.get("workflows/w/history"))
    assert "top_p" in history and "hidden-key" not in history


async def test_openai_agents_output_type_reaches_the_model(api, provider):
    agent = agents.Agent("a", output_type=Parcel)

    async def code():
        return (await agents.Runner.run(agent, "typed parcel")).final_output.weight

    assert await in_workflow(api, openai_agents.DurableAgent(agent), code) == 3
    assert (
        "weight" in provider.requests["typed"][0]["body"]["text"]["format"]["schema"]["properties"]
    )


def test_openai_agents_that_cannot_be_durable_are_refused():
    with pytest.raises(agents.UserError, match="Two agents are named 'a'"):
        openai_agents.DurableAgent(agents.Agent("a", handoffs=[agents.Agent("a")]))
    with pytest.raises(agents.UserError, match="LocalShellTool"):
        openai_agents.DurableAgent(agents.Agent("a", tools=[agents.LocalShellTool(lambda _: "")]))
    with pytest.raises(ValueError, match="'refnud', but the tools are: none"):
        openai_agents.DurableAgent(agents.Agent("a"), tool_options={"refnud": {}})
