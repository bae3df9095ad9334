"""Builds a graph again, with activities in place of its nodes."""

import copy
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from langgraph import types
from langgraph.graph import StateGraph, add_messages
from langgraph.graph.state import CompiledStateGraph
from langgraph.store.base import BaseStore

from tailrace import activity, workflow
from tailrace.contrib.agents.options import merged
from tailrace.contrib.langgraph.activities import NodeActivity, with_message_ids
from tailrace.contrib.langgraph.nodes import Inline, RemoteNode
from tailrace.converter import RetryPolicy
from tailrace.workflow import ActivityOptions

Graph = CompiledStateGraph[Any, Any, Any, Any]


def message_keys(builder: StateGraph[Any, Any, Any, Any]) -> list[str]:
    reducers = {key: getattr(it, "operator", None) for key, it in builder.channels.items()}
    # `add_messages(format=...)` gives a partial.
    return [key for key, it in reducers.items() if add_messages in (it, getattr(it, "func", None))]


class _Replayable(Graph):
    """LangGraph would give the messages of an input random ids. `ainvoke` also comes here."""

    def astream(self, input: Any, *arguments: Any, **named: Any) -> Any:  # noqa: A002
        given = with_message_ids(input, message_keys(self.builder), workflow.uuid4)
        return super().astream(given, *arguments, **named)


def _own_options(spec: Any) -> ActivityOptions:
    """A node's retry policy and timeout become its activity's."""
    options: ActivityOptions = {}
    if policy := spec.retry_policy:
        policy = policy if isinstance(policy, types.RetryPolicy) else policy[0]
        options["retry_policy"] = RetryPolicy(
            initial_interval=policy.initial_interval,
            backoff_coefficient=policy.backoff_factor,
            maximum_interval=policy.max_interval,
            maximum_attempts=policy.max_attempts,
        )
    if spec.timeout and spec.timeout.run_timeout:
        options["start_to_close_timeout"] = spec.timeout.run_timeout
    return options


@dataclass
class Conversion:
    options: ActivityOptions | None
    node_options: Mapping[str, ActivityOptions]
    tool_options: Mapping[str, ActivityOptions]
    is_shown: Callable[[str], bool]
    store: BaseStore | None
    activities: list[Callable[..., Any]] = field(default_factory=list)
    node_names: set[str] = field(default_factory=set)
    tool_names: set[str] = field(default_factory=set)

    def convert(self, graph: Graph, prefix: str) -> Graph:
        """`graph` stays as it is. The activities' names start with `prefix`."""
        builder = copy.copy(graph.builder)
        builder.nodes = {
            name: self._convert_node(builder, name, spec, f"{prefix}.{name}")
            for name, spec in graph.builder.nodes.items()
        }
        builder.branches = defaultdict(dict)
        for source, branches in graph.builder.branches.items():
            for name, branch in branches.items():
                builder.branches[source][name] = branch._replace(path=Inline(branch.path))
        # Compiling `graph` has put the defaults into its nodes already.
        builder._node_defaults = type(builder._node_defaults)()
        compiled = builder.compile(
            checkpointer=graph.checkpointer if isinstance(graph.checkpointer, bool) else None,
            interrupt_before=_names(graph.interrupt_before_nodes),
            interrupt_after=_names(graph.interrupt_after_nodes),
            name=graph.name,
        )
        compiled.__class__ = _Replayable
        return compiled.with_config(graph.config)

    def _convert_node(self, builder: Any, name: str, spec: Any, activity_name: str) -> Any:
        node = spec.runnable
        if isinstance(node, CompiledStateGraph):
            return replace(spec, runnable=self.convert(node, activity_name))
        if spec.is_error_handler:
            return replace(spec, runnable=Inline(node))
        self.node_names.add(name)
        self.tool_names.update(getattr(node, "tools_by_name", ()))
        target = NodeActivity(
            name, node, spec.input_schema, message_keys(builder), self.store, self.is_shown(name)
        )

        @activity.defn(name=activity_name)
        async def run_node(call: dict[str, Any]) -> dict[str, Any]:
            return await target.run(call)

        self.activities.append(run_node)
        options = merged(self.options, _own_options(spec), self.node_options.get(name))
        remote = RemoteNode(activity_name, target, builder.channels, options, self.tool_options)
        return replace(spec, runnable=remote, retry_policy=None, cache_policy=None, timeout=None)


def _names(nodes: Any) -> Any:
    return nodes if nodes == "*" else list(nodes)
