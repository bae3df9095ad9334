"""Checks a payload against the server's limits before it is sent."""

from typing import Any

from tailrace.converter import MAX_PAYLOAD_DEPTH, encode, storable_size
from tailrace.errors import PayloadError, PayloadTooLargeError

# Null, or a number of 64 bits.
MAX_SMALL_BYTES = 20


def checked_size(payload: Any, limit_bytes: float) -> int:
    """A bound on the size of what `to_payload` gave. Raises if it is too large or too deep."""
    if payload is None or (type(payload) is int and -(2**63) <= payload < 2**63):
        return MAX_SMALL_BYTES
    data = encode(payload)
    if len(data) > limit_bytes:
        raise PayloadTooLargeError(
            f"It is {len(data)} bytes, and may be at most {limit_bytes:.0f}. Pass a reference to "
            "it, or use a codec that offloads large payloads."
        )
    if len(data) > MAX_PAYLOAD_DEPTH < data.count(b"[") + data.count(b"{"):
        try:
            storable_size(payload, limit_bytes)
        except PayloadError as too_deep:
            raise PayloadTooLargeError(str(too_deep)) from None
    return len(data)
