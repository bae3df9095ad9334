"""A node, as its activity runs it.

It runs inside a graph of one node, so that it finds what LangGraph gives any node: its config, its
runtime, the store, the state, a stream writer and `interrupt`.
"""

import uuid
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from typing import Any, TypedDict

from langchain_core.messages import AIMessage, convert_to_messages
from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.errors import GraphInterrupt, ParentCommand
from langgraph.graph import START, StateGraph
from langgraph.store.base import BaseStore
from langgraph.types import Command
from pydantic_core import to_jsonable_python

from tailrace import activity
from tailrace.contrib.chat import ChatError
from tailrace.contrib.chat.failures import REFUSED
from tailrace.contrib.langgraph import values
from tailrace.contrib.langgraph.showing import NodeOutput, is_refusal, messages_in, model_failure

# Where `interrupt` finds its answers. By the public way, each answer would run the node again.
_SCRATCHPAD = "__pregel_scratchpad"


def with_message_ids(update: Any, keys: Collection[str], new_id: Callable[[], object]) -> Any:
    """`add_messages` would make random ids in the workflow, and other ones on a replay.

    Args:
        update: A graph's input, or what a node returned.
        keys: Those of the state that `add_messages` reduces. Any form of message may be there.
        new_id: Makes an id.
    """
    if isinstance(update, Command):
        return replace(update, update=with_message_ids(update.update, keys, new_id))
    if isinstance(update, list) and any(isinstance(it, Command) for it in update):
        return [with_message_ids(it, keys, new_id) for it in update]
    if isinstance(update, dict):
        update = dict(update)
        for key in keys:
            if isinstance(given := update.get(key), list | tuple | dict | str):
                update[key] = convert_to_messages(given if isinstance(given, list) else [given])
    for message in messages_in(update):
        message.id = message.id or str(new_id())
    return update


@dataclass
class NodeActivity:
    node_name: str
    node: Runnable[Any, Any]
    input_schema: Any
    message_keys: Collection[str]
    store: BaseStore | None
    is_shown: bool

    async def run(self, call: dict[str, Any]) -> dict[str, Any]:
        """Gives the node's `update`, its `interrupt`, or its command for the `parent` graph."""
        try:
            async with NodeOutput() as output:
                if self.is_shown and activity.info().attempt > 1:
                    await output.step()  # This withdraws what a killed worker wrote.
                return await self._run(call, output)
        except Exception as error:
            if failure := model_failure(error):
                raise failure from error
            raise

    async def _run(self, call: dict[str, Any], output: NodeOutput) -> dict[str, Any]:
        given = await values.load_state(call["input"], self.input_schema)
        known_ids = {it.id for it in messages_in(given)}
        given_lists = values.dump(values.lists_of(given))
        result = await self._invoke(given, call, output)
        if isinstance(result, GraphInterrupt):
            return {"interrupt": values.dump(result.args[0][0].value)}
        is_for_parent = isinstance(result, ParentCommand)
        update = replace(result.args[0], graph=Command.PARENT) if is_for_parent else result
        update = with_message_ids(update, self.message_keys, uuid.uuid4)
        new = [it for it in messages_in(update) if it.id not in known_ids]
        said = [it for it in new if isinstance(it, AIMessage)]
        if any(map(is_refusal, said)):
            raise ChatError(REFUSED)
        outcome = values.dump_update(update, given_lists)
        if self.is_shown:
            await output.add_result(said)
            outcome["shown_calls"] = [each["id"] for it in said for each in it.tool_calls]
        return outcome

    async def _invoke(self, given: Any, call: dict[str, Any], output: NodeOutput) -> Any:
        state = await values.load_state(call["state"]) if "state" in call else {}
        results: list[Any] = []

        async def run_node(_: Any, config: RunnableConfig) -> None:
            config["configurable"][_SCRATCHPAD].resume.extend(values.load(call["answers"]))
            try:
                results.append(await self.node.ainvoke(given, config))
            except (GraphInterrupt, ParentCommand) as signal:
                results.append(signal)

        make_schema: Any = TypedDict
        builder: Any = StateGraph(make_schema("State", dict.fromkeys(state, Any)))
        builder.add_node(self.node_name, run_node).add_edge(START, self.node_name)
        async for _, mode, item in builder.compile(store=self.store).astream(
            state,
            {"configurable": values.load(call["configurable"])},
            context=values.load(call["context"]),
            stream_mode=["messages", "custom"] if self.is_shown else ["updates"],
            subgraphs=True,
        ):
            if mode == "messages":
                await output.add_tokens(item[0])
            elif mode == "custom":
                data = to_jsonable_python(item, fallback=str)
                await (await output.step()).write({"type": "data-custom", "data": data})
        return results[0]
