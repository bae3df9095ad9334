"""An identity provider's public keys. They rotate, and the provider is sometimes unreachable."""

import asyncio
import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import httpx
import jwt

from ..engine.errors import Unauthenticated, Unavailable
from .outbound import Outbound

logger = logging.getLogger(__name__)

FRESH_SECONDS = 300
# Anyone can send an unknown key id, and must not be able to make us flood the provider.
MIN_FETCH_INTERVAL_SECONDS = 2
FETCH_TIMEOUT_SECONDS = 5
MAX_REDIRECTS = 5

_RSA_ALGORITHMS = ("RS256", "RS384", "RS512", "PS256", "PS384", "PS512")


class _FetchFailed(Exception):
    """Its message is shown to callers who have no token yet, so it never holds the URL."""


class KeySet:
    def __init__(self, url: str, outbound: Outbound, on_change: Callable[[], None]) -> None:
        self._url = url
        self._outbound = outbound
        self._on_change = on_change
        self._listed: list[Any] = []
        # One entry for each key and each algorithm that it may be used with.
        self._keys: list[jwt.PyJWK] = []
        self._fetch_time = -math.inf
        self._failure: str | None = None
        self._fetching = asyncio.Lock()

    async def find(self, key_id: str | None, algorithm: object) -> jwt.PyJWK:
        """If the key does not allow `algorithm`, it is returned with one that it does allow."""
        is_known = bool(self._named(key_id))
        if not is_known or not self._fetching.locked():
            await self._fetch_if_older(FRESH_SECONDS if is_known else MIN_FETCH_INTERVAL_SECONDS)
        if keys := self._named(key_id):
            return next((key for key in keys if key.algorithm_name == algorithm), keys[0])
        if self._failure:
            raise Unavailable(f"The keys at --auth-jwks-url cannot be fetched: {self._failure}.")
        raise Unauthenticated("The token is signed with a key that --auth-jwks-url does not list.")

    def _named(self, key_id: str | None) -> list[jwt.PyJWK]:
        if key_id is None and len({key.key_id for key in self._keys}) == 1:
            return self._keys
        return [key for key in self._keys if key.key_id == key_id]

    async def _fetch_if_older(self, seconds: float) -> None:
        """On a failure the keys already held stay in use. An empty list revokes them all."""
        async with self._fetching:
            if time.monotonic() - self._fetch_time < seconds:
                return
            try:
                listed, self._failure = _listed_keys(await self._fetch()), None
            except _FetchFailed as error:
                self._failure = str(error)
                logger.warning("cannot fetch the JWKS", extra={"cause": self._failure})
            else:
                if listed != self._listed:
                    self._listed = listed
                    self._keys = [key for entry in listed for key in _signing_keys(entry)]
                    self._on_change()
            self._fetch_time = time.monotonic()

    async def _fetch(self) -> httpx.Response:
        try:
            async with (
                asyncio.timeout(FETCH_TIMEOUT_SECONDS),
                httpx.AsyncClient(verify=self._outbound.tls) as client,
            ):
                response = await client.get(self._url)
                for _ in range(MAX_REDIRECTS):
                    if (request := response.next_request) is None:
                        break
                    if response.url.scheme == "https" and request.url.scheme != "https":
                        raise _FetchFailed("it redirects from https to http, which is not safe")
                    response = await client.send(request)
                return response
        except (TimeoutError, httpx.TimeoutException):
            raise _FetchFailed(f"no answer came within {FETCH_TIMEOUT_SECONDS} s") from None
        except (httpx.HTTPError, httpx.InvalidURL, OSError, ValueError) as error:
            if "CERTIFICATE_VERIFY_FAILED" in str(error):
                raise _FetchFailed("its certificate is not trusted (--outbound-ca-file)") from None
            raise _FetchFailed(f"the request failed with {type(error).__name__}") from None


def _listed_keys(response: httpx.Response) -> list[Any]:
    if response.has_redirect_location:
        raise _FetchFailed(f"it redirects more than {MAX_REDIRECTS} times")
    if not response.is_success:
        raise _FetchFailed(f"it answered {response.status_code}")
    with suppress(ValueError):
        match response.json():
            case {"keys": list(listed)}:
                return listed
            case {"jwks_uri": _}:
                raise _FetchFailed("it is an OpenID configuration, so give its jwks_uri instead")
    raise _FetchFailed("it is not a JSON Web Key Set")


def _signing_keys(entry: object) -> Iterator[jwt.PyJWK]:
    # A symmetric key in a public document would let anyone sign.
    if not isinstance(entry, dict) or entry.get("kty") == "oct":
        return
    if entry.get("use") not in (None, "sig"):
        return
    # An elliptic key's curve decides its algorithm, but an RSA key fits several.
    is_open = entry.get("kty") == "RSA" and not entry.get("alg")
    for algorithm in _RSA_ALGORITHMS if is_open else [None]:
        with suppress(jwt.PyJWTError, TypeError, NotImplementedError):
            yield jwt.PyJWK(entry, algorithm)
