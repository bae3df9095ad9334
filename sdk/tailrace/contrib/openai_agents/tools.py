"""A function tool whose calls are activities."""

import copy
from collections.abc import Callable
from typing import Any

from agents import FunctionTool, ToolOutputFileContent, ToolOutputImage, ToolOutputText, UserError
from agents.tool_context import ToolContext
from pydantic import TypeAdapter
from pydantic_core import to_json, to_jsonable_python

from tailrace import activity, workflow
from tailrace.contrib.agents.screen import screen
from tailrace.workflow import ActivityOptions

_STRUCTURED = (ToolOutputText, ToolOutputImage, ToolOutputFileContent)


class Contexts:
    """A run's `context`, of which a tool gets a copy. What it changes there is copied back."""

    def __init__(self, context_type: Any) -> None:
        self._is_typed = context_type is not None
        self._adapter: TypeAdapter[Any] = TypeAdapter(context_type or Any)

    def dump(self, context: Any) -> Any:
        if not (self._is_typed or isinstance(context, dict | list | str | int | float | None)):
            raise UserError(f"Give DurableAgent `context_type={type(context).__name__}`.")
        return self._adapter.dump_python(context, mode="json", round_trip=True, by_alias=True)

    def load(self, payload: Any) -> Any:
        return self._adapter.validate_json(to_json(payload))

    def copy_back(self, context: Any, sent: Any, returned: Any) -> None:
        """Field by field, so that tools that run at once keep each other's changes."""
        if isinstance(context, list):
            context[:] = self.load(returned)
            return
        own, before, after = (
            it if isinstance(it, dict) else vars(it)
            for it in (context, self.load(sent), self.load(returned))
        )
        for name in before.keys() - after.keys():
            own.pop(name, None)
        own.update(
            {name: it for name, it in after.items() if name not in before or before[name] != it}
        )


def _sendable(tool: FunctionTool, output: Any) -> dict[str, Any]:
    """`output` as JSON and, if the model would read that differently, as the text that it gets."""
    value = to_jsonable_python(output, bytes_mode="base64", inf_nan_mode="strings", fallback=str)
    items = output if isinstance(output, list | tuple) else [output]
    is_structured = tool.output_json_schema or all(isinstance(it, _STRUCTURED) for it in items)
    if is_structured or str(value) == str(output):
        return {"output": value}
    return {"output": value, "text": str(output)}


def durable_tool(
    tool: FunctionTool, name: str, contexts: Contexts, options: ActivityOptions
) -> tuple[FunctionTool, Callable[..., Any]]:
    """A copy of `tool` that in a workflow calls the activity `name`, and that activity."""

    @activity.defn(name=name)
    async def call_tool(call: dict[str, Any]) -> dict[str, Any]:
        context = ToolContext(
            contexts.load(call["context"]),
            tool_name=tool.name,
            tool_call_id=call["id"],
            tool_arguments=call["arguments"],
        )
        result = _sendable(tool, await tool.on_invoke_tool(context, call["arguments"]))
        after = contexts.dump(context.context)
        return result if after == call["context"] else result | {"context": after}

    async def invoke(context: ToolContext[Any], arguments: str) -> Any:
        if not workflow.in_workflow():
            return await tool.on_invoke_tool(context, arguments)
        sent = contexts.dump(context.context)
        call = {"id": context.tool_call_id, "arguments": arguments, "context": sent}
        result = await workflow.execute_activity(name, call, **options)
        if "context" in result:
            contexts.copy_back(context.context, sent, result["context"])
        screen().show_output(context.tool_call_id, result["output"])
        return result.get("text", result["output"])

    durable = copy.copy(tool)
    durable.on_invoke_tool = invoke
    return durable, call_tool
