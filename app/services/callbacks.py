"""Posting notifications to callbacks.

A post goes only where `--callback-allow` admits, which is checked each time. Its host is resolved
once, and the connection is made to an address that was checked, so DNS cannot change the answer in
between. Redirects are not followed, and a reply's body is not read.

Through HTTPS_PROXY it is the proxy that resolves the host. A changed answer gains nothing there
either, since only a server with a certificate for that host is sent the post.
"""

import asyncio
import hmac
import socket
import time
from base64 import b64encode
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime

import httpx

from ..engine.channel.callbacks import Answer, Attempt
from ..engine.channel.calls import signing_key
from ..engine.channel.destinations import Origin, Pattern, is_public
from ..engine.errors import Invalid
from ..engine.shapes import encode
from .outbound import Outbound

POST_TIMEOUT_SECONDS = 10
# For all but a host's last address, so that one that is silent leaves time for the next.
CONNECT_TIMEOUT_SECONDS = 3
MAX_ERROR_CHARACTERS = 300
MAX_PORT = 65535

Resolver = Callable[[str], Awaitable[Sequence[str]]]


async def resolve(host: str) -> list[str]:
    found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    return list(dict.fromkeys(str(address[0]) for *_, address in found))


def _parse(text: str) -> httpx.URL:
    try:
        url = httpx.URL(text)
        is_usable = url.scheme in ("http", "https") and url.host and 0 < (url.port or 1) <= MAX_PORT
    except (httpx.InvalidURL, ValueError):
        is_usable = False
    if not is_usable:
        raise Invalid("callback.url must be an http:// or https:// URL.", field="callback.url")
    if url.userinfo:
        raise Invalid(
            "callback.url must not hold a user or a password: send an Authorization header.",
            field="callback.url",
        )
    return url


def origin_of(text: str) -> Origin:
    url = _parse(text)
    return Origin.of(url.scheme, url.raw_host.decode(), url.port)


def _not_allowed(message: str) -> Invalid:
    return Invalid(message, reason="callback_not_allowed", field="callback.url")


class Poster:
    def __init__(
        self, allowed: Sequence[str], outbound: Outbound, resolver: Resolver = resolve
    ) -> None:
        self._patterns = [Pattern.parse(text) for text in allowed]
        self._outbound = outbound
        self._resolve = resolver

    async def check(self, url: str) -> None:
        """Refuses a URL that is not allowed. One that does not resolve just now may yet."""
        origin = origin_of(url)
        if not self._is_named(origin):
            with suppress(OSError, UnicodeError):
                async with asyncio.timeout(POST_TIMEOUT_SECONDS):
                    await self._addresses(origin)

    async def post(self, attempt: Attempt) -> Answer:
        try:
            async with asyncio.timeout(POST_TIMEOUT_SECONDS):
                origin = origin_of(attempt.endpoint.url)
                if proxy := self._outbound.proxy_for(attempt.endpoint.url):
                    # A network that has a proxy often has no DNS for outside names.
                    if not self._is_named(origin):
                        await self._addresses(origin)
                    return await self._send(attempt, origin.host, None, proxy)
                *others, last = await self._addresses(origin)
                for address in others:
                    with suppress(httpx.ConnectError, httpx.ConnectTimeout):
                        return await self._send(attempt, address, CONNECT_TIMEOUT_SECONDS)
                return await self._send(attempt, last, None)
        except Invalid as refusal:
            return Answer("failed", refusal.message)
        except TimeoutError:
            return Answer("failed", f"No answer within {POST_TIMEOUT_SECONDS} s.")
        except (httpx.HTTPError, OSError, ValueError) as error:
            return Answer("failed", f"{type(error).__name__}: {error}"[:MAX_ERROR_CHARACTERS])

    def _is_named(self, origin: Origin) -> bool:
        """Whether a pattern admits it by its very host. Refuses it if none admits it at all."""
        matching = [pattern for pattern in self._patterns if pattern.matches(origin)]
        if not matching:
            raise _not_allowed(
                f"This server does not post to {origin}: start it with --callback-allow {origin}."
            )
        return any(pattern.names_its_host for pattern in matching)

    async def _addresses(self, origin: Origin) -> Sequence[str]:
        is_named = self._is_named(origin)
        addresses = await self._resolve(origin.host)
        if not (is_named or all(map(is_public, addresses))):
            raise _not_allowed(
                f"{origin.host} resolves to an address that is not public, which a wildcard never "
                f"admits: start the server with --callback-allow {origin}."
            )
        return addresses

    async def _send(
        self,
        attempt: Attempt,
        address: str,
        connect_seconds: float | None,
        proxy: str | None = None,
    ) -> Answer:
        url, body = _parse(attempt.endpoint.url), encode(attempt.notification)
        headers = httpx.Headers({"user-agent": "Tailrace", "host": url.netloc.decode()})
        headers.update(attempt.endpoint.headers)
        headers.update(_webhook_headers(attempt, body))
        request = httpx.Request(
            "POST",
            url.copy_with(host=address),
            headers=headers,
            content=body,
            extensions={
                "sni_hostname": url.raw_host.decode(),
                "timeout": {"connect": connect_seconds},
            },
        )
        # A pool of its own: a shared one is keyed by address, and would hand one host a connection
        # whose certificate was checked for another.
        async with httpx.AsyncHTTPTransport(verify=self._outbound.tls, proxy=proxy) as transport:
            response = await transport.handle_async_request(request)
            await response.aclose()
        if response.is_success:
            return Answer("delivered")
        if response.status_code == httpx.codes.GONE:
            return Answer("gone")
        retry_after = _retry_after(response.headers.get("retry-after", ""))
        return Answer("failed", f"The endpoint answered {response.status_code}.", retry_after)


def _webhook_headers(attempt: Attempt, body: bytes) -> dict[str, str]:
    timestamp = int(time.time())
    headers = {
        "content-type": "application/json",
        "webhook-id": attempt.message_id,
        "webhook-timestamp": str(timestamp),
    }
    if (secret := attempt.endpoint.secret) is not None:
        signed = f"{attempt.message_id}.{timestamp}.".encode() + body
        signature = hmac.digest(signing_key(secret), signed, "sha256")
        headers["webhook-signature"] = f"v1,{b64encode(signature).decode()}"
    return headers


def _retry_after(text: str) -> timedelta:
    """A number of seconds or a date. Anything else asks for nothing."""
    try:
        if text.isdecimal():
            return timedelta(seconds=int(text))
        return parsedate_to_datetime(text) - datetime.now(UTC)
    except (ValueError, TypeError, OverflowError):
        return timedelta(0)
