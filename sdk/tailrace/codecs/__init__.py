"""Codecs, which change each payload on its way to the server and change it back on its way out.

Give the same ones to every client, as `Client(codecs=[...])`. A worker uses its client's.
"""

from tailrace.codecs.base import CodecError, PayloadCodec
from tailrace.codecs.encryption import AesGcmCodec
from tailrace.codecs.offloading import OffloadingCodec

__all__ = ["AesGcmCodec", "CodecError", "OffloadingCodec", "PayloadCodec"]
