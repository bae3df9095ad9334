"""The parameters of pydantic-ai's operations, as JSON for an activity and back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Generic, TypeVar

from pydantic import PydanticSchemaGenerationError, TypeAdapter
from pydantic_ai import RunContext, ToolDefinition, UserError, durable_exec
from pydantic_ai.agent import AbstractAgent
from pydantic_ai.durable_exec import JSON_CODEC, DurabilityEngineSpec, DurableRunContext
from pydantic_ai.messages import ModelMessage, ModelResponse
from pydantic_ai.models import ModelRequestContext, ModelRequestParameters
from pydantic_ai.toolsets import FunctionToolset
from pydantic_ai.workspaces import WorkspaceRef
from pydantic_core import to_json

Params = TypeVar("Params")
Wire = dict[str, Any]

ENGINE_SPEC = DurabilityEngineSpec(
    engine_name="Tailrace",
    durable_unit_noun="activity",
    durable_unit_plural="activities",
    durable_container_noun="workflow",
    codec=JSON_CODEC,
    toolset_lifecycles={
        "function": "enter-outside-durable",
        "mcp": "enter-outside-durable",
        "dynamic": "enter-never",
    },
    unsupported_runtime_toolset_kinds=frozenset({"function", "mcp", "dynamic"}),
    thread_wakeable_loop=False,
    _records_unit_failures=True,
)

# A field that is not here is plain JSON. They are built now, since workflow code must be quick.
_ADAPTERS: dict[str, TypeAdapter[Any]] = {
    "messages": TypeAdapter(list[ModelMessage]),
    "model_request_parameters": TypeAdapter(ModelRequestParameters),
    "response": TypeAdapter(ModelResponse),
    "tool_def": TypeAdapter(ToolDefinition | None),
    "call": TypeAdapter(durable_exec.WorkspaceCall),
    "ref": TypeAdapter(WorkspaceRef | None),
}
_ANY: TypeAdapter[Any] = TypeAdapter(Any)
_CONTEXT_FIELDS = ("ctx", "run_context")


class Contexts:
    """A run's context, with its `deps`, as JSON and back."""

    def __init__(self, agent: AbstractAgent[Any, Any], kind: type[DurableRunContext[Any]]) -> None:
        self._agent = agent
        self._kind = kind
        try:
            self._deps: TypeAdapter[Any] = TypeAdapter(agent.deps_type)
        except PydanticSchemaGenerationError as error:
            raise UserError(
                f"Activities get `deps` as JSON, and {agent.deps_type!r} cannot become that. "
                "Keep clients and connections outside it, such as in a module."
            ) from error

    def dump(self, context: RunContext[Any]) -> Wire:
        deps = self._deps.dump_python(context.deps, mode="json", round_trip=True, by_alias=True)
        if self._agent.deps_type in (object, type(None)) and deps != context.deps:
            raise UserError(f"Give the agent `deps_type={type(context.deps).__name__}`.")
        fields = self._kind.serialize_run_context(context)
        return {"fields": _ANY.dump_python(fields, mode="json"), "deps": deps}

    def load(self, wire: Wire) -> RunContext[Any]:
        deps = self._deps.validate_json(to_json(wire["deps"]))
        return self._kind.restore(
            wire["fields"], deps=deps, agent=self._agent, engine_spec=ENGINE_SPEC
        )


@dataclass
class _Transport(Generic[Params]):
    """Sends the fields that `take_apart` gives, and calls `build` with them on the other side."""

    contexts: Contexts
    build: Callable[..., Params]
    take_apart: Callable[[Params], Wire]

    def dump(self, params: Params) -> Wire:
        return {name: self._dump(name, it) for name, it in self.take_apart(params).items()}

    def load(self, payload: Wire, *, runtime: object) -> Params:
        return self.build(**{name: self._load(name, it) for name, it in payload.items()})

    def _dump(self, name: str, value: Any) -> Any:
        if name in _CONTEXT_FIELDS and value is not None:
            return self.contexts.dump(value)
        return _ADAPTERS.get(name, _ANY).dump_python(value, mode="json", by_alias=True)

    def _load(self, name: str, value: Any) -> Any:
        if name in _CONTEXT_FIELDS and value is not None:
            return self.contexts.load(value)
        return _ADAPTERS[name].validate_python(value) if name in _ADAPTERS else value


def _call_fields(params: durable_exec.ToolsetCallToolParams) -> Wire:
    fields = dict(vars(params))
    tool = fields.pop("tool")
    if original_name := getattr(tool, "original_name", None):
        fields["original_name"] = original_name
    return fields | {"tool_def": tool.tool_def}


def _call_of(
    toolset: Any,
    name: str,
    tool_args: Wire,
    ctx: RunContext[Any],
    tool_def: ToolDefinition,
    **naming: str,
) -> durable_exec.ToolsetCallToolParams:
    tool = toolset.tool_for_tool_def(tool_def, ctx=ctx, **naming)
    return durable_exec.ToolsetCallToolParams(name, tool_args=tool_args, ctx=ctx, tool=tool)


def _compaction_fields(params: durable_exec.ModelCompactMessagesParams) -> Wire:
    fields = dict(vars(params))
    request = fields.pop("request_context")
    names = ("messages", "model_settings", "model_request_parameters")
    return fields | {name: getattr(request, name) for name in names}


def _compaction_of(
    model_id: str | None, instructions: str | None, run_context: RunContext[Any], **request: Any
) -> durable_exec.ModelCompactMessagesParams:
    request["model"] = None  # The operation finds it by its id.
    return durable_exec.ModelCompactMessagesParams(
        model_id,
        request_context=ModelRequestContext(**request),
        instructions=instructions,
        run_context=run_context,
    )


class Transports(durable_exec.ParameterTransports):
    def __init__(self, contexts: Contexts) -> None:
        self._contexts = contexts

    def _of(self, build: Callable[..., Any], take_apart: Callable[[Any], Wire] = vars) -> Any:
        return _Transport(self._contexts, build, take_apart)

    def model_request(self, result_type: object) -> Any:
        return self._of(durable_exec.ModelRequestParams)

    def compact_messages(self) -> Any:
        return self._of(_compaction_of, _compaction_fields)

    def cancel_suspended_response(self) -> Any:
        return self._of(durable_exec.ModelCancelSuspendedResponseParams)

    def capability_operation(self, declaration: object) -> Any:
        return self._of(durable_exec.CapabilityOperationParams)

    def workspace_call(self) -> Any:
        return self._of(durable_exec.WorkspaceCallParams)

    def function_call(self, toolset: object) -> Any:
        return self._of(partial(_call_of, toolset), _call_fields)

    def mcp_call(self, toolset: object) -> Any:
        return self.function_call(toolset)

    def dynamic_call(self, toolset: object) -> Any:
        return self._of(durable_exec.DynamicToolsetCallToolParams)

    def get_tools(self, toolset: object) -> Any:
        return self._of(durable_exec.ToolsetGetToolsParams)

    get_instructions = dynamic_get_tools = get_tools

    async def prepare_function_call(
        self, toolset: FunctionToolset[Any], params: durable_exec.ToolsetCallToolParams
    ) -> durable_exec.ToolsetCallToolParams:
        return await durable_exec.revalidate_function_call(toolset, params, engine_spec=ENGINE_SPEC)
