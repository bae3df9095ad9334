"""Encryption with AES-GCM, under keys that can be rotated."""

import hashlib
import hmac
import os
from base64 import b64decode, b64encode
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic_core import from_json

from tailrace.codecs.base import CodecError, PayloadCodec
from tailrace.converter import encode

KEY_BYTES = (16, 24, 32)
NONCE_BYTES = 12
TAG_BYTES = 16
# The server takes no more digests than this.
MAX_DIGESTS = 16


class AesGcmCodec(PayloadCodec):
    """Encrypts each payload with a fresh random nonce, and notes which key it used.

    Args:
        keys: The keys by their ids. Each is 16, 24 or 32 random bytes, or those in base64, as
            `openssl rand -base64 32` prints. Keep an old key while anything under it is stored.
        current: The id of the key that encrypts. It may be left out if there is only one.
    """

    name = "aes-gcm"

    def __init__(self, keys: Mapping[str, bytes | str], current: str | None = None) -> None:
        from cryptography.hazmat.primitives.ciphers.aead import AESGCM
        from cryptography.hazmat.primitives.hashes import SHA256
        from cryptography.hazmat.primitives.kdf.hkdf import HKDF

        if not (isinstance(keys, Mapping) and keys and all(isinstance(it, str) for it in keys)):
            raise TypeError('keys must map one or more ids to keys, as in {"2030-01": key}')
        if current is None and len(keys) == 1:
            (current,) = keys
        if current is None or current not in keys:
            raise ValueError(f"current must be the id of one of the keys: {', '.join(keys)}")
        self._current = current
        # The current key comes first, and then the later ones, which a rotation added last.
        secrets = {it: _key_bytes(it, keys[it]) for it in [current, *reversed(list(keys))]}
        self._ciphers = {key_id: AESGCM(secret) for key_id, secret in secrets.items()}
        self._digest_keys = [
            HKDF(SHA256(), 32, None, b"tailrace request digest").derive(secret)
            for secret in list(secrets.values())[:MAX_DIGESTS]
        ]

    async def encode(self, payload: Any) -> Any:
        """`payload` as `key_id`, and `ciphertext`: the nonce, the data and the tag in base64."""
        nonce, key_id = os.urandom(NONCE_BYTES), self._current
        sealed = self._ciphers[key_id].encrypt(nonce, encode(payload), key_id.encode())
        return {"key_id": key_id, "ciphertext": b64encode(nonce + sealed).decode()}

    async def decode(self, encoded: Any) -> Any:
        """The payload in `encoded`. Raises `CodecError` if its key is missing or is another."""
        from cryptography.exceptions import InvalidTag

        key_id, data = encoded["key_id"], b64decode(encoded["ciphertext"])
        if key_id not in self._ciphers:
            raise CodecError(f"A payload needs the key {key_id!r}, which this codec does not have.")
        nonce, sealed = data[:NONCE_BYTES], data[NONCE_BYTES:]
        try:
            return from_json(self._ciphers[key_id].decrypt(nonce, sealed, key_id.encode()))
        except InvalidTag:
            raise CodecError(
                f"A payload cannot be decrypted: the key {key_id!r} is not the one that encrypted "
                "it, or the payload was altered."
            ) from None

    def max_input_bytes(self, max_output_bytes: float) -> float:
        """Base64 makes the ciphertext a third larger, within `max_output_bytes`."""
        frame_bytes = len(encode({"key_id": self._current, "ciphertext": "==="}))
        return (max_output_bytes - frame_bytes) * 3 / 4 - NONCE_BYTES - TAG_BYTES

    def digests(self, content: bytes) -> Sequence[str]:
        """One HMAC of `content` for each key, so that a repeat is recognised across a rotation."""
        summary = hashlib.sha256(content).digest()
        return [hmac.digest(key, summary, "sha256")[:16].hex() for key in self._digest_keys]


def _key_bytes(key_id: str, key: bytes | str) -> bytes:
    try:
        secret = b64decode(key.strip(), b"-_", validate=True) if isinstance(key, str) else key
    except ValueError:
        secret = b""
    if len(secret) not in KEY_BYTES:
        raise ValueError(
            f"The key {key_id!r} must be 16, 24 or 32 bytes, or those in base64: "
            "make one with `openssl rand -base64 32`"
        )
    return secret
