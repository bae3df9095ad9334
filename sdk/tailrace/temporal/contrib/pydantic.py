"""A data converter that writes every value as pydantic does."""

from dataclasses import dataclass
from typing import Any

from pydantic_core import SchemaSerializer, core_schema, from_json

from tailrace.converter import encode, from_payload, to_payload
from tailrace.temporal.api.common.v1 import Payload
from tailrace.temporal.converter import (
    BinaryNullPayloadConverter,
    BinaryPlainPayloadConverter,
    CompositePayloadConverter,
    DataConverter,
    EncodingPayloadConverter,
)

_ANY_VALUE = SchemaSerializer(core_schema.any_schema())


@dataclass
class ToJsonOptions:
    """pydantic's options of these names."""

    exclude_unset: bool = False
    by_alias: bool = True


class PydanticJSONPlainPayloadConverter(EncodingPayloadConverter):
    """With no options it is the SDK's converter, which refuses a value that would change."""

    encoding = "json/plain"

    def __init__(
        self, to_json_options: ToJsonOptions | None = None, *, max_cached_type_adapters: int = 1024
    ) -> None:
        self._options = to_json_options

    def to_payload(self, value: Any) -> Payload | None:
        if self._options is None:
            return self._payload(encode(to_payload(value)))
        return self._payload(_ANY_VALUE.to_json(value, **vars(self._options)))

    def from_payload(self, payload: Payload, type_hint: Any = None) -> Any:
        return from_payload(from_json(payload.data), type_hint)


class PydanticPayloadConverter(CompositePayloadConverter):
    """The default converter, with pydantic's JSON in place of Python's."""

    def __init__(
        self, to_json_options: ToJsonOptions | None = None, *, max_cached_type_adapters: int = 1024
    ) -> None:
        super().__init__(
            BinaryNullPayloadConverter(),
            BinaryPlainPayloadConverter(),
            PydanticJSONPlainPayloadConverter(to_json_options),
        )


pydantic_data_converter = DataConverter(payload_converter_class=PydanticPayloadConverter)
