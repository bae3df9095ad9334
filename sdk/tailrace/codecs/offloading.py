"""Keeps large payloads in a folder or an object store, and only their names in the server."""

import asyncio
import hashlib
import math
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pydantic_core import from_json

from tailrace.codecs.base import CodecError, PayloadCodec
from tailrace.converter import encode

if TYPE_CHECKING:
    from obstore.store import ObjectStore

DEFAULT_ABOVE_BYTES = 128 * 1024

_SHA256 = re.compile(r"[0-9a-f]{64}")


class OffloadingCodec(PayloadCodec):
    """Stores each large payload as an object named by its SHA-256. It needs the `offload` extra.

    It never deletes an object: have the store expire them, later than the namespace's retention.

    Args:
        store: A folder that every client and worker shares, a URL such as `s3://bucket/prefix`,
            `gs://...` or `az://...`, or any store of the `obstore` package.
        above_bytes: A payload whose JSON is larger than this is offloaded.
    """

    name = "offload"

    def __init__(
        self,
        store: "str | os.PathLike[str] | ObjectStore",
        *,
        above_bytes: int = DEFAULT_ABOVE_BYTES,
    ) -> None:
        try:
            from obstore.store import LocalStore, from_url
        except ImportError as error:
            raise ImportError("OffloadingCodec needs obstore: install the offload extra") from error
        if type(above_bytes) is not int or above_bytes < 0:
            raise ValueError(f"above_bytes must be a whole number, 0 or more: not {above_bytes!r}")
        self._above_bytes = above_bytes
        self._store: ObjectStore
        if isinstance(store, str) and "://" in store:
            self._store = from_url(store)
        elif isinstance(store, str | os.PathLike):
            self._store = LocalStore(Path(store).expanduser(), mkdir=True)
        else:
            self._store = store

    async def encode(self, payload: Any) -> Any:
        """`payload` itself if it is small, or else the `sha256` and `bytes` of its object."""
        data = encode(payload)
        if len(data) <= self._above_bytes:
            return payload
        digest = await asyncio.to_thread(_sha256, data)
        await self._store.put_async(_path_of(digest), data)
        return {"sha256": digest, "bytes": len(data)}

    async def decode(self, encoded: Any) -> Any:
        """The payload that `encoded` names. Raises `CodecError` if it is gone or has changed."""
        digest = encoded["sha256"]
        if not _SHA256.fullmatch(digest):
            raise CodecError(f"{digest!r:.80} is not the name of an offloaded payload.")
        path = _path_of(digest)
        try:
            data = bytes(await (await self._store.get_async(path)).bytes_async())
        except FileNotFoundError:
            raise CodecError(f"The offloaded payload {path} is not in {self._store}.") from None
        if await asyncio.to_thread(_sha256, data) != digest:
            raise CodecError(f"The offloaded payload {path} has changed since it was stored.")
        return from_json(data)

    def max_input_bytes(self, max_output_bytes: float) -> float:
        """There is no limit, unless `above_bytes` keeps back more than `max_output_bytes`."""
        return math.inf if self._above_bytes <= max_output_bytes else max_output_bytes


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def _path_of(digest: str) -> str:
    return f"{digest[:2]}/{digest}.json"
