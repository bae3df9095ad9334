"""What programs can rely on: the API, the SDK's public names and the flags, as a flat list.

A key names one thing, below its owner's key. To save a release's list, run this in its checkout:

    python tests/upgrades/interface.py openapi.yaml > tests/upgrades/saved/VERSION-interface.json
"""

import argparse
import inspect
import json
import re
import sys
import typing
from importlib import import_module
from pathlib import Path

import yaml

import app.cli
import tailrace.cli
from app.config import Config

SDK_MODULES = ("tailrace", "tailrace.workflow", "tailrace.activity", "tailrace.testing")
# With the errors, the classes whose constructors are public. The SDK makes the others.
MADE_BY_USERS = (
    "Client",
    "Lifecycle",
    "NewRecord",
    "Replayer",
    "RetryPolicy",
    "Transcript",
    "Worker",
)
UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems")
LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems")
PROTOCOL_METHODS = re.compile(r"__(a?enter|a?exit|a?iter|a?next|await|call|len|getitem|bool)__")
PLAIN = (str, int, float, bool, type(None))


def interface(document):
    facts = [*_api(document), *_sdk(), *_flags("tailrace", tailrace.cli.build_parser())]
    facts += _flags("tailrace-server", app.cli.build_parser())
    for name, field in Config.model_fields.items():
        facts.append((f"setting {name}", field.default if type(field.default) in PLAIN else True))
    return dict(sorted(facts, key=lambda fact: fact[0]))


def breaks(released, today):
    """What was removed or changed, and what is newly demanded of something released."""
    found = []
    for key, old in released.items():
        last, new = key.rpartition(" ")[2], today.get(key, "nothing")
        if last in ("required", *UPPER_BOUNDS, *LOWER_BOUNDS) and key not in today:
            continue
        is_wider = (last in UPPER_BOUNDS and new > old) or (last in LOWER_BOUNDS and new < old)
        if new != old and not is_wider:
            found.append(f"{key}: was {old}, is {new}")
    for key in sorted(today.keys() - released.keys()):
        thing, _, last = key.rpartition(" ")
        owner = thing.rpartition(" ")[0] if last == "required" else thing
        if last in ("required", "sent-as-null", *UPPER_BOUNDS, *LOWER_BOUNDS) and owner in released:
            found.append(f"{key}: is new")
    return found


def _api(document):
    requested = set()
    for path, methods in document["paths"].items():
        for method, operation in methods.items():
            key = operation["operationId"]
            yield key, f"{method.upper()} {path}, with {operation['x-access']} access"
            for parameter in operation["parameters"]:
                own = f"{key} {parameter['in']}:{parameter['name']}"
                yield from _schema(own, parameter["schema"])
                if parameter.get("required"):
                    yield f"{own} required", True
            if body := operation.get("requestBody"):
                yield from _schema(f"{key} body", body["content"]["application/json"]["schema"])
                requested |= _reachable(body, document)
            for status, response in operation["responses"].items():
                yield f"{key} {status}", True
                for media_type, media in response.get("content", {}).items():
                    yield from _schema(f"{key} {status} {media_type}", media["schema"])
    for name, schema in document["components"]["schemas"].items():
        yield from _schema(f"schema {name}", schema)
        for field, child in schema.get("properties", {}).items():
            key = f"schema {name} {field}"
            yield from _schema(key, child)
            if field in schema.get("required", ()):
                yield f"{key} {'required' if name in requested else 'always-sent'}", True
            if name not in requested and {"type": "null"} in child.get("anyOf", ()):
                yield f"{key} sent-as-null", True


def _reachable(value, document):
    found, pending = set(), [value]
    while pending:
        for name in set(re.findall(r'/schemas/(\w+)"', json.dumps(pending.pop()))) - found:
            found.add(name)
            pending.append(document["components"]["schemas"][name])
    return found


def _schema(key, schema):
    yield key, True
    if "default" in schema:
        yield f"{key} default", schema["default"]
    for choice in [schema, *schema.get("anyOf", ()), *schema.get("oneOf", ())]:
        if kind := choice.get("$ref", "").rpartition("/")[2] or choice.get("type"):
            yield f"{key} can-be:{kind}", True
        for value in choice.get("enum", [choice["const"]] if "const" in choice else ()):
            yield f"{key} can-be:{value!r}", True
        for bound in choice.keys() & {*UPPER_BOUNDS, *LOWER_BOUNDS}:
            yield f"{key} {bound}", choice[bound]
        for inner in ("items", "additionalProperties"):
            if isinstance(choice.get(inner), dict):
                yield from _schema(f"{key} {inner}", choice[inner])


def _sdk():
    # Some classes are not exported, but are what a public call returns.
    returned, seen = [type(tailrace.Client().namespaces)], set()
    for module in map(import_module, SDK_MODULES):
        own = [
            name
            for name, value in vars(module).items()
            if not name.startswith("_") and getattr(value, "__module__", "") == module.__name__
        ]
        for name in getattr(module, "__all__", own):
            yield from _object(f"{module.__name__}.{name}", getattr(module, name), returned)
    while returned:
        if (kind := returned.pop()) not in seen:
            seen.add(kind)
            if not any(kind in vars(import_module(it)).values() for it in SDK_MODULES[:2]):
                yield from _object(f"returned {kind.__name__}", kind, returned)


def _is_ours(value):
    return getattr(value, "__module__", "").partition(".")[0] == "tailrace"


def _object(key, value, returned):
    yield key, True
    if inspect.isfunction(value):
        yield from _signature(key, value, returned)
    if not (inspect.isclass(value) and _is_ours(value)):
        return
    if issubclass(value, BaseException):
        yield from ((f"{key} caught-as:{base.__name__}", True) for base in value.__mro__[1:-1])
    if key.split(".")[-1] in MADE_BY_USERS or issubclass(value, BaseException):
        yield from _signature(f"{key}()", value.__init__, [])
    for base in filter(_is_ours, value.__mro__):
        for name in [*vars(base), *inspect.get_annotations(base)]:
            if not name.startswith("_") or PROTOCOL_METHODS.fullmatch(name):
                yield from _member(f"{key}.{name}", value, name, returned)
        source = inspect.getsource(base)
        yield from (
            (f"{key}.{it}", True) for it in re.findall(r"self\.([a-z]\w*)(?=.* = )", source)
        )


def _member(key, owner, name, returned):
    yield key, True
    member = inspect.getattr_static(owner, name, None)
    if inspect.isfunction(function := getattr(member, "__func__", member)):
        yield from _signature(key, function, returned)


def _signature(key, function, returned):
    if not inspect.isfunction(function):
        return
    yield key, True
    signature, names = inspect.signature(function), inspect.unwrap(function).__globals__
    result = str(signature.return_annotation)
    if inspect.iscoroutinefunction(function) or re.match(r"[\w.]*(Awaitable|Coroutine)\[", result):
        yield f"{key} awaitable", True
    returned += [it for it in map(names.get, re.findall(r"\w+", result)) if _is_class_of_ours(it)]
    parameters = [it for it in signature.parameters.values() if it.name not in ("self", "cls")]
    for position, parameter in enumerate(parameters):
        if parameter.kind is parameter.VAR_KEYWORD:
            yield from ((f"{key} {name} by-name", True) for name in _keywords(parameter, names))
        elif parameter.kind is parameter.VAR_POSITIONAL:
            yield f"{key} *args", True
        else:
            yield from _parameter(key, position, parameter)


def _is_class_of_ours(value):
    return inspect.isclass(value) and _is_ours(value) and not value.__name__.startswith("_")


def _parameter(key, position, parameter):
    own = f"{key} {position if parameter.kind is parameter.POSITIONAL_ONLY else parameter.name}"
    if parameter.kind is not parameter.POSITIONAL_ONLY:
        yield f"{own} by-name", True
    if parameter.kind is not parameter.KEYWORD_ONLY:
        yield f"{own} position", position
    if parameter.default is parameter.empty:
        yield f"{own} required", True
    # None may give way to a marker for "not given", which a caller cannot tell from it.
    elif type(parameter.default) in PLAIN and parameter.default is not None:
        yield f"{own} default", parameter.default


def _keywords(parameter, names):
    """Those of `**options: Unpack[Options]`."""
    if isinstance(parameter.annotation, str):
        options = [names.get(it) for it in re.findall(r"\w+", parameter.annotation)]
    else:
        options = typing.get_args(parameter.annotation)
    return [name for it in options if typing.is_typeddict(it) for name in it.__annotations__]


def _flags(key, parser):
    yield key, True
    # argparse has no public way to list a parser's arguments.
    positional = [it for it in parser._actions if not it.option_strings]
    for action in parser._actions:
        if isinstance(action, argparse._SubParsersAction):
            for name, command in action.choices.items():
                yield from _flags(f"{key} {name}", command)
            continue
        for name in action.option_strings or [f"argument:{positional.index(action)}"]:
            yield f"{key} {name}", "switch" if action.nargs == 0 else "takes a value"
            if action.required and action.nargs not in ("?", "*"):
                yield f"{key} {name} required", True
            yield from ((f"{key} {name} can-be:{it}", True) for it in action.choices or ())


if __name__ == "__main__":
    print(json.dumps(interface(yaml.safe_load(Path(sys.argv[1]).read_text("utf-8"))), indent=0))
