"""What stands in for a graph's nodes and edges in a workflow."""

import asyncio
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NoReturn

from langchain_core.messages import AIMessage
from langchain_core.runnables import Runnable, RunnableConfig
from langgraph.errors import GraphInterrupt
from langgraph.prebuilt import ToolNode
from langgraph.runtime import get_runtime
from langgraph.types import Command, interrupt

from tailrace import workflow
from tailrace.contrib.agents.runs import of_this_run
from tailrace.contrib.agents.screen import screen
from tailrace.contrib.langgraph import values
from tailrace.contrib.langgraph.activities import NodeActivity
from tailrace.contrib.langgraph.showing import messages_in, show_outcomes
from tailrace.workflow import ActivityOptions

# How a ToolNode that is sent only a call reads the state. There is no public name for it.
_READ_STATE = "__pregel_read"


@dataclass
class _Progress:
    """LangGraph runs an interrupted node again from its start. This spares what had finished."""

    updates: dict[int, Any] = field(default_factory=dict)
    """By the number of the part: a ToolNode has one for each call, and any other node has one."""
    questions: list[tuple[int, Any]] = field(default_factory=list)


@dataclass
class Interruptions:
    progress_by_task: dict[str, _Progress] = field(default_factory=dict)
    call_by_interrupt: dict[str, Any] = field(default_factory=dict)
    """The tool call that each interrupt came from, if it came from one."""


class _OnlyAsync(Runnable[Any, Any]):
    def invoke(self, *_: Any, **__: Any) -> NoReturn:
        raise RuntimeError("in a workflow, run a graph with `await graph.ainvoke(...)`")


class Inline(_OnlyAsync):
    """Runs an edge's function in the workflow. LangGraph would give a plain `def` a thread."""

    def __init__(self, inner: Runnable[Any, Any]) -> None:
        self._inner = inner

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Any:  # noqa: A002
        if getattr(self._inner, "func", None) is None:
            return await self._inner.ainvoke(input, config)
        return self._inner.invoke(input, config)


@dataclass(eq=False)
class RemoteNode(_OnlyAsync):
    """Calls the node's activity."""

    activity_name: str
    target: NodeActivity
    state_keys: Collection[str]
    options: ActivityOptions
    tool_options: Mapping[str, ActivityOptions]

    async def ainvoke(self, input: Any, config: RunnableConfig | None = None, **_: Any) -> Any:  # noqa: A002
        settings = (config or {})["configurable"]
        tasks, task_id = of_this_run(Interruptions).progress_by_task, settings["checkpoint_ns"]
        progress = tasks.pop(task_id, None) or _Progress()
        calls = self._tool_calls(input)
        parts = [[call] for call in calls] or [input]
        answers: list[list[Any]] = [[] for _ in parts]
        answered = 0

        async def run_part(number: int) -> None:
            call = calls[number] if calls else None
            outcome = await self._call(parts[number], call, answers[number], settings)
            if "interrupt" in outcome:
                progress.questions.append((number, values.load(outcome["interrupt"])))
            else:
                progress.updates[number] = values.load_update(outcome, parts[number])
                screen().open_ids.update(outcome.get("shown_calls", ()))
                show_outcomes(progress.updates[number])

        while len(progress.updates) < len(parts):
            for number, question in progress.questions[answered:]:
                try:
                    answers[number].append(interrupt(question))
                except GraphInterrupt as signal:
                    tasks[task_id] = progress
                    if calls:
                        asking = of_this_run(Interruptions).call_by_interrupt
                        asking[signal.args[0][0].id] = calls[number]
                    raise
            answered = len(progress.questions)
            await _all([run_part(it) for it in range(len(parts)) if it not in progress.updates])
        return _combined([progress.updates[it] for it in range(len(parts))])

    def _tool_calls(self, given: Any) -> list[Any]:
        """Those that a ToolNode is to make, each of which gets an activity of its own."""
        if not isinstance(self.target.node, ToolNode):
            return []
        if isinstance(given, list):
            return [it for it in given if isinstance(it, dict) and it.get("type") == "tool_call"]
        if isinstance(given, dict) and given.get("__type") == "tool_call_with_context":
            return [given["tool_call"]]
        said = values.lists_of(given).get(self.target.node._messages_key, [])
        said = [it for it in messages_in(said) if isinstance(it, AIMessage)]
        return list(said[-1].tool_calls) if said else []

    async def _call(
        self, given: Any, tool_call: Any, answers: list[Any], settings: dict[str, Any]
    ) -> dict[str, Any]:
        own = {key: it for key, it in settings.items() if not key.startswith(("__", "checkpoint_"))}
        call = {
            "input": values.store_state(given, self.target.input_schema),
            "answers": values.dump(answers),
            "configurable": values.dump(own),
            "context": values.dump(get_runtime().context),
        }
        options = self.options.copy()
        if tool_call is not None:
            call["state"] = values.store_state(settings[_READ_STATE](list(self.state_keys), False))
            options["summary"] = tool_call["name"]
            options.update(self.tool_options.get(tool_call["name"], {}))
        outcome: dict[str, Any] = await workflow.execute_activity(
            self.activity_name, call, **options
        )
        return outcome


async def _all(work: list[Any]) -> None:
    """When one fails the others are cancelled, and its error is raised as it is."""
    tasks = [asyncio.create_task(it) for it in work]
    try:
        await asyncio.gather(*tasks)
    finally:
        for task in tasks:
            task.cancel()


def _combined(updates: list[Any]) -> Any:
    """The results of a ToolNode's calls, as one result."""
    if len(updates) == 1:
        return updates[0]
    each = [it for update in updates for it in (update if isinstance(update, list) else [update])]
    if any(isinstance(it, Command) for it in each):
        return [it if isinstance(it, Command) else Command(update=it) for it in each]
    return {key: [message for it in each for message in it[key]] for key in each[0]}
