"""Payloads, with the methods of a protobuf message that converters and codecs call."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from tailrace.temporal._unsupported import PROTOBUF, UnsupportedError


@dataclass(init=False)
class Payload:
    """One value's `data`, and `metadata` that says how to read it."""

    metadata: dict[str, bytes]
    data: bytes

    def __init__(self, *, metadata: Mapping[str, bytes] | None = None, data: bytes = b"") -> None:
        self.metadata = dict(metadata or {})
        self.data = data

    def SerializeToString(self, deterministic: bool = True) -> bytes:
        """Bytes that `FromString` reads. They are not protobuf, and are always the same."""
        return json.dumps(self._text_metadata(), sort_keys=True).encode() + b"\n" + self.data

    @classmethod
    def FromString(cls, serialized: bytes) -> Self:
        """The payload that `SerializeToString` made `serialized` from."""
        metadata, _, data = serialized.partition(b"\n")
        return cls(metadata=_binary(json.loads(metadata)), data=data)

    def ParseFromString(self, serialized: bytes) -> int:
        """Becomes the payload in `serialized`, and gives its size."""
        self.CopyFrom(self.FromString(serialized))
        return len(serialized)

    def CopyFrom(self, other: "Payload") -> None:
        """Becomes equal to `other`."""
        self.metadata, self.data = dict(other.metadata), other.data

    def ByteSize(self) -> int:
        """Its size when it is serialised."""
        return len(self.SerializeToString())

    def _text_metadata(self) -> dict[str, str]:
        return {name: value.decode("latin-1") for name, value in self.metadata.items()}

    def _to_json(self) -> dict[str, Any]:
        return {"metadata": self._text_metadata(), "data": b64encode(self.data).decode()}

    @classmethod
    def _from_json(cls, fields: Mapping[str, Any]) -> Self:
        return cls(metadata=_binary(fields["metadata"]), data=b64decode(fields["data"]))


def _binary(metadata: Mapping[str, str]) -> dict[str, bytes]:
    return {name: value.encode("latin-1") for name, value in metadata.items()}


@dataclass(init=False)
class Payloads:
    """A list of `payloads`."""

    payloads: list[Payload]

    def __init__(self, *, payloads: Iterable[Payload] = ()) -> None:
        self.payloads = list(payloads)


def __getattr__(name: str) -> Any:
    if name.startswith("_"):
        raise AttributeError(name)
    raise UnsupportedError(f"{__name__}.{name}", PROTOBUF)
