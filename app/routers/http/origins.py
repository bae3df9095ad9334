"""Keeping other web sites out, and letting the listed ones in.

Bodies need no Content-Type, so any page could post one. Browsers always name such a page in
`Origin`; a page that rebinds its own DNS name to this machine shows in `Host`.
"""

from functools import lru_cache
from urllib.parse import urlsplit

from starlette.types import Message, Send

from ...config import Config, is_loopback
from ...engine.errors import PermissionDenied
from .errors import Headers

PREFLIGHT_CACHE_SECONDS = 7200
REMEMBERED_HOSTS = 64


@lru_cache(REMEMBERED_HOSTS)
def _is_loopback_host(header: bytes) -> bool:
    try:
        return is_loopback(urlsplit(f"//{header.decode()}").hostname or "")
    except ValueError:
        return False


def _shown(header: bytes) -> str:
    return repr(header[:200].decode("latin-1"))


class Origins:
    def __init__(self, config: Config) -> None:
        self._loopback_only = not (config.requires_token or config.allow_anonymous)
        self._listed = {origin.lower().rstrip("/").encode() for origin in config.cors_origin}

    def check(self, headers: dict[bytes, bytes]) -> bytes | None:
        """Refuse a stranger. Returns the origin of a listed site, which needs CORS headers."""
        host = headers.get(b"host", b"localhost")
        if self._loopback_only and not _is_loopback_host(host):
            raise PermissionDenied(
                f"This server has no key, so it answers only to localhost, not to {_shown(host)}. "
                "Start it with --auth-secret, --auth-jwks-url or --allow-anonymous."
            )
        origin = headers.get(b"origin")
        # The scheme is left out because a proxy in front may have ended TLS.
        if origin is None or origin.partition(b"://")[2].lower() == host.lower():
            return None
        if origin.lower() in self._listed or b"*" in self._listed:
            return origin
        raise PermissionDenied(
            f"Pages from {_shown(origin)} may not call this server: list them with --cors-origin."
        )


def preflight_headers(headers: dict[bytes, bytes]) -> Headers:
    return [
        (b"access-control-allow-methods", b"GET, POST, PATCH, DELETE"),
        (b"access-control-allow-headers", headers.get(b"access-control-request-headers", b"")),
        (b"access-control-max-age", b"%d" % PREFLIGHT_CACHE_SECONDS),
    ]


def with_cors_headers(send: Send, origin: bytes) -> Send:
    async def send_to_origin(message: Message) -> None:
        if message["type"] == "http.response.start":
            message["headers"] = [
                *message.get("headers", ()),
                (b"access-control-allow-origin", origin),
                (b"access-control-expose-headers", b"retry-after"),
                (b"vary", b"origin"),
            ]
        await send(message)

    return send_to_origin
