"""`tailrace.temporal` has the installed `temporalio`'s public names, arguments and enums."""

import asyncio
import dataclasses
import enum
import inspect
import re
from datetime import timedelta
from importlib import import_module

import pytest

MODULES = (
    *("workflow", "activity", "client", "worker", "common", "exceptions", "converter", "testing"),
    *("service", "plugin", "runtime"),
)

# Each is a pattern for what is left out, as `module.Name`, `.member` or `(argument)`.
LEFT_OUT = {
    "Nexus": r"(?i:nexus)|\.Callback$|signal_with_start_workflow",
    "gRPC": r"Cloud|Service$|_service(_client)?$|grpc_status|GrpcCompression|DnsLoad"
    r"|PayloadLimitsConfig|check_health\(service",
    "protobuf": r"Proto|_proto$|_wrapper$|(en|de)code_\w*(failure|search_attribute)"
    r"|FailureConverter\.|raw_(info|callbacks|input|outcome)\)|start_workflow_response",
    "build id sets and overrides": r"BuildId|(?i:reachability)|build_id_compat|VersioningOverride"
    r"|ChildWorkflowInput.versioning_override|is_target_worker|PatchActivation",
    "time skipping for one run": r"TimeSkipp|(?i:fast_?forward)|schedule_current_time"
    r"|(?<!auto)_time_skipping_(v2|info|config|disabled)|[.(]time_skipping_",
    "external storage, serialization contexts": r"Storage|SerializationContext|_context$"
    r"|data_converter_override|(?i:transfer_?type)|payload_validation_error",
    "event groups": r"(?i:event_?group)",
    "slot suppliers and resource tuners": r"Slot|ResourceBased|create_(resource_based|composite)",
    "changing an activity's options, or naming an attempt by ids": r"ActivityOptions"
    r"|ActivityExecutionOptions|_options$|AsyncActivityIDReference",
    "the insides of runners and process pools": r"WorkflowInstance|WorkflowRunner\.|SharedHeartbeat"
    r"|SharedStateManager\.(new_event|\w*heartbeater)|WorkflowTaskAttempt|\(stack_level"
    r"|ContinueAsNewError",
    "what the server does not keep": r"Count\w*Group|get_current_history_size|random_seed_callback"
    r"|Schedule(List)?Description(\.memo|\(\w*(search_attributes|data_converter))"
    r"|ActivityExecutionDescription(\.(has_)?(input|result|outcome_failure)|\((canceled_reason"
    r"|current_retry_interval|expiration_time|last_attempt_\w+|last_deployment_\w+|start_delay"
    r"|total_heartbeat_count))",
    "typing protocols": r"\.(Callable|Method)\w*Param$|UpdateMethodMultiParam",
}
# What only the SDK builds is compared by its fields, in any order and with any defaults.
BUILT_BY_THE_SDK = r"(Input|Info|Description|Execution|Count|Iterator|BufferedMetric\w*)$"


def is_temporals(name, thing):
    is_public = not name.startswith("_") and not inspect.ismodule(thing)
    return is_public and getattr(thing, "__module__", "").startswith("temporalio")


def default_of(parameter):
    """Plain values are compared by their text. None, containers and other objects count as one."""
    default = parameter.default
    if default is parameter.empty:
        return "required"
    if repr(default) == "<factory>":
        return "made by a factory"
    return (
        repr(default)
        if isinstance(default, enum.Enum | str | float | int | timedelta)
        else "object"
    )


def argument_gaps(label, theirs, ours):
    try:
        wanted, have = (inspect.signature(it).parameters for it in (theirs, ours))
    except ValueError:
        return  # An exception with no `__init__` of its own has no signature.
    takes_any = any(it.kind is it.VAR_KEYWORD for it in have.values())
    for place, (name, it) in enumerate(wanted.items()):
        if name.startswith("_") or (takes_any and it.kind in (it.KEYWORD_ONLY, it.VAR_KEYWORD)):
            continue
        if name not in have:
            yield f"{label}({name})"
        elif it.kind is not it.KEYWORD_ONLY and list(have).index(name) != place:
            yield f"{label}({name}) is in another place"
        elif default_of(it) not in ("required", "made by a factory", default_of(have[name])):
            yield f"{label}({name}) has another default"


def class_gaps(label, theirs, ours):
    if issubclass(theirs, enum.Enum):
        if {k: v.value for k, v in theirs.__members__.items()} != {
            k: v.value for k, v in ours.__members__.items()
        }:
            yield f"{label} has other members"
        return
    if issubclass(theirs, dict):
        keys = getattr(ours, "__annotations__", theirs.__annotations__)
        yield from (f"{label}({name})" for name in theirs.__annotations__ if name not in keys)
        return
    fields = (
        {it.name for it in dataclasses.fields(ours)} if dataclasses.is_dataclass(ours) else set()
    )
    if not re.search(BUILT_BY_THE_SDK, label):
        if not issubclass(theirs, asyncio.Task):
            yield from argument_gaps(label, theirs, ours)
    elif dataclasses.is_dataclass(theirs) and not label.endswith("Iterator"):
        names = [it.name for it in dataclasses.fields(theirs) if not it.name.startswith("_")]
        yield from (f"{label}({it})" for it in names if it not in fields and not hasattr(ours, it))
    source = "".join(inspect.getsource(it) for it in ours.__mro__ if "tailrace" in it.__module__)
    for name, member in vars(theirs).items():
        if name.startswith("_") or name in fields:
            continue
        if not hasattr(ours, name):
            if not (isinstance(member, property) and re.search(rf"self\.{name}\b", source)):
                yield f"{label}.{name}"
        elif inspect.isroutine(member):
            yield from function_gaps(f"{label}.{name}", getattr(theirs, name), getattr(ours, name))


def function_gaps(label, theirs, ours):
    if inspect.iscoroutinefunction(theirs) != inspect.iscoroutinefunction(ours):
        yield f"{label} differs in being async"
    yield from argument_gaps(label, theirs, ours)


def gaps(module):
    theirs, ours = (import_module(f"{it}.{module}") for it in ("temporalio", "tailrace.temporal"))
    for name in getattr(theirs, "__all__", None) or vars(theirs):
        thing, label = getattr(theirs, name), f"{module}.{name}"
        is_imported = module == "plugin" and name != "SimplePlugin"
        if not (is_temporals(name, thing) and callable(thing)) or is_imported:
            continue
        if name not in vars(ours):
            yield label
        elif inspect.isclass(thing):
            yield from class_gaps(label, thing, vars(ours)[name])
        else:
            yield from function_gaps(label, thing, vars(ours)[name])


@pytest.mark.parametrize("module", MODULES)
def test_a_module_lacks_only_what_is_left_out(module):
    patterns = LEFT_OUT.values()
    assert [gap for gap in gaps(module) if not any(re.search(it, gap) for it in patterns)] == []


def test_each_exception_is_still_needed():
    found = [gap for module in MODULES for gap in gaps(module)]
    unused = [why for why, it in LEFT_OUT.items() if not any(re.search(it, gap) for gap in found)]
    assert unused == []
