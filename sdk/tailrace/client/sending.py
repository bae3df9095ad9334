"""The end of a client's chain of interceptors, where a call becomes a request."""

from collections.abc import Awaitable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tailrace.client.calls import new_request_id
from tailrace.client.interceptors import (
    CallInput,
    ClientInterceptor,
    ClientOutboundInterceptor,
    MessageInput,
    StartInput,
    StopInput,
)
from tailrace.client.producers import Producers
from tailrace.client.wire import Started, UpdateState
from tailrace.converter import from_payload, to_payload, wire_fields
from tailrace.definitions import argument_fields
from tailrace.errors import ApiError, QueryFailedError, from_failure
from tailrace.transport import Transport, is_transient, quote

COLLECTIONS = {"workflow": "workflows", "activity": "activities"}


@dataclass(frozen=True, slots=True)
class Connection:
    """What a client shares with its handles."""

    transport: Transport
    producers: Producers
    outbound: ClientOutboundInterceptor


def connect(transport: Transport, interceptors: Sequence[object]) -> Connection:
    outbound: ClientOutboundInterceptor = _Sender(transport)
    for interceptor in reversed(interceptors):
        if isinstance(interceptor, ClientInterceptor):
            outbound = interceptor.intercept_client(outbound)
    return Connection(transport, Producers(transport), outbound)


def call_fields(call: CallInput, prefix: str = "") -> dict[str, Any]:
    fields: dict[str, Any] = dict(argument_fields(call.args, call.arg_types))
    if call.headers:
        fields["headers"] = to_payload(call.headers)
    return {prefix + name: value for name, value in fields.items()}


def option_fields(options: Mapping[str, Any]) -> dict[str, Any]:
    """A start's options on the wire. The server judges text, and refuses an unknown option."""
    fields = {name: value for name, value in options.items() if isinstance(value, str)}
    fields |= wire_fields(**{name: it for name, it in options.items() if name not in fields})
    for name in fields.keys() & {"memo", "search_attributes"}:
        fields[name] = to_payload(fields[name])
    return fields


def _start_fields(call: StartInput, type_field: str) -> dict[str, Any]:
    fields = option_fields(call.options) | call_fields(call) | wire_fields(wait=call.wait)
    return fields | {type_field: call.name}


def _is_retryable_query(error: ApiError) -> bool:
    """A query that no worker answered has had its whole wait."""
    return is_transient(error) and error.reason != "query_unanswered"


class _Sender(ClientOutboundInterceptor):
    def __init__(self, transport: Transport) -> None:
        self._transport = transport

    async def start_workflow(self, call: StartInput) -> Started:
        fields = {"request_id": new_request_id()} | _start_fields(call, "workflow_type")
        if call.signal is None:
            sent: Awaitable[Started] = self._transport.start_workflow(call.id, fields)
        else:
            path = f"workflows/{quote(call.id)}/signal-with-start/{quote(call.signal.name)}"
            sent = self._transport.post(path, fields | call_fields(call.signal, "signal_"))
        return await sent

    async def start_activity(self, call: StartInput) -> Started:
        fields = {"request_id": new_request_id()} | _start_fields(call, "activity_type")
        answer: Started = await self._transport.post(f"activities/{quote(call.id)}", fields)
        return answer

    async def signal_workflow(self, call: MessageInput) -> None:
        await self._send("signal", call, {"request_id": call.id})

    async def query_workflow(self, call: MessageInput) -> Any:
        answer = await self._send("query", call, {}, retry_if=_is_retryable_query)
        if answer.get("failure"):
            cause = from_failure(answer["failure"])
            raise QueryFailedError(f"The query {call.name!r} failed: {cause}") from cause
        return from_payload(answer.get("result"), call.result_type)

    async def start_update(self, call: MessageInput) -> UpdateState:
        state: UpdateState = await self._send("update", call, {"update_id": call.id})
        return state

    async def _send(self, verb: str, call: MessageInput, ids: dict[str, Any], **retry: Any) -> Any:
        path = f"workflows/{quote(call.workflow_id)}/{verb}/{quote(call.name)}"
        body = call_fields(call) | wire_fields(wait=call.wait) | ids
        return await self._transport.call("POST", path, body, query=_run_of(call), **retry)

    async def start_update_with_start(self, call: MessageInput, start: StartInput) -> UpdateState:
        path = f"workflows/{quote(start.id)}/update-with-start/{quote(call.name)}"
        fields = _start_fields(start, "workflow_type") | call_fields(call, "update_")
        # With a request id, a repeat is told that it started the run.
        body = {"request_id": call.id} | fields | wire_fields(wait=call.wait, update_id=call.id)
        state: UpdateState = await self._transport.post(path, body)
        return state

    async def cancel(self, call: StopInput) -> None:
        await self._stop("cancel", call)

    async def terminate(self, call: StopInput) -> None:
        await self._stop("terminate", call)

    async def _stop(self, verb: str, call: StopInput) -> None:
        path = f"{COLLECTIONS[call.kind]}/{quote(call.id)}/{verb}"
        body = {"reason": call.reason, "request_id": new_request_id()}
        await self._transport.post(path, body, _run_of(call))


def _run_of(call: MessageInput | StopInput) -> dict[str, str]:
    return {"run_id": call.run_id} if call.run_id else {}
