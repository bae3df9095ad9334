"""The arguments of a call to a model, as JSON for an activity and back."""

from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, NoReturn

from agents import AgentOutputSchemaBase, Handoff, ModelSettings, ModelTracing, Tool, UserError
from pydantic_core import to_jsonable_python

from tailrace.contrib.agents.runs import load_list, store_list

_HANDOFF_FIELDS = (
    "tool_name",
    "tool_description",
    "input_json_schema",
    "agent_name",
    "strict_json_schema",
)
# The runner acts on these itself.
_RUNNER_SETTINGS = ("retry",)


def _only_in_workflow(*_: object) -> NoReturn:
    raise RuntimeError("this runs in the workflow, and a model is only told of it")


@dataclass
class _OutputSchema(AgentOutputSchemaBase):
    title: str
    schema: dict[str, Any]
    is_strict: bool

    def is_plain_text(self) -> bool:
        return False

    def name(self) -> str:
        return self.title

    def json_schema(self) -> dict[str, Any]:
        return self.schema

    def is_strict_json_schema(self) -> bool:
        return self.is_strict

    def validate_json(self, json_str: str) -> Any:
        _only_in_workflow()


def key_of(tool: Tool) -> str:
    """What tells `tool` from its agent's others. Hosted MCP tools all have one name."""
    label = getattr(tool, "tool_config", {}).get("server_label")
    return f"{tool.name}:{label}" if label else getattr(tool, "qualified_name", tool.name)


@dataclass(frozen=True)
class Requests:
    """Every worker has an agent's `tools` and `settings`, so a request only refers to them.

    That also keeps any key in the settings' headers out of the history.
    """

    tools: Mapping[str, Tool]
    settings: ModelSettings

    def dump(self, call: Mapping[str, Any]) -> dict[str, Any]:
        """In a workflow. `call` holds the arguments of `Model.get_response`, by name."""
        items, schema = call["input"], call["output_schema"]
        if isinstance(items, str):
            items = [{"role": "user", "content": items}]
        keys = [key_of(tool) for tool in call["tools"]]
        if unknown := [key for key in keys if key not in self.tools]:
            raise UserError(f"The tool {unknown[0]!r} was added after the agent was made durable.")
        wire = {
            **call,
            "input": store_list(to_jsonable_python(items)),
            "model_settings": self._changed(call["model_settings"]),
            "tools": keys,
            "output_schema": None
            if schema is None or schema.is_plain_text()
            else [schema.name(), schema.json_schema(), schema.is_strict_json_schema()],
            "handoffs": [
                {name: getattr(it, name) for name in _HANDOFF_FIELDS} for it in call["handoffs"]
            ],
        }
        return dict(to_jsonable_python(wire))

    def _changed(self, settings: ModelSettings) -> dict[str, Any]:
        return {
            it.name: getattr(settings, it.name)
            for it in fields(settings)
            if it.name not in _RUNNER_SETTINGS
            and getattr(settings, it.name) != getattr(self.settings, it.name)
        }

    async def load(self, wire: Mapping[str, Any]) -> dict[str, Any]:
        """In an activity: the arguments again."""
        return {
            **wire,
            "input": await load_list(wire["input"]),
            "model_settings": replace(self.settings, **wire["model_settings"]),
            "tools": [self.tools[key] for key in wire["tools"]],
            "output_schema": wire["output_schema"] and _OutputSchema(*wire["output_schema"]),
            "handoffs": [
                Handoff(**it, on_invoke_handoff=_only_in_workflow) for it in wire["handoffs"]
            ],
            "tracing": ModelTracing.DISABLED,
        }
