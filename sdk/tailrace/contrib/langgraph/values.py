"""A graph's values as JSON, and back with their types.

What JSON lacks becomes `{"$": KIND, "value": ...}`. Messages and commands stay readable there. Any
other object goes through the serializer of LangGraph's own checkpoints.
"""

import base64
import math
from collections.abc import Callable
from dataclasses import fields
from typing import Any

from langchain_core.messages import BaseMessage, messages_from_dict
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.types import Command, Send
from pydantic import BaseModel

from tailrace.contrib.agents.runs import load_list, store_list

KIND = "$"
_serializer = JsonPlusSerializer()


def _tagged(kind: str, value: Any) -> dict[str, Any]:
    return {KIND: kind, "value": value}


def dump(value: Any) -> Any:
    kind = type(value)
    if value is None or kind in (str, bool, int) or (kind is float and math.isfinite(value)):
        return value
    if kind is list:
        return [dump(it) for it in value]
    if kind is dict and KIND not in value and all(type(key) is str for key in value):
        return {key: dump(it) for key, it in value.items()}
    if kind is tuple:
        return _tagged("tuple", dump(list(value)))
    if isinstance(value, BaseMessage):
        data = dump(value.model_dump(exclude_defaults=True))
        return _tagged("message", {"type": value.type, "data": data})
    if isinstance(value, Command):
        return _tagged("command", dump({it.name: getattr(value, it.name) for it in fields(value)}))
    if isinstance(value, Send):
        return _tagged("send", dump([value.node, value.arg]))
    form, data = _serializer.dumps_typed(value)
    return _tagged("object", [form, base64.b64encode(data).decode()])


_BUILDERS: dict[str, Callable[[Any], Any]] = {
    "tuple": tuple,
    "message": lambda it: messages_from_dict([it])[0],
    "command": lambda it: Command(**it),
    "send": lambda it: Send(*it),
    "object": lambda it: _serializer.loads_typed((it[0], base64.b64decode(it[1]))),
}


def load(payload: Any) -> Any:
    if isinstance(payload, list):
        return [load(it) for it in payload]
    if not isinstance(payload, dict):
        return payload
    if KIND in payload:
        return _BUILDERS[payload[KIND]](load(payload["value"]))
    return {key: load(it) for key, it in payload.items()}


def store_state(state: Any, schema: Any = None) -> dict[str, Any]:
    """In a workflow: `state` for an activity, with each item of its lists stored once in the run.

    An instance of `schema` is taken apart, and `load_state` must be given the same one.
    """
    is_instance = type(state) is schema and (
        isinstance(state, BaseModel) or hasattr(state, "__dict__")
    )
    named = dump(dict(vars(state)) if is_instance else state)
    if isinstance(named, list) and named and isinstance(state[0], BaseMessage):
        return {"list": store_list(named)}
    if not isinstance(named, dict) or KIND in named:
        return {"value": named}
    lists = {key: store_list(it) for key, it in named.items() if it and isinstance(it, list)}
    rest = {key: it for key, it in named.items() if key not in lists}
    return {"fields": rest, "lists": lists, "is_instance": is_instance}


async def load_state(stored: dict[str, Any], schema: Any = None) -> Any:
    if "value" in stored:
        return load(stored["value"])
    if "list" in stored:
        return load(await load_list(stored["list"]))
    lists = {key: await load_list(it) for key, it in stored["lists"].items()}
    named = load(stored["fields"] | lists)
    return schema(**named) if stored["is_instance"] else named


def lists_of(state: Any) -> dict[str, list[Any]]:
    named = state if isinstance(state, dict) else getattr(state, "__dict__", {})
    return {key: it for key, it in named.items() if it and isinstance(it, list)}


def dump_update(update: Any, given: dict[str, Any]) -> dict[str, Any]:
    """What a node returned. A list that only extends the one in `given` is sent without that part.

    Args:
        update: The node's result.
        given: The dumped lists of its input, from before it ran.
    """
    payload, extended = dump(update), []
    if type(update) is dict and KIND not in payload:
        for key, start in given.items():
            if isinstance(whole := payload.get(key), list) and whole[: len(start)] == start:
                payload[key] = whole[len(start) :]
                extended.append(key)
    return {"update": payload, "extended": extended}


def load_update(outcome: dict[str, Any], state: Any) -> Any:
    update = load(outcome["update"])
    for key in outcome["extended"]:
        update[key] = lists_of(state)[key] + update[key]
    return update
