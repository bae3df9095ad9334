"""HTTP to one namespace of one server.

A call is repeated, unchanged, while the server is unreachable or says to try again, for up to
`retry_timeout`. So a write must carry its own request id or sequence, or narrow `retry_if`.
Every failure leaves here as an `ApiError`.
"""

import asyncio
import inspect
import io
import logging
import math
import random
import time
import weakref
from collections.abc import AsyncGenerator, Awaitable, Callable, Mapping
from contextlib import aclosing
from contextvars import ContextVar
from functools import lru_cache, partial
from ssl import SSLContext
from typing import Any
from urllib.parse import quote_from_bytes, urlencode

import aiohttp
from msgspec.json import decode
from yarl import URL

from tailrace import network
from tailrace.append_groups import MAX_GROUPED_APPEND_BYTES, AppendGroups
from tailrace.converter import encode, to_seconds
from tailrace.errors import ApiError, TailraceError, UnreachableError, api_error
from tailrace.sse import EventDecoder, SilenceWatch
from tailrace.start_groups import MAX_GROUPED_START_BYTES, StartGroups

logger = logging.getLogger("tailrace")

DEFAULT_URL = "http://127.0.0.1:7280"
DEFAULT_RETRY_SECONDS = 60.0
FIRST_BACKOFF_SECONDS = 0.05
MAX_BACKOFF_SECONDS = 2.0
WARN_AFTER_SECONDS = 2.0
# How long an answer may take, beyond the `wait` that the call asked for.
ANSWER_SECONDS = 30.0
MAX_WAIT_SECONDS = 60.0
# Three missed keep-alive comments.
MAX_SILENCE_SECONDS = 45.0
# Below the server's 75 s, so that it is never the server that closes an idle connection.
KEEP_ALIVE_SECONDS = 60.0
MAX_CACHED_URLS = 4096
MAX_SINGLE_WRITE_BYTES = 512 * 1024

Token = str | Callable[[], str | Awaitable[str]]
Fields = Mapping[str, Any]

extra_headers = ContextVar[Mapping[str, str] | None]("tailrace_extra_headers", default=None)
"""More HTTP headers for the calls that the current task makes, such as a trace's."""

_JSON_HEADERS = {"Content-Type": "application/json"}
_SSE_TIMEOUT = aiohttp.ClientTimeout(connect=ANSWER_SECONDS)
_NETWORK_ERRORS = (aiohttp.ClientError, OSError)
# 502 and 504 are a load balancer's words for a node that went away.
_UNAVAILABLE_STATUSES = (502, 503, 504)
_STATUS_OF_CODE = {
    "invalid_argument": 400,
    "unauthenticated": 401,
    "permission_denied": 403,
    "not_found": 404,
    "already_exists": 409,
    "failed_precondition": 409,
    "out_of_range": 410,
    "resource_exhausted": 429,
    "unimplemented": 501,
    "unavailable": 503,
}


def quote(name: str) -> str:
    """An id or a name as one segment of a path."""
    if not name:
        raise ValueError("An id or a name must not be empty.")
    return quote_from_bytes(name.encode(), safe="")


def is_transient(error: ApiError) -> bool:
    """Whether the same call is likely to succeed soon. A stream's limits are not of that kind."""
    if error.status == 429:
        return error.retry_after_seconds is not None and not error.reason.startswith("stream_")
    return error.status in _UNAVAILABLE_STATUSES and error.reason != "untrusted_certificate"


is_passing = is_transient  # Its name in release 0.1.


def problem_error(problem: Fields, retry_after_seconds: float | None = None) -> ApiError:
    """The exception for an error object that came inside a 200."""
    return api_error(_STATUS_OF_CODE.get(problem["code"], 500), problem, retry_after_seconds)


class Backoff:
    """The pauses between the tries of one call."""

    def __init__(self, patience_seconds: float = math.inf) -> None:
        self._start = time.monotonic()
        self._patience_seconds = patience_seconds
        self._pause_seconds = FIRST_BACKOFF_SECONDS
        self._has_warned = False

    async def pause(self, error: ApiError) -> None:
        """Wait for the next try, or raise `error` if patience would run out first."""
        jittered = self._pause_seconds * random.uniform(0.5, 1)
        seconds = max(jittered, error.retry_after_seconds or 0)
        elapsed = time.monotonic() - self._start
        if elapsed + seconds > self._patience_seconds:
            raise error
        if elapsed > WARN_AFTER_SECONDS and not self._has_warned:
            self._has_warned = True
            logger.warning("Still trying: %s", error.message)
        self._pause_seconds = min(2 * self._pause_seconds, MAX_BACKOFF_SECONDS)
        await asyncio.sleep(seconds)


class _QuietConnector(aiohttp.TCPConnector):
    def __del__(self, _warnings: Any = None) -> None:
        """Leaves an unclosed client's idle connections for the server, or the exit, to end."""


class Transport:
    """A `path` is below the namespace, or below the server if it starts with a slash."""

    def __init__(
        self,
        url: str = DEFAULT_URL,
        namespace: str = "default",
        token: Token | None = None,
        retry_seconds: float = DEFAULT_RETRY_SECONDS,
        *,
        ssl: SSLContext | None = None,
        proxy: str | None = None,
    ) -> None:
        self.url = _checked_url(url)
        self.namespace = namespace
        self.retry_seconds = retry_seconds
        self._prefix = f"{self.url}/api/v1/namespaces/{quote(namespace)}/"
        self._token = token
        self._tls = ssl or network.tls_from_environment()
        proxy = proxy or network.proxy_from_environment(self.url)
        self._proxy = f"http://{proxy}" if proxy and "://" not in proxy else proxy
        self._keeps_slashes = False
        self._session: aiohttp.ClientSession | None = None
        self._is_closed = False
        self._groups = AppendGroups(partial(self.call, "POST", "appends", retry_seconds=0))
        self._starts = StartGroups(partial(self.events, "POST", "starts/sse"))

    async def close(self) -> None:
        self._is_closed = True
        session, self._session = self._session, None
        if session is not None:
            await session.close()

    def get(self, path: str, query: Fields | None = None) -> Awaitable[Any]:
        return self.call("GET", path, query=query)

    def post(
        self, path: str, body: Fields | bytes | None = None, query: Fields | None = None
    ) -> Awaitable[Any]:
        return self.call("POST", path, body, query=query)

    async def append(self, path: str, body: bytes, query: Fields | None = None) -> Any:
        """Post an append that has a sequence number to a stream's `records` path."""
        if len(body) <= MAX_GROUPED_APPEND_BYTES and not (query and query["run_id"]):
            answer = await self._groups.offer(path.removesuffix("/records"), body)
            if answer is not None:
                return answer
        return await self.post(path, body, query)

    async def start_workflow(self, workflow_id: str, fields: Fields) -> Any:
        """Post a start that has a request id."""
        path, body = f"workflows/{quote(workflow_id)}", encode(fields)
        # A group would send only its first caller's headers.
        has_own_headers = callable(self._token) or extra_headers.get()
        if len(body) <= MAX_GROUPED_START_BYTES and not has_own_headers:
            answer = await self._starts.offer(workflow_id, body)
            if answer is not None:
                return answer
        return await self.call("POST", path, body, wait=fields.get("wait"))

    async def call(
        self,
        method: str,
        path: str,
        body: Fields | bytes | None = None,
        *,
        query: Fields | None = None,
        retry_seconds: float | None = None,
        retry_if: Callable[[ApiError], bool] = is_transient,
        wait: Any = None,
    ) -> Any:
        """The JSON of the answer. Query values that are None are left out.

        `wait` repeats that field of a body that is already encoded.
        """
        url = self._url(path, query)
        data = body if body is None or isinstance(body, bytes) else encode(body)
        fields = query if body is None or isinstance(body, bytes) else body
        waits = (fields.get("wait"), fields.get("create_wait")) if fields else (wait,)
        timeout = _timeout(*waits)
        backoff = None
        while True:
            try:
                headers = await self._headers() if self._token else _JSON_HEADERS
                if extra := extra_headers.get():
                    headers = {**extra, **headers}
                if not self._keeps_slashes and "%2F" in path:
                    await self._check_slashes(headers)
                return await self._send(method, url, data, headers, timeout)
            except ApiError as error:
                if not retry_if(error):
                    raise
                patience = self.retry_seconds if retry_seconds is None else retry_seconds
                backoff = backoff or Backoff(patience)
                await backoff.pause(error)

    async def follow(
        self, path: str, query: Fields | None = None, decoder: EventDecoder | None = None
    ) -> AsyncGenerator[list[Any]]:
        """Batches of an SSE route's items up to its `end`, resuming after every break."""
        decoder = decoder or EventDecoder()
        backoff = None
        while True:
            position, connect_time = decoder.last_event_id, time.monotonic()
            try:
                async with aclosing(self.events("GET", path, None, query, decoder)) as batches:
                    async for batch in batches:
                        yield batch
                return
            except ApiError as error:
                renews = error.reason == "token_expired" and callable(self._token)
                if not (renews or is_transient(error)):
                    raise
                # A connection that worked ends the outage, even if the stream was quiet.
                lasted = decoder.opened and time.monotonic() - connect_time > MAX_BACKOFF_SECONDS
                if backoff is None or lasted or decoder.last_event_id != position:
                    backoff = Backoff(self.retry_seconds)
                await backoff.pause(error)

    async def events(
        self,
        method: str,
        path: str,
        body: Fields | bytes | None = None,
        query: Fields | None = None,
        decoder: EventDecoder | None = None,
    ) -> AsyncGenerator[list[Any]]:
        """Batches of items from one SSE connection. Anything short of its `end` raises."""
        decoder = decoder or EventDecoder()
        decoder.restart()
        headers = await self._headers()
        if not self._keeps_slashes and "%2F" in path:
            await self._check_slashes(headers)
        if decoder.last_event_id is not None:
            headers["Last-Event-ID"] = decoder.last_event_id
        data = body if body is None or isinstance(body, bytes) else encode(body)
        try:
            async with asyncio.timeout(MAX_SILENCE_SECONDS):
                url = self._url(path, query)
                response = await self._request(method, url, data, headers, _SSE_TIMEOUT)
            async with response:
                if response.status == 204:
                    return
                with SilenceWatch(response.content, MAX_SILENCE_SECONDS) as silence:
                    if response.content_type != "text/event-stream":
                        raise self._refusal(response, await response.read())
                    decoder.opened, read = True, response.content.readany
                    while chunk := await read():
                        silence.quiet_checks = None
                        if batch := decoder.feed(chunk):
                            yield batch
                        if decoder.problem is not None:
                            raise problem_error(decoder.problem, decoder.retry_seconds)
                        silence.quiet_checks = 0
        except _NETWORK_ERRORS as error:
            if not decoder.ended:
                raise self._unreachable(error) from error
        if not decoder.ended:
            raise UnreachableError(f"The event stream from {self.url} stopped before its end.")

    async def _check_slashes(self, headers: Fields) -> None:
        """Behind a proxy that decodes paths, creating the stream `v/close` would close `v`."""
        probe = self._url(network.DECODING_PROBE, None)
        try:
            await self._send("GET", probe, None, headers, _timeout())
        except ApiError as error:
            if error.status in (401, 429) or error.status >= 500:
                raise
            self._keeps_slashes = True
        else:
            raise network.decoding_proxy(self.url)

    async def _send(
        self, method: str, url: URL, data: bytes | None, headers: Fields, timeout: Any
    ) -> Any:
        try:
            response = await self._request(method, url, data, headers, timeout)
            content = await response.read()
        except _NETWORK_ERRORS as error:
            raise self._unreachable(error) from error
        if response.status == 200:
            try:
                return decode(content)
            except ValueError:
                pass
        raise self._refusal(response, content)

    def _request(
        self, method: str, url: URL, data: bytes | None, headers: Fields, timeout: Any
    ) -> Awaitable[aiohttp.ClientResponse]:
        # aiohttp writes bytes in one piece, and a file in pieces that let the loop run.
        body = io.BytesIO(data) if data and len(data) > MAX_SINGLE_WRITE_BYTES else data
        return (self._session or self._open()).request(
            method, url, data=body, headers=headers, timeout=timeout, allow_redirects=False
        )

    def _open(self) -> aiohttp.ClientSession:
        if self._is_closed:
            raise TailraceError("This client is closed.")
        self._session = aiohttp.ClientSession(
            # Long polls hold their connections, so any limit here would starve other calls.
            connector=_QuietConnector(
                limit=0, keepalive_timeout=KEEP_ALIVE_SECONDS, ssl=self._tls or True
            ),
            proxy=self._proxy,
            cookie_jar=aiohttp.DummyCookieJar(),
            skip_auto_headers=("Accept", "Accept-Encoding", "User-Agent"),
        )
        # A session that is not attached has nothing to complain of, if nobody closes it.
        weakref.finalize(self, self._session.detach)
        return self._session

    async def _headers(self) -> dict[str, str]:
        token = self._token() if callable(self._token) else self._token
        if inspect.isawaitable(token):
            token = await token
        return _JSON_HEADERS | ({"Authorization": f"Bearer {token.strip()}"} if token else {})

    def _url(self, path: str, query: Fields | None) -> URL:
        text = (self.url if path.startswith("/") else self._prefix) + path
        if query and (given := [pair for pair in query.items() if pair[1] is not None]):
            text = f"{text}?{urlencode(given, doseq=True)}"
        return _parsed_url(text)

    def _unreachable(self, error: Exception) -> ApiError:
        if isinstance(error, aiohttp.ClientConnectorCertificateError):
            return network.untrusted_certificate(self.url, error.certificate_error)
        cause = getattr(error, "os_error", error)
        text = str(cause) or ("timed out" if isinstance(cause, TimeoutError) else repr(cause))
        if isinstance(error, aiohttp.ClientHttpProxyError):
            # The error's own text holds the proxy's URL, which may have a password.
            text = f"the proxy answered {error.status}"
        route = f" through the proxy {URL(self._proxy).origin()}" if self._proxy else ""
        return UnreachableError(f"No answer from the server at {self.url}{route}: {text}")

    def _refusal(self, response: aiohttp.ClientResponse, content: bytes) -> ApiError:
        retry_after = response.headers.get("Retry-After", "")
        seconds = float(retry_after) if retry_after.isdecimal() else None
        try:
            return api_error(response.status, decode(content), seconds)
        except (ValueError, KeyError, TypeError):
            location = response.headers.get("Location")
            problem = network.foreign_problem(self.url, response.status, location, content)
            return api_error(response.status, problem, seconds)


def _checked_url(url: str) -> str:
    try:
        parsed = URL(url if "://" in url else f"http://{url}")
    except ValueError:
        parsed = URL()
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise ValueError(f"{url!r} is not a server's address: write it like {DEFAULT_URL}")
    return str(parsed).rstrip("/")


@lru_cache(MAX_CACHED_URLS)
def _parsed_url(text: str) -> URL:
    # Told nothing, yarl would decode and normalise the ids in the path.
    return URL(text, encoded=True)


@lru_cache(MAX_CACHED_URLS)
def _timeout(*waits: Any) -> aiohttp.ClientTimeout:
    held_seconds = sum(min(to_seconds(wait), MAX_WAIT_SECONDS) for wait in waits if wait)
    return aiohttp.ClientTimeout(total=ANSWER_SECONDS + held_seconds)
