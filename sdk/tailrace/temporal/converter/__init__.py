"""How values become payloads, and how codecs change those."""

from tailrace.temporal._unsupported import missing_names
from tailrace.temporal.converter._data import (
    DataConverter,
    DefaultFailureConverter,
    DefaultFailureConverterWithEncodedAttributes,
    FailureConverter,
    PayloadCodec,
    default,
)
from tailrace.temporal.converter._json import (
    AdvancedJSONEncoder,
    JSONTypeConverter,
    JSONTypeConverterUnhandled,
    value_to_type,
)
from tailrace.temporal.converter._payloads import (
    BinaryNullPayloadConverter,
    BinaryPlainPayloadConverter,
    CompositePayloadConverter,
    DefaultPayloadConverter,
    EncodingPayloadConverter,
    JSONPlainPayloadConverter,
    PayloadConverter,
)

__all__ = [
    "AdvancedJSONEncoder",
    "BinaryNullPayloadConverter",
    "BinaryPlainPayloadConverter",
    "CompositePayloadConverter",
    "DataConverter",
    "DefaultFailureConverter",
    "DefaultFailureConverterWithEncodedAttributes",
    "DefaultPayloadConverter",
    "EncodingPayloadConverter",
    "FailureConverter",
    "JSONPlainPayloadConverter",
    "JSONTypeConverter",
    "JSONTypeConverterUnhandled",
    "PayloadCodec",
    "PayloadConverter",
    "default",
    "value_to_type",
]

__getattr__ = missing_names(__name__)
