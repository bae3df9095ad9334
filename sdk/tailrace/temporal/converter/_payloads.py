"""Payload converters: each encoding has one, and a composite tries them in order."""

import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from itertools import chain, repeat
from typing import Any, ClassVar

from tailrace.temporal._unsupported import ExplainsMissing
from tailrace.temporal.api.common.v1 import Payload
from tailrace.temporal.common import RawValue
from tailrace.temporal.converter._json import AdvancedJSONEncoder, JSONTypeConverter, value_to_type


class PayloadConverter(ABC, ExplainsMissing):
    """Converts values. It runs in workflow code, so it must be deterministic."""

    default: ClassVar["PayloadConverter"]

    @abstractmethod
    def to_payloads(self, values: Sequence[Any]) -> list[Payload]:
        """A payload for each of `values`."""

    @abstractmethod
    def from_payloads(
        self, payloads: Sequence[Payload], type_hints: Sequence[Any] | None = None
    ) -> list[Any]:
        """The value of each of `payloads`, read by its hint if it has one."""

    def to_payload(self, value: Any) -> Payload:
        return self.to_payloads([value])[0]

    def from_payload(self, payload: Payload, type_hint: Any = None) -> Any:
        return self.from_payloads([payload], type_hint and [type_hint])[0]


class EncodingPayloadConverter(ABC):
    """Converts the values of one encoding."""

    @property
    @abstractmethod
    def encoding(self) -> str:
        """What its payloads have as `encoding` in their metadata."""

    @abstractmethod
    def to_payload(self, value: Any) -> Payload | None:
        """The payload of `value`, or None to leave it to the next converter."""

    @abstractmethod
    def from_payload(self, payload: Payload, type_hint: Any = None) -> Any:
        """The value in one of its payloads."""

    def _payload(self, data: bytes) -> Payload:
        return Payload(metadata={"encoding": self.encoding.encode()}, data=data)


class BinaryNullPayloadConverter(EncodingPayloadConverter):
    """For None."""

    encoding = "binary/null"

    def to_payload(self, value: Any) -> Payload | None:
        return self._payload(b"") if value is None else None

    def from_payload(self, payload: Payload, type_hint: Any = None) -> Any:
        return None


class BinaryPlainPayloadConverter(EncodingPayloadConverter):
    """For bytes."""

    encoding = "binary/plain"

    def to_payload(self, value: Any) -> Payload | None:
        return self._payload(value) if isinstance(value, bytes) else None

    def from_payload(self, payload: Payload, type_hint: Any = None) -> Any:
        return payload.data


class JSONPlainPayloadConverter(EncodingPayloadConverter):
    """For everything else."""

    def __init__(
        self,
        *,
        encoder: type[json.JSONEncoder] | None = AdvancedJSONEncoder,
        decoder: type[json.JSONDecoder] | None = None,
        encoding: str = "json/plain",
        custom_type_converters: Sequence[JSONTypeConverter] = (),
    ) -> None:
        self._encoder, self._decoder, self._encoding = encoder, decoder, encoding
        self._type_converters = custom_type_converters

    @property
    def encoding(self) -> str:
        return self._encoding

    def to_payload(self, value: Any) -> Payload | None:
        text = json.dumps(value, cls=self._encoder, sort_keys=True, separators=(",", ":"))
        return self._payload(text.encode())

    def from_payload(self, payload: Payload, type_hint: Any = None) -> Any:
        value = json.loads(payload.data, cls=self._decoder)
        return value_to_type(type_hint, value, self._type_converters) if type_hint else value


class CompositePayloadConverter(PayloadConverter):
    """Writes a value with the first of `converters` that takes it."""

    def __init__(self, *converters: EncodingPayloadConverter) -> None:
        self.converters = {each.encoding.encode(): each for each in converters}

    def to_payloads(self, values: Sequence[Any]) -> list[Payload]:
        return [self._write(value) for value in values]

    def from_payloads(
        self, payloads: Sequence[Payload], type_hints: Sequence[Any] | None = None
    ) -> list[Any]:
        return list(map(self._read, payloads, chain(type_hints or (), repeat(None))))

    def _write(self, value: Any) -> Payload:
        if isinstance(value, RawValue):
            return value.payload
        for converter in self.converters.values():
            if (payload := converter.to_payload(value)) is not None:
                return payload
        raise RuntimeError(f"No payload converter takes a {type(value).__name__}.")

    def _read(self, payload: Payload, hint: Any) -> Any:
        if hint is RawValue:
            return RawValue(payload)
        encoding = payload.metadata.get("encoding", b"")
        if encoding not in self.converters:
            raise KeyError(f"No payload converter reads the encoding {encoding.decode()!r}.")
        return self.converters[encoding].from_payload(payload, hint)


class DefaultPayloadConverter(CompositePayloadConverter):
    """For None, bytes and JSON."""

    default_encoding_payload_converters: ClassVar[tuple[EncodingPayloadConverter, ...]] = (
        BinaryNullPayloadConverter(),
        BinaryPlainPayloadConverter(),
        JSONPlainPayloadConverter(),
    )

    def __init__(self) -> None:
        super().__init__(*self.default_encoding_payload_converters)


PayloadConverter.default = DefaultPayloadConverter()
