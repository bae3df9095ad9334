"""Graphs of other shapes than an agent's. The worker keeps no run, so every task is a replay."""

import operator
from datetime import date
from typing import Annotated, TypedDict

import pytest
from fastapi import FastAPI
from httpx import ASGITransport, AsyncClient
from langchain_core.messages import AIMessage, RemoveMessage
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import Command, RetryPolicy, Send, interrupt
from pydantic import BaseModel

from tailrace import Client, Worker, workflow
from tailrace.contrib.chat import ChatState, ChatWorkflow
from tailrace.contrib.fastapi import chat_router
from tailrace.contrib.langgraph import DurableGraph, values
from tests.support.chats import text_of, user_message


def chain(schema, *nodes, **options):
    builder = StateGraph(schema).add_sequence(nodes).add_edge(START, nodes[0][0])
    return builder.compile(**options)


async def run(api, graph, *inputs):
    """The graph's last result, and the activities that it took."""
    durable, results = DurableGraph(graph, name="g"), []

    @workflow.defn(failure_exception_types=[Exception])
    class Run:
        @workflow.run
        async def run(self) -> None:
            thread = durable.new_thread()
            results[:] = [await thread.ainvoke(it) for it in inputs]

    async with Client(api.server_url, namespace=api.namespace) as client:
        code = {"workflows": [Run], "plugins": [durable], "max_cached_workflows": 0}
        async with Worker(client, task_queue="q", **code):
            handle = await client.start_workflow(Run.run, id="w", task_queue="q")
            await handle.result()
        events = (await handle.fetch_history())["events"]
    return results[-1], [
        it["activity_type"] for it in events if it["type"] == "ActivityTaskScheduled"
    ]


class Plan(BaseModel):
    day: date
    notes: Annotated[list[str], operator.add] = []


async def test_a_typed_state_fans_out_and_a_nodes_retry_policy_counts(api):
    failures = [OSError()] * 5

    def write(sent):
        if sent["word"] == "b" and failures:
            raise failures.pop()
        return {"notes": [sent["word"]]}

    builder = StateGraph(Plan).add_node("date", lambda plan: {"notes": [plan.day.isoformat()]})
    policy = RetryPolicy(max_attempts=6, initial_interval=0.01, backoff_factor=1)
    builder.add_node("write", write, retry_policy=policy).add_edge(START, "date")
    builder.add_conditional_edges("date", lambda _: [Send("write", {"word": it}) for it in "abc"])
    result, _ = await run(api, builder.compile(), {"day": date(2030, 1, 2)})
    assert result["notes"] == ["2030-01-02", "a", "b", "c"]


class Notes(TypedDict):
    notes: list


async def test_a_subgraph_is_interrupted_twice_and_then_commands_its_parent(api):
    entries = []

    def ask(state):
        entries.append(1)
        notes = [*state["notes"], interrupt("one?"), interrupt("two?")]
        return Command(graph=Command.PARENT, goto="last", update={"notes": notes})

    inner = chain(Notes, ("first", lambda it: {"notes": [*it["notes"], "first"]}), ("ask", ask))
    builder = StateGraph(Notes).add_node("inner", inner).add_edge(START, "inner")
    builder.add_node("last", lambda it: {"notes": [*it["notes"], "last"]})
    inputs = {"notes": [0]}, Command(resume=1), Command(resume=2)
    result, activities = await run(api, builder.compile(), *inputs)
    assert result == {"notes": [0, "first", 1, 2, "last"]}
    assert activities == ["g.inner.first", *["g.inner.ask"] * 3, "g.last"] and len(entries) == 3


async def test_messages_keep_their_ids_on_a_replay(api):
    graph = chain(
        MessagesState,
        ("say", lambda _: {"messages": [("ai", "one"), AIMessage("two")]}),
        ("wait", lambda _: None),
        ("drop", lambda it: {"messages": [RemoveMessage(each.id) for each in it["messages"][:2]]}),
    )
    result, _ = await run(api, graph, {"messages": [{"role": "user", "content": "hi"}]})
    assert [it.text for it in result["messages"]] == ["two"]


class Counted(MessagesState):
    turns: Annotated[int, operator.add]


@pytest.mark.parametrize("approved", [True, False])
async def test_a_chat_keeps_the_state_and_asks_at_interrupts_and_breakpoints(api, approved):
    def say(state):
        return {"messages": [AIMessage(f"{state['turns']} {interrupt('Say it?')}")]}

    nodes = ("count", lambda _: {"turns": 1}), ("say", say)
    durable = DurableGraph(chain(Counted, *nodes, interrupt_before=["say"]))

    @workflow.defn
    class Talk(ChatWorkflow):
        @workflow.run
        async def run(self, state: ChatState) -> None:
            await self.converse(state)

        async def answer(self, turn):
            await durable.answer(turn)

    async def post(message):
        await http.post("/api/chat", json={"id": "c", "messages": [message]})
        return (await http.get("/api/chat/c")).json()["messages"][-1]

    async def decide(message, decision):
        message["parts"][-1]["state"] = "approval-responded"
        message["parts"][-1]["approval"]["approved"] = decision
        return await post(message)

    app, client = FastAPI(), Client(api.server_url, namespace=api.namespace)
    app.include_router(chat_router(client, Talk, task_queue="q", owner=lambda: "ann"))
    async with (
        client,
        Worker(client, task_queue="q", workflows=[Talk], plugins=[durable], max_cached_workflows=0),
        AsyncClient(transport=ASGITransport(app), base_url="http://app") as http,
    ):
        assert text_of(await decide(await post(user_message("one")), False)) == ""
        asking = await decide(await post(user_message("two")), True)
        assert asking["parts"][-1]["input"] == "Say it?"
        assert text_of(await decide(asking, approved)) == f"2 {approved}"


@pytest.mark.parametrize(
    "value", [{"$": "tuple", "value": [1]}, {1: "a"}, ("a", [b"\xff"]), {2, 3}, float("inf")]
)
def test_values_that_json_lacks_come_back_the_same(value):
    assert values.load(values.dump(value)) == value


def test_options_for_a_misspelt_name_are_refused():
    graph = chain(Notes, ("model", lambda _: None))
    with pytest.raises(ValueError, match="'modle', but the nodes are: model"):
        DurableGraph(graph, node_options={"modle": {}})
    with pytest.raises(TypeError, match="limit"):
        DurableGraph(graph, options={"limit": []})
