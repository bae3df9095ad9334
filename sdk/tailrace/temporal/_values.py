"""A program's values as the JSON that the SDK carries.

A payload of plain JSON travels as that JSON, so that the dashboard and native code can read it.
Any other travels as `{"$payload": {"metadata": ..., "data": base64}}`.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any

from pydantic_core import from_json, to_json

from tailrace import codecs
from tailrace.temporal.api.common.v1 import Payload
from tailrace.temporal.converter import DataConverter, PayloadCodec, PayloadConverter

Headers = Mapping[str, Payload]

_MARK = "$payload"
_NULL = {"encoding": b"binary/null"}
_JSON = {"encoding": b"json/plain"}


def _is_envelope(wire: Any) -> bool:
    return type(wire) is dict and len(wire) == 1 and _MARK in wire


def to_wire(payload: Payload) -> Any:
    if payload.metadata == _NULL:
        return None
    if payload.metadata == _JSON:
        # Python's JSON also has NaN and lone surrogates, which need the envelope.
        with suppress(ValueError):
            if not _is_envelope(wire := from_json(payload.data, allow_inf_nan=False)):
                return wire
    return {_MARK: payload._to_json()}


def from_wire(wire: Any) -> Payload:
    if wire is None:
        return Payload(metadata=_NULL)
    if _is_envelope(wire):
        return Payload._from_json(wire[_MARK])
    return Payload(metadata=_JSON, data=to_json(wire))


def headers_to_wire(headers: Headers | None) -> dict[str, Any]:
    return {name: to_wire(payload) for name, payload in (headers or {}).items()}


def headers_from_wire(headers: Mapping[str, Any] | None) -> dict[str, Payload]:
    return {name: from_wire(wire) for name, wire in (headers or {}).items()}


class Values:
    """A payload converter, with JSON on its other side."""

    def __init__(self, converter: PayloadConverter) -> None:
        self.converter = converter

    def write(self, value: Any) -> Any:
        return to_wire(self.converter.to_payload(value))

    def write_all(self, values: Sequence[Any]) -> list[Any]:
        return list(map(to_wire, self.converter.to_payloads(values))) if values else []

    def write_memo(self, memo: Mapping[str, Any] | None) -> dict[str, Any] | None:
        return {key: self.write(value) for key, value in memo.items()} if memo else None

    def read(self, wire: Any, hint: Any = None) -> Any:
        return self.read_all([wire], [hint])[0]

    def read_all(self, wires: Sequence[Any], hints: Sequence[Any] = ()) -> list[Any]:
        if not wires:
            return []
        padded = [None if it is Any else it for it in (*hints, *[None] * len(wires))]
        return self.converter.from_payloads(list(map(from_wire, wires)), padded[: len(wires)])

    def read_details(self, wire: Any, hints: Sequence[Any] = ()) -> list[Any]:
        """Details are a list here, and any one value from native code."""
        wires = wire if isinstance(wire, list) else [] if wire is None else [wire]
        return self.read_all(wires, hints)


class _Codec(codecs.PayloadCodec):
    name = "temporal"

    def __init__(self, codec: PayloadCodec) -> None:
        self._codec = codec

    async def encode(self, payload: Any) -> Any:
        plain = from_wire(payload)
        (encoded,) = await self._codec.encode([from_wire(payload)])
        return payload if encoded == plain else encoded._to_json()

    async def decode(self, encoded: Any) -> Any:
        (plain,) = await self._codec.decode([Payload._from_json(encoded)])
        return to_wire(plain)


def sdk_codecs(data_converter: DataConverter) -> list[codecs.PayloadCodec]:
    codec = data_converter.payload_codec
    if codec is None:
        return []
    return [codec if isinstance(codec, codecs.PayloadCodec) else _Codec(codec)]
