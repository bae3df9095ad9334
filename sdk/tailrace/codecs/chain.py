"""Applies a client's codecs to every payload in a request or an answer.

Payloads are found by the names of their fields, at any depth, so a new route needs nothing here.
An encoded payload is stored as `{"$codec": name, "data": ...}`. Anything else is read as it is,
so what was written before a codec was added stays readable.
"""

import asyncio
import json
from collections.abc import Awaitable, Callable, Iterator, Mapping, Sequence
from hashlib import sha256
from typing import Any, NamedTuple, TypeVar

from tailrace.codecs.base import CodecError, PayloadCodec
from tailrace.converter import MAX_PAYLOAD_BYTES, encode

MAX_CONCURRENT_PAYLOADS = 16
ENCODED_MESSAGE = "Encoded failure"

_MARK = "$codec"
# Envelopes that are no codec's: a payload that merely looks like one, and a failure's text.
_PLAIN, _FAILURE = "none", "failure"
_FAILURE_TEXT = ("message", "stack_trace", "details")

_PAYLOADS = {"input", "signal_input", "update_input", "result", "last_completion_result", "body"}
_PAYLOADS |= {"details", "heartbeat_details"}
_COLLECTIONS = {"args", "signal_args", "update_args", "memo", "metadata"}
# The server reads these, and their keys are the user's own words.
_READABLE = {"search_attributes", "headers", "signal_headers", "update_headers", "settings"}
# What may differ between a request and its repeat.
_NOT_CONTENT = {"wait", "headers", "signal_headers", "update_headers"}

Wire = TypeVar("Wire")


class _Place(NamedTuple):
    """Where a payload, or a failure, is in a copy of the wire value."""

    holder: Any
    key: str | int
    is_failure: bool = False


def _copied(wire: Any, places: list[_Place]) -> Any:
    """A copy of `wire` down to its payloads, whose places are added to `places`."""
    if isinstance(wire, list | tuple):
        return [_copied(item, places) for item in wire]
    if not isinstance(wire, Mapping):
        return wire
    copy = dict(wire)
    for name, value in wire.items():
        if value is None or name in _READABLE:
            continue
        if name in _PAYLOADS:
            places.append(_Place(copy, name))
        elif name in _COLLECTIONS:
            items = copy[name] = dict(value) if isinstance(value, Mapping) else list(value)
            keys = items.keys() if isinstance(items, dict) else range(len(items))
            places += [_Place(items, key) for key in keys if items[key] is not None]
        elif name.endswith("failure") and isinstance(value, Mapping):
            places.append(_Place(copy, name, is_failure=True))
        else:
            copy[name] = _copied(value, places)
    return copy


def _envelope(name: str, data: Any) -> dict[str, Any]:
    return {_MARK: name, "data": data}


def codec_name_of(payload: Any) -> str | None:
    """The name in its envelope, or None if `payload` is not encoded."""
    if type(payload) is dict and len(payload) == 2 and "data" in payload:
        return name if isinstance(name := payload.get(_MARK), str) else None
    return None


def may_be_encoded(wire: object) -> bool:
    return encode(_MARK) in encode(wire)


def _escaped(payload: Any) -> Any:
    return payload if codec_name_of(payload) is None else _envelope(_PLAIN, payload)


async def _run(codec: PayloadCodec, step: Callable[[Any], Awaitable[Any]], payload: Any) -> Any:
    try:
        return await step(payload)
    except CodecError:
        raise
    except Exception as error:
        raise CodecError(f"The codec {codec.name!r} failed: {error!r}") from error


class CodecChain:
    """Encodes with each codec in order, and decodes in reverse."""

    def __init__(self, codecs: Sequence[PayloadCodec]) -> None:
        self._codecs: dict[str, PayloadCodec] = {}
        for codec in codecs:
            if not isinstance(codec, PayloadCodec):
                raise TypeError(f"codecs takes instances of PayloadCodec, not {codec!r}")
            if codec.name in (_PLAIN, _FAILURE, *self._codecs):
                raise ValueError(f"the codec name {codec.name!r} is taken: set another as its name")
            self._codecs[codec.name] = codec
        self.max_payload_bytes: float = MAX_PAYLOAD_BYTES
        """The size of the largest payload that the server takes once it is encoded."""
        for codec in reversed(codecs):
            room_bytes = self.max_payload_bytes - len(encode(_envelope(codec.name, None)))
            self.max_payload_bytes = codec.max_input_bytes(room_bytes)

    async def encode(self, wire: Wire) -> Wire:
        """A copy of `wire` with its payloads encoded."""
        return await self._changed(wire, self._encode_payload, self._encode_failure)

    async def decode(self, wire: Wire) -> Wire:
        """A copy of `wire` with its payloads decoded."""
        return await self._changed(wire, self._decode_payload, self._decode_failure)

    def digests(self, request: Mapping[str, Any]) -> Sequence[str]:
        """What the server compares a repeat of `request` by. None if it has no payload to hide.

        The request's own id is part of the content, so equal payloads do not give equal digests.
        """
        places: list[_Place] = []
        content = _copied({key: request[key] for key in request.keys() - _NOT_CONTENT}, places)
        if not places:
            return ()
        data = json.dumps(content, sort_keys=True).encode()
        for codec in self._codecs.values():
            if digests := codec.digests(data):
                return digests
        # With no key, a digest would let a reader of the database test guesses at a payload.
        for place in places:
            place.holder[place.key] = None
        return [sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()]

    async def _changed(
        self,
        wire: Wire,
        change_payload: Callable[[Any], Awaitable[Any]],
        change_failure: Callable[[Any], Awaitable[Any]],
    ) -> Wire:
        places: list[_Place] = []
        copy: Wire = _copied(wire, places)

        async def work_through(remaining: Iterator[_Place]) -> None:
            for holder, key, is_failure in remaining:
                holder[key] = await (change_failure if is_failure else change_payload)(holder[key])

        shared = iter(places)
        if len(places) <= 1:
            await work_through(shared)
            return copy
        try:
            async with asyncio.TaskGroup() as group:
                for _ in places[:MAX_CONCURRENT_PAYLOADS]:
                    group.create_task(work_through(shared))
        except ExceptionGroup as errors:
            raise errors.exceptions[0] from errors.exceptions[0].__cause__
        return copy

    async def _encode_payload(self, payload: Any) -> Any:
        payload = _escaped(payload)
        for name, codec in self._codecs.items():
            if (encoded := await _run(codec, codec.encode, payload)) is not payload:
                payload = _envelope(name, encoded)
        return payload

    async def _decode_payload(self, payload: Any) -> Any:
        while (name := codec_name_of(payload)) is not None:
            if name == _PLAIN:
                return payload["data"]
            if (codec := self._codecs.get(name)) is None:
                raise CodecError(f"A payload needs the codec {name!r}, which this client lacks.")
            payload = await _run(codec, codec.decode, payload["data"])
        return payload

    async def _encode_failure(self, failure: Mapping[str, Any]) -> dict[str, Any]:
        """Its type and flags stay readable, since the server decides about retries by them."""
        text = {name: failure[name] for name in _FAILURE_TEXT if name in failure}
        encoded = dict(failure)
        if (hidden := await self._encode_payload(text)) is not text:
            encoded.update(message=ENCODED_MESSAGE, details=_envelope(_FAILURE, hidden))
            encoded.pop("stack_trace", None)
        elif "details" in failure:
            encoded["details"] = _escaped(failure["details"])
        if failure.get("cause"):
            encoded["cause"] = await self._encode_failure(failure["cause"])
        return encoded

    async def _decode_failure(self, failure: Mapping[str, Any]) -> dict[str, Any]:
        decoded, details = dict(failure), failure.get("details")
        if codec_name_of(details) == _FAILURE:
            decoded |= {"details": None} | await self._decode_payload(failure["details"]["data"])
        elif isinstance(details, dict) and "heartbeat_details" in details:
            # The server made this failure, for a timeout, around a payload of the activity's.
            last = await self._decode_payload(details["heartbeat_details"])
            decoded["details"] = details | {"heartbeat_details": last}
        elif details is not None:
            decoded["details"] = await self._decode_payload(details)
        if failure.get("cause"):
            decoded["cause"] = await self._decode_failure(failure["cause"])
        return decoded
