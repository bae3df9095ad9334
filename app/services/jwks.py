"""An identity provider's public keys. They rotate, and the provider is sometimes away."""

import asyncio
import logging
import math
import time

import httpx
import jwt

from ..engine.errors import Unauthenticated, Unavailable

logger = logging.getLogger(__name__)

FRESH_SECONDS = 300
# Anyone can send an unknown key id, and must not be able to make us flood the provider.
MIN_FETCH_INTERVAL_SECONDS = 2
FETCH_TIMEOUT_SECONDS = 5


class KeySet:
    def __init__(self, url: str) -> None:
        self._url = url
        self._keys: list[jwt.PyJWK] = []
        self._fetch_time = -math.inf
        self._reachable = False
        self._fetching = asyncio.Lock()

    async def find(self, key_id: str | None) -> jwt.PyJWK:
        known = self._known(key_id) is not None
        if not known or not self._fetching.locked():
            await self._fetch_if_older(FRESH_SECONDS if known else MIN_FETCH_INTERVAL_SECONDS)
        if key := self._known(key_id):
            return key
        if not self._reachable:
            raise Unavailable("The keys at --auth-jwks-url cannot be fetched: try again shortly.")
        raise Unauthenticated("The token is signed with a key that --auth-jwks-url does not list.")

    def _known(self, key_id: str | None) -> jwt.PyJWK | None:
        if key_id is None and len(self._keys) == 1:
            return self._keys[0]
        return next((key for key in self._keys if key.key_id == key_id), None)

    async def _fetch_if_older(self, seconds: float) -> None:
        """On a failure the keys already held stay in use."""
        async with self._fetching:
            if time.monotonic() - self._fetch_time < seconds:
                return
            try:
                self._keys = await self._fetch()
                self._reachable = True
            except (httpx.HTTPError, TimeoutError, jwt.PyJWTError, ValueError) as error:
                logger.warning("cannot fetch the JWKS", extra={"cause": type(error).__name__})
                self._reachable = False
            self._fetch_time = time.monotonic()

    async def _fetch(self) -> list[jwt.PyJWK]:
        async with asyncio.timeout(FETCH_TIMEOUT_SECONDS), httpx.AsyncClient() as client:
            document = (await client.get(self._url)).raise_for_status().json()
        if not isinstance(document, dict):
            raise ValueError("the document is not a JSON Web Key Set")
        # A symmetric key in a public document would let anyone sign.
        return [
            key
            for key in jwt.PyJWKSet.from_dict(document).keys
            if key.key_type != "oct" and key.public_key_use in (None, "sig")
        ]
