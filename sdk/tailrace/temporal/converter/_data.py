"""The data converter, which holds a client's payload converter and its codec."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar

from tailrace.codecs import PayloadCodec as _SdkCodec
from tailrace.temporal._unsupported import PROTOBUF, ExplainsMissing, UnsupportedError, refuse
from tailrace.temporal.api.common.v1 import Payload, Payloads
from tailrace.temporal.converter._payloads import DefaultPayloadConverter, PayloadConverter


class PayloadCodec(ABC, ExplainsMissing):
    """Changes payloads on their way to the server and back, outside workflow code."""

    @abstractmethod
    async def encode(self, payloads: Sequence[Payload]) -> list[Payload]:
        """What to store for each of `payloads`."""

    @abstractmethod
    async def decode(self, payloads: Sequence[Payload]) -> list[Payload]:
        """What `encode` made each of `payloads` from."""

    async def encode_wrapper(self, payloads: Payloads) -> None:
        """Encodes `payloads` in place."""
        payloads.payloads[:] = await self.encode(payloads.payloads)

    async def decode_wrapper(self, payloads: Payloads) -> None:
        """Decodes `payloads` in place."""
        payloads.payloads[:] = await self.decode(payloads.payloads)


class FailureConverter:
    """Only the default ones can be used, since a program's own would fill a protobuf message."""

    default: ClassVar["FailureConverter"]


class DefaultFailureConverter(FailureConverter):
    """A codec always hides a failure's text, so `encode_common_attributes` changes nothing."""

    def __init__(self, *, encode_common_attributes: bool = False) -> None:
        self.encode_common_attributes = encode_common_attributes


class DefaultFailureConverterWithEncodedAttributes(DefaultFailureConverter):
    """It acts as the default one does."""

    def __init__(self) -> None:
        super().__init__(encode_common_attributes=True)


FailureConverter.default = DefaultFailureConverter()


@dataclass(frozen=True)
class DataConverter(ExplainsMissing):
    """`payload_codec` may also be one of `tailrace.codecs`, which only a client applies."""

    payload_converter_class: type[PayloadConverter] = DefaultPayloadConverter
    payload_codec: PayloadCodec | _SdkCodec | None = None
    failure_converter_class: type[FailureConverter] = DefaultFailureConverter
    external_storage: None = None
    payload_converter: PayloadConverter = field(init=False, compare=False)
    failure_converter: FailureConverter = field(init=False, compare=False)

    default: ClassVar["DataConverter"]

    def __post_init__(self) -> None:
        refuse("use tailrace.codecs.OffloadingCodec", external_storage=self.external_storage)
        failures = self.failure_converter_class
        if hasattr(failures, "to_failure") or hasattr(failures, "from_failure"):
            raise UnsupportedError(f"The failure converter {failures.__name__}", PROTOBUF)
        object.__setattr__(self, "payload_converter", self.payload_converter_class())
        object.__setattr__(self, "failure_converter", failures())

    async def encode(self, values: Sequence[Any]) -> list[Payload]:
        """Converts `values`, and then applies the codec."""
        payloads = self.payload_converter.to_payloads(values)
        codec = self.payload_codec
        return await codec.encode(payloads) if isinstance(codec, PayloadCodec) else payloads

    async def decode(
        self, payloads: Sequence[Payload], type_hints: Sequence[Any] | None = None
    ) -> list[Any]:
        """Undoes `encode`, reading each value by its hint."""
        if isinstance(self.payload_codec, PayloadCodec):
            payloads = await self.payload_codec.decode(payloads)
        return self.payload_converter.from_payloads(payloads, type_hints)


DataConverter.default = DataConverter()


def default() -> DataConverter:
    """The data converter that a client has unless it is given another."""
    return DataConverter.default
