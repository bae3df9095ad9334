"""Makes an agent durable, with all those that it can reach, and answers a chat's turns."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import agents
from agents import (
    Agent,
    FunctionTool,
    Model,
    ModelProvider,
    RunConfig,
    Runner,
    RunResult,
    UserError,
)

from tailrace.contrib.agents.options import check_named, merged
from tailrace.contrib.agents.screen import screen, text_to_answer
from tailrace.contrib.chat import ChatError, ToolCall, Turn, plain_message
from tailrace.contrib.openai_agents.models import DurableModel, arguments_of, latest_input
from tailrace.contrib.openai_agents.requests import Requests, key_of
from tailrace.contrib.openai_agents.tools import Contexts, durable_tool
from tailrace.interceptors import Plugin
from tailrace.workflow import ActivityOptions

# The runner would carry these out itself, in the workflow, and again on every replay.
_LOCAL_TOOLS = (
    agents.ComputerTool,
    agents.LocalShellTool,
    agents.ApplyPatchTool,
    agents.CustomTool,
)


# The library has no public way from a `handoff()` or an `as_tool()` back to its agent.
def _handoff_targets(agent: Agent[Any]) -> Iterator[Agent[Any]]:
    for each in agent.handoffs:
        target = each if isinstance(each, Agent) else each._agent_ref and each._agent_ref()
        if isinstance(target, Agent):
            yield target


def _agent_behind(tool: object) -> Agent[Any] | None:
    return getattr(tool, "_agent_instance", None)


def _neighbours(agent: Agent[Any]) -> Iterable[Agent[Any]]:
    return [*_handoff_targets(agent), *filter(None, map(_agent_behind, agent.tools))]


def _reachable(
    starts: Iterable[Agent[Any]], next_of: Callable[[Agent[Any]], Iterable[Agent[Any]]]
) -> dict[str, Agent[Any]]:
    found: dict[str, Agent[Any]] = {}
    unvisited = list(starts)
    while unvisited:
        agent = unvisited.pop()
        if agent.name not in found:
            found[agent.name] = agent
            unvisited += next_of(agent)
        elif found[agent.name] is not agent:
            raise UserError(f"Two agents are named {agent.name!r}, and activities go by that name.")
    return found


def _check_supported(agent: Agent[Any]) -> None:
    if agent.mcp_servers:
        raise UserError(
            f"The agent {agent.name!r} has `mcp_servers`, which a workflow cannot connect to. "
            "Use a HostedMCPTool, or call the server from a function tool."
        )
    for tool in agent.tools:
        if isinstance(tool, _LOCAL_TOOLS) or getattr(tool, "executor", None):
            raise UserError(
                f"The {type(tool).__name__} of the agent {agent.name!r} cannot be made durable. "
                "Use a function tool."
            )


class DurableAgent(Plugin):
    """A worker's plugin. It changes its agents, whose calls in a workflow are then activities.

    Args:
        agent: With it go the agents that it hands off to or uses as tools, and theirs.
        others: More agents that workflows run, such as a guardrail's. Their output is not shown.
        context_type: The type of the runs' `context`, unless that is plain JSON.
        model_provider: Finds the models that agents give by name.
        options: For all the activities, over the defaults.
        model_options: For model calls, over `options`.
        tool_options: For the calls of a tool, by its name, over `options`.
        show: Whether the tokens and tool calls of `agent`, and of those that it hands off to, go
            to the stream `output`.
    """

    def __init__(
        self,
        agent: Agent[Any],
        *others: Agent[Any],
        context_type: Any = None,
        model_provider: ModelProvider | None = None,
        options: ActivityOptions | None = None,
        model_options: ActivityOptions | None = None,
        tool_options: Mapping[str, ActivityOptions] | None = None,
        show: bool = True,
    ) -> None:
        self.agent = agent
        self._speakers = _reachable([agent], _handoff_targets)
        self._contexts = Contexts(context_type)
        self._provider = model_provider or agents.MultiProvider()
        self._options = merged(options)
        self._model_options = merged(options, model_options)
        self._tool_options = {key: merged(options, it) for key, it in (tool_options or {}).items()}
        everyone = _reachable([agent, *others], _neighbours).values()
        tool_names = {tool.name for each in everyone for tool in each.tools}
        check_named("tools", self._tool_options, tool_names)
        for each in everyone:
            _check_supported(each)
        models = [self._convert(it, show and it.name in self._speakers) for it in everyone]
        super().__init__(
            activities=[function for model in models for function in model.activities],
            failure_exception_types=[agents.AgentsException],
        )

    def _convert(self, agent: Agent[Any], is_shown: bool) -> DurableModel:
        given = agent.model
        if isinstance(given, DurableModel):
            return given
        # A copy counts as chosen, so it stays when the model's name is no longer in sight.
        agent.model_settings = replace(agent.model_settings)
        agent.model = model = DurableModel(
            f"{agent.name}.model",
            partial(self._model_for, given),
            Requests({key_of(tool): tool for tool in agent.tools}, agent.model_settings),
            self._model_options,
            is_shown=is_shown,
        )
        agent.tools = list(agent.tools)
        for index, tool in enumerate(agent.tools):
            if isinstance(tool, FunctionTool) and _agent_behind(tool) is None:
                name = f"{agent.name}.tools.{key_of(tool)}"
                options = self._tool_options.get(tool.name, self._options)
                agent.tools[index], function = durable_tool(tool, name, self._contexts, options)
                model.activities.append(function)
        return model

    def _model_for(self, given: Model | str | None) -> Model:
        return given if isinstance(given, Model) else self._provider.get_model(given)

    async def answer(
        self, turn: Turn, prompt: str | Sequence[Any] | None = None, **options: Any
    ) -> RunResult:
        """In `ChatWorkflow.answer`: runs the agent that spoke last, and asks for approvals.

        Args:
            turn: Its history must hold only what this method remembered.
            prompt: The content of the user's message. The default is the person's text.
            options: For `Runner.run`, such as `context`.
        """
        question = {"role": "user", "content": text_to_answer(turn) if prompt is None else prompt}
        earlier = [item for memory in turn.history for item in memory["items"]]
        last_name = turn.history[-1]["agent"] if turn.history else ""
        speaker = self._speakers.get(last_name, self.agent)
        # A replay would export its traces again.
        options.setdefault("run_config", RunConfig(tracing_disabled=True))
        seen: list[Any] = []
        latest_input.set(seen)
        try:
            with screen().answering():
                result = await _run_to_its_end(speaker, [*earlier, question], options)
        except BaseException as error:
            # The model's last input holds the calls that had finished, each with its result.
            asked_at = max((at for at, it in enumerate(seen) if it == question), default=len(seen))
            turn.remember({"agent": speaker.name, "items": [question, *seen[asked_at + 1 :]]})
            if isinstance(error, agents.AgentsException):
                raise ChatError(plain_message(error)) from error
            raise
        new = [it.to_input_item() for it in result.new_items if it.type != "tool_approval_item"]
        turn.remember({"agent": result.last_agent.name, "items": [question, *new]})
        return result


async def _run_to_its_end(agent: Agent[Any], items: Any, options: dict[str, Any]) -> RunResult:
    result = await Runner.run(agent, items, **options)
    while asked := result.interruptions:
        calls = [
            ToolCall(it.call_id or "", it.name or "", arguments_of(it.arguments)) for it in asked
        ]
        state = result.to_state()
        for item, decision in zip(asked, await screen().ask(calls), strict=True):
            if decision.approved:
                state.approve(item)
            else:
                state.reject(item, rejection_message=decision.reason or None)
        # The state holds the context, with the decisions.
        options.pop("context", None)
        result = await Runner.run(agent, state, **options)
    return result
