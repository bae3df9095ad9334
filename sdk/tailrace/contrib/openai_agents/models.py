"""A model whose calls are activities."""

import inspect
from collections.abc import AsyncIterator, Callable
from contextvars import ContextVar
from typing import Any

from agents import Model, ModelBehaviorError, ModelResponse, Usage, UserError
from agents.items import TResponseStreamEvent

# The runner turns off the client's own retries with this. It has no public name.
from agents.models._retry_runtime import provider_managed_retries_disabled
from openai.types.responses import Response, ResponseCompletedEvent
from pydantic_core import from_json

from tailrace import activity, workflow
from tailrace.contrib.agents.errors import client_error
from tailrace.contrib.agents.screen import screen
from tailrace.contrib.chat import ChatError, ModelStep, provider_error
from tailrace.contrib.chat.failures import REFUSED
from tailrace.contrib.openai_agents.requests import Requests
from tailrace.errors import ApplicationError
from tailrace.workflow import ActivityOptions

_SIGNATURE = inspect.signature(Model.get_response)
# The rest of a response repeats the request.
_KEPT_FIELDS = {"id", "output", "usage", "status"}
_REASONING_EVENTS = ("response.reasoning_summary_text.delta", "response.reasoning_text.delta")

latest_input: ContextVar[list[Any]] = ContextVar("tailrace_latest_input")
"""If it is set, each call that is shown replaces its items with the call's input."""


def arguments_of(text: str | None) -> Any:
    """A call's arguments to show. A model can write ones that are not JSON."""
    try:
        return from_json(text or "{}", allow_inf_nan=False)
    except ValueError:
        return text


def _calls_to_show(response: Response, wire: dict[str, Any]) -> list[Any]:
    handoffs = {it["tool_name"] for it in wire["handoffs"]}
    return [it for it in response.output if it.type == "function_call" and it.name not in handoffs]


class DurableModel(Model):
    """Outside a workflow it calls the model that `find_model` gives, directly."""

    def __init__(
        self,
        name: str,
        find_model: Callable[[], Model],
        requests: Requests,
        options: ActivityOptions,
        *,
        is_shown: bool,
    ) -> None:
        self._name = name
        self._find_model = find_model
        self._requests = requests
        self._options = options
        self._is_shown = is_shown

        @activity.defn(name=name)
        async def call_model(wire: dict[str, Any]) -> dict[str, Any]:
            return await self._run_activity(wire)

        self.activities: list[Callable[..., Any]] = [call_model]
        """Its own, and those of its agent's tools."""

    async def get_response(self, *arguments: Any, **named: Any) -> ModelResponse:
        if not workflow.in_workflow():
            return await self._find_model().get_response(*arguments, **named)
        response = await self._call_activity(arguments, named)
        usage = Usage(requests=1)
        if response.usage is not None:
            names = ("input_tokens", "output_tokens", "total_tokens")
            details = ("input_tokens_details", "output_tokens_details")
            usage = Usage(1, **{name: getattr(response.usage, name) for name in names + details})
        # Chat Completions has no ids, and the library gives a stand-in.
        response_id = None if response.id == "__fake_id__" else response.id
        return ModelResponse(response.output, usage, response_id)

    async def stream_response(
        self, *arguments: Any, **named: Any
    ) -> AsyncIterator[TResponseStreamEvent]:
        """A workflow gets only the whole response. The tokens go straight to the stream."""
        if workflow.in_workflow():
            yield ResponseCompletedEvent.construct(
                type="response.completed",
                response=await self._call_activity(arguments, named),
                sequence_number=0,
            )
        else:
            async for event in self._find_model().stream_response(*arguments, **named):
                yield event

    async def _call_activity(self, arguments: tuple[Any, ...], named: dict[str, Any]) -> Response:
        call = _SIGNATURE.bind(self, *arguments, **named).arguments
        del call["self"], call["tracing"]
        if self._is_shown and isinstance(items := call["input"], list):
            latest_input.get([])[:] = items
            # Those that no activity made: an agent's as a tool, a guardrail's or a timeout's.
            for item in items:
                if item.get("type") == "function_call_output":
                    screen().show_output(item["call_id"], item["output"])
        wire = self._requests.dump(call)
        result = await workflow.execute_activity(self._name, wire, **self._options)
        response = Response.construct(**result)
        if self._is_shown:
            screen().open_ids.update(it.call_id for it in _calls_to_show(response, wire))
        return response

    async def _run_activity(self, wire: dict[str, Any]) -> dict[str, Any]:
        call = await self._requests.load(wire)
        try:
            if self._is_shown:
                async with ModelStep() as step:
                    response = await self._stream(call, step)
                    for it in _calls_to_show(response, wire):
                        await step.tool_call(it.call_id, it.name, arguments_of(it.arguments))
            else:
                response = await self._stream(call, None)
        except UserError as error:
            raise ApplicationError(error, type="UserError", non_retryable=True) from error
        except ModelBehaviorError as error:
            raise provider_error(None) from error
        except Exception as error:
            if failure := client_error(error):
                raise failure from error
            raise
        return response.model_dump(mode="json", include=_KEPT_FIELDS, exclude_unset=True)

    async def _stream(self, call: dict[str, Any], step: ModelStep | None) -> Response:
        response = None
        with provider_managed_retries_disabled(True):
            event: Any
            async for event in self._find_model().stream_response(**call):
                if event.type == "response.completed":
                    response = event.response
                elif event.type == "response.incomplete":
                    if getattr(event.response.incomplete_details, "reason", "") == "content_filter":
                        raise ChatError(REFUSED)
                elif step and event.type == "response.output_text.delta":
                    await step.text(event.delta)
                elif step and event.type in _REASONING_EVENTS:
                    await step.reasoning(event.delta)
        if not isinstance(response, Response):
            raise provider_error(None)
        parts = [part for it in response.output if it.type == "message" for part in it.content]
        if any(part.type == "refusal" for part in parts):
            raise ChatError(REFUSED)
        return response
