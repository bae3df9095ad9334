"""Converts what workflow code sends, and refuses at the call what the server could not store.

Limits depend on the worker's codecs, and a later release may check more. So a refusal is recorded
as a marker, and a replay refuses exactly what the history says was refused.
"""

from collections.abc import Callable
from typing import Any, TypeVar

from tailrace.converter import to_payload, to_payload_unchecked
from tailrace.definitions import argument_fields
from tailrace.errors import PayloadError, PayloadTooLargeError
from tailrace.interceptors import OutboundInput
from tailrace.runtime.commands import REFUSED_PAYLOAD_MARKER, marker
from tailrace.runtime.state import RunState
from tailrace.storable import checked_size
from tailrace.wire import Arguments, MarkerDetails

T = TypeVar("T")
Convert = Callable[[Any, Any], Any]

# The server takes 32 MiB of commands from a task, as much as 16 of the largest payloads. The room
# of one is left for the commands' other fields.
LARGEST_PAYLOADS_PER_TASK = 15
MAX_MESSAGE_CHARACTERS = 4000


def _as_before(value: object, _: object) -> Any:
    return to_payload_unchecked(value)


def _converted(run: RunState, subject: str, build: Callable[[Convert], T], convert: Convert) -> T:
    run.check_writable()
    run.payload_count += 1
    refusal: MarkerDetails | None
    if run.is_repeat:
        refusal = run.markers.get((REFUSED_PAYLOAD_MARKER, str(run.payload_count)))
        if refusal is None:
            try:
                return build(convert)
            except PayloadError:
                return build(_as_before)
    else:
        try:
            return build(convert)
        except PayloadError as error:
            refusal = {
                "id": str(run.payload_count),
                "message": f"{subject} cannot be sent. {error}"[:MAX_MESSAGE_CHARACTERS],
                "is_too_large": isinstance(error, PayloadTooLargeError),
            }
    run.commands.add(marker(REFUSED_PAYLOAD_MARKER, refusal))
    raise (PayloadTooLargeError if refusal["is_too_large"] else PayloadError)(refusal["message"])


def _check(run: RunState, payload: Any) -> None:
    if run.is_repeat:
        return
    limit_bytes = run.settings.max_payload_bytes
    total_bytes = run.payload_bytes + checked_size(payload, limit_bytes)
    if total_bytes > (most_bytes := LARGEST_PAYLOADS_PER_TASK * limit_bytes):
        raise PayloadTooLargeError(
            f"The payloads of one workflow task may be at most {most_bytes:.0f} bytes "
            "in all: await some of the calls before making more."
        )
    run.payload_bytes = total_bytes


def payload_of(
    run: RunState, subject: str, value: object, hint: Any = None, convert: Convert = to_payload
) -> Any:
    """`value` as a payload. A `PayloadError` names `subject`."""

    def build(convert: Convert) -> Any:
        _check(run, payload := convert(value, hint))
        return payload

    return _converted(run, subject, build, convert)


def arguments_of(run: RunState, subject: str, call: OutboundInput) -> Arguments:
    """The arguments and headers of `call`. A `PayloadError` names `subject` and the receiver."""

    def build(convert: Convert) -> Arguments:
        fields = argument_fields(call.args, call.arg_types, convert)
        _check(run, fields.get("args") or fields.get("input"))
        if call.headers:
            fields["headers"] = convert(call.headers, None)
            _check(run, fields["headers"])
        return fields

    return _converted(run, f"The input of {subject} {call.name}", build, to_payload)
