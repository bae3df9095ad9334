"""A chat's turn on a graph: the state that earlier turns left, and interrupts as approvals."""

from collections.abc import Callable, Sequence
from typing import Any

from langchain_core.messages import AIMessage, ToolMessage
from langgraph.types import Interrupt
from pydantic_core import to_jsonable_python

from tailrace import workflow
from tailrace.contrib.agents.runs import of_this_run
from tailrace.contrib.agents.screen import NO_RESULT, screen
from tailrace.contrib.chat import Decision, ToolCall
from tailrace.contrib.langgraph import values
from tailrace.contrib.langgraph.nodes import Interruptions

MESSAGES = "messages"

Resume = Callable[[Any, Decision], Any]


def recall(history: Sequence[Any]) -> dict[str, Any]:
    """The state that the turns of `history` left."""
    if not history:
        return {}
    messages: list[Any] = []
    for memory in history:
        if memory["replaces"]:
            messages.clear()
        messages += memory[MESSAGES]
    state: dict[str, Any] = values.load(history[-1]["state"] | {MESSAGES: messages})
    return state


def memory_of(earlier: list[Any], state: dict[str, Any]) -> dict[str, Any]:
    """What a turn leaves. Unless it changed the `earlier` messages, it holds only the new ones."""
    messages = _with_every_result(state.get(MESSAGES, []))
    replaces = messages[: len(earlier)] != earlier
    return {
        "replaces": replaces,
        MESSAGES: values.dump(messages if replaces else messages[len(earlier) :]),
        "state": {key: values.dump(it) for key, it in state.items() if key != MESSAGES},
    }


def _open_calls(messages: list[Any]) -> list[Any]:
    """The calls of the model's last message that have no result."""
    answered = set()
    for message in reversed(messages):
        if isinstance(message, AIMessage):
            return [it for it in message.tool_calls if it["id"] not in answered]
        answered.add(getattr(message, "tool_call_id", None))
    return []


def _with_every_result(messages: list[Any]) -> list[Any]:
    """Providers refuse a conversation in which a call has no result."""
    return messages + [
        ToolMessage(NO_RESULT, tool_call_id=it["id"], status="error", id=str(workflow.uuid4()))
        for it in _open_calls(messages)
    ]


def _actions_of(value: Any) -> list[Any]:
    """Those of an interrupt by LangChain's `HumanInTheLoopMiddleware`."""
    is_review = isinstance(value, dict) and "review_configs" in value
    return list(value.get("action_requests", ())) if is_review else []


def _own_call(name: str, value: Any) -> ToolCall:
    return ToolCall(str(workflow.uuid4()), name, to_jsonable_python(value, fallback=str))


def _calls_of(asked: Interrupt, open_calls: list[Any]) -> list[ToolCall]:
    if actions := _actions_of(asked.value):
        calls = []
        for action in actions:
            wanted = action["name"], action["args"]
            if same := next((it for it in open_calls if (it["name"], it["args"]) == wanted), None):
                open_calls.remove(same)
            calls.append(ToolCall(same["id"], *wanted) if same else _own_call(*wanted))
        return calls
    if call := of_this_run(Interruptions).call_by_interrupt.pop(asked.id, None):
        return [ToolCall(call["id"], call["name"], call["args"])]
    return [_own_call("interrupt", asked.value)]


def _review(decision: Decision) -> dict[str, Any]:
    if decision.approved:
        return {"type": "approve"}
    return {"type": "reject"} | ({"message": decision.reason} if decision.reason else {})


async def decide(
    interrupts: Sequence[Interrupt], messages: list[Any], resume: Resume
) -> dict[str, Any]:
    """Asks the person, and gives the value that each interrupt resumes with, by its id."""
    open_calls = _open_calls(messages)
    calls = [_calls_of(it, open_calls) for it in interrupts]
    decisions = iter(await screen().ask([call for each in calls for call in each]))
    answers = {}
    for asked, each in zip(interrupts, calls, strict=True):
        made = [next(decisions) for _ in each]
        if _actions_of(asked.value):
            answers[asked.id] = {"decisions": [_review(it) for it in made]}
        else:
            answers[asked.id] = resume(asked.value, made[0])
            if each[0].name == "interrupt":
                screen().show_output(each[0].id, "Approved.")
    return answers


async def may_go_on(nodes: Sequence[str], messages: list[Any]) -> bool:
    """At a breakpoint, asks about the calls that are to be made, or else about the next `nodes`."""
    calls = [ToolCall(it["id"], it["name"], it["args"]) for it in _open_calls(messages)]
    own = [] if calls else [_own_call("interrupt", {"next": list(nodes)})]
    is_approved = all(it.approved for it in await screen().ask(calls or own))
    if own:
        screen().show_output(own[0].id, "Approved.")
    for call in () if is_approved else calls:
        screen().show_denial(call.id)
    return is_approved
