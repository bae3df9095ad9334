"""Hands a worker a graph's nodes as activities, and answers a chat's turns with the graph."""

from collections.abc import Collection, Mapping
from typing import Any

from langchain_core.messages import HumanMessage
from langchain_core.runnables import RunnableConfig
from langgraph.channels import EphemeralValue, UntrackedValue
from langgraph.checkpoint.base import empty_checkpoint
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.errors import GraphRecursionError
from langgraph.graph.state import CompiledStateGraph
from langgraph.types import Command

from tailrace import workflow
from tailrace.contrib.agents.options import check_named, merged
from tailrace.contrib.agents.screen import screen, text_to_answer
from tailrace.contrib.chat import ChatError, Turn, plain_message
from tailrace.contrib.langgraph import turns
from tailrace.contrib.langgraph.conversion import Conversion, Graph
from tailrace.interceptors import Plugin
from tailrace.workflow import ActivityOptions

# LangGraph's own limit is in the thousands, which is more than a run's history holds.
MAX_STEPS = 100
_INTERRUPTS = "__interrupt__"


def _thread() -> RunnableConfig:
    return {"configurable": {"thread_id": workflow.info().workflow_id}}


def _saver_with(state: dict[str, Any], config: RunnableConfig) -> InMemorySaver:
    """As an input, `state` would go through the reducers, and lose its private keys."""
    saver = InMemorySaver()
    if state:
        checkpoint = empty_checkpoint()
        checkpoint["channel_values"] = dict(state)
        versions = checkpoint["channel_versions"]
        versions.update(dict.fromkeys(state, saver.get_next_version(None, None)))
        place: RunnableConfig = {"configurable": {**config["configurable"], "checkpoint_ns": ""}}
        saver.put(place, checkpoint, {"source": "update", "step": -1, "parents": {}}, versions)
    return saver


class DurableGraph(Plugin):
    """A worker's plugin, with an activity for each node of `graph` and of its subgraphs.

    Args:
        graph: A compiled `StateGraph`. Its store is used; the history replaces its checkpointer.
        name: What the activities' names start with. The default is the graph's name.
        options: For all the activities, over the defaults.
        node_options: For a node, by its name, over `options`.
        tool_options: For the calls of a `ToolNode`'s tool, by its name, over the node's options.
        show: Whether messages and tool calls go to the stream `output`; or the nodes whose do.
    """

    def __init__(
        self,
        graph: Graph,
        *,
        name: str | None = None,
        options: ActivityOptions | None = None,
        node_options: Mapping[str, ActivityOptions] | None = None,
        tool_options: Mapping[str, ActivityOptions] | None = None,
        show: bool | Collection[str] = True,
    ) -> None:
        if not isinstance(graph, CompiledStateGraph):
            raise TypeError(f"give the result of a StateGraph's compile(), not {graph!r}")
        node_options, tool_options = node_options or {}, tool_options or {}
        for each in tool_options.values():
            merged(each)
        shown = dict.fromkeys(
            () if isinstance(show, bool) else [show] if isinstance(show, str) else show
        )
        conversion = Conversion(
            options, node_options, tool_options, lambda it: show is True or it in shown, graph.store
        )
        self._graph = conversion.convert(graph, name or graph.get_name())
        check_named("nodes", {**node_options, **shown}, conversion.node_names)
        check_named("tools", tool_options, conversion.tool_names)
        super().__init__(
            activities=conversion.activities, failure_exception_types=[GraphRecursionError]
        )

    def new_thread(self) -> Graph:
        """In a workflow: the graph, with a new checkpointer and a default `thread_id`.

        Use its `ainvoke`, also with `Command(resume=...)`, and its other async methods.
        """
        return self._graph.copy({"checkpointer": InMemorySaver()}).with_config(_thread())

    async def answer(
        self,
        turn: Turn,
        update: Mapping[str, Any] | None = None,
        *,
        resume: turns.Resume = lambda _, decision: decision.approved,
        config: RunnableConfig | None = None,
        context: Any = None,
    ) -> dict[str, Any]:
        """In `ChatWorkflow.answer`: runs the graph on the chat's state, and gives the new state.

        Args:
            turn: Its history must hold only what this method remembered.
            update: The graph's input. The default adds the person's text to `messages`.
            resume: Given an interrupt's value and the person's decision, it gives what `interrupt`
                returns. The default gives whether they approved.
            config: For the graph.
            context: For the graph.
        """
        if turns.MESSAGES not in self._graph.channels:
            raise TypeError("to answer a chat, the graph's state needs the key `messages`")
        given: Any = update or {turns.MESSAGES: [HumanMessage(text_to_answer(turn))]}
        state = turns.recall(turn.history)
        earlier = state.get(turns.MESSAGES, [])
        config = {"recursion_limit": MAX_STEPS, **(config or {})}
        config["configurable"] = _thread()["configurable"] | config.get("configurable", {})
        graph = self._graph.copy({"checkpointer": _saver_with(state, config)})
        try:
            with screen().answering():
                while True:
                    async for latest in graph.astream(
                        given, config, context=context, stream_mode="values", durability="exit"
                    ):
                        state = {
                            key: it for key, it in latest.items() if key != _INTERRUPTS
                        } or state
                    stopped = await graph.aget_state(config)
                    messages = state.get(turns.MESSAGES, [])
                    if stopped.interrupts:
                        given = Command(
                            resume=await turns.decide(stopped.interrupts, messages, resume)
                        )
                    elif stopped.next and await turns.may_go_on(stopped.next, messages):
                        given = None
                    else:
                        return state
        except GraphRecursionError as error:
            raise ChatError(plain_message(error)) from error
        finally:
            turn.remember(turns.memory_of(earlier, self._lasting(state)))

    def _lasting(self, state: dict[str, Any]) -> dict[str, Any]:
        channels = self._graph.channels
        brief = (EphemeralValue, UntrackedValue)
        return {key: it for key, it in state.items() if not isinstance(channels.get(key), brief)}
