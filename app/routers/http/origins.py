"""Keeping other web sites out, and letting the listed ones in.

Bodies need no Content-Type, so any page could post one. Browsers always name such a page in
`Origin`; a page that rebinds its own DNS name to this machine shows in `Host`.
"""

import re
from collections.abc import Awaitable
from functools import lru_cache
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from ...config import Config, is_loopback
from ...engine.errors import PermissionDenied
from .paths import is_in_process
from .replies import send_refusal

PREFLIGHT_CACHE_SECONDS = 7200
REMEMBERED_HOSTS = 64


@lru_cache(REMEMBERED_HOSTS)
def _is_loopback_host(header: bytes) -> bool:
    try:
        return is_loopback(urlsplit(f"//{header.decode()}").hostname or "")
    except ValueError:
        return False


@lru_cache(REMEMBERED_HOSTS)
def _is_local_address(address: str) -> bool:
    """Loopback, as IPv4 looks to an IPv6 socket too, or the path of a Unix socket."""
    return address.startswith("/") or is_loopback(address.removeprefix("::ffff:"))


def _shown(header: bytes) -> str:
    return repr(header[:200].decode("latin-1"))


def _is_dashboard_file(scope: Scope) -> bool:
    path: str = scope["path"].removeprefix(scope.get("root_path", ""))
    return scope["method"] in ("GET", "HEAD") and path.startswith("/ui/")


def _require_loopback(scope: Scope, host: bytes) -> None:
    # Any program can write `Host`, and another ASGI server may be listening on every address.
    address = (scope.get("server") or ("/",))[0]
    if (_is_loopback_host(host) and _is_local_address(address)) or is_in_process(scope):
        return
    stranger = _shown(address.encode() if _is_loopback_host(host) else host)
    raise PermissionDenied(
        f"This server has no key, so it answers only to localhost, not to {stranger}. "
        "Start it with --auth-secret, --auth-jwks-url or --allow-anonymous."
    )


class OriginMiddleware:
    def __init__(self, app: ASGIApp, config: Config) -> None:
        self._app = app
        self._loopback_only = not (config.requires_token or config.allow_anonymous)
        self._listed = {origin.lower().rstrip("/").encode() for origin in config.cors_origin}

    def __call__(self, scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        if scope["type"] == "http":
            try:
                self._check(scope)
            except PermissionDenied as refusal:
                return send_refusal(scope, send, refusal)
        return self._app(scope, receive, send)

    def _check(self, scope: Scope) -> None:
        headers = dict(scope["headers"])
        host = headers.get(b"host", b"localhost")
        if self._loopback_only:
            _require_loopback(scope, host)
        origin = headers.get(b"origin")
        # The scheme is left out because a proxy in front may have ended TLS.
        if origin is None or origin.partition(b"://")[2].lower() == host.lower():
            return
        if origin.lower() in self._listed or b"*" in self._listed:
            return
        # A proxy may have replaced `Host`. Browsers send this header only to HTTPS and localhost,
        # so a page that rebinds its name never has it.
        if headers.get(b"sec-fetch-site") == b"same-origin" or _is_dashboard_file(scope):
            return
        raise PermissionDenied(
            f"Pages from {_shown(origin)} may not call this server: list them with --cors-origin. "
            "If that is this server's own address, make its proxy pass the Host header on: in "
            "nginx, proxy_set_header Host $http_host."
        )


class _Cors(CORSMiddleware):
    def preflight_response(self, request_headers: Headers) -> Response:
        response = super().preflight_response(request_headers)
        if response.status_code != 200:
            return response
        kept = {name: it for name, it in response.headers.items() if not name.startswith("content")}
        return Response(status_code=204, headers=kept)


def origin_middleware(config: Config) -> list[Middleware]:
    refusals = Middleware(OriginMiddleware, config)
    if not config.cors_origin:
        return [refusals]
    listed = [".*" if it == "*" else re.escape(it.rstrip("/")) for it in config.cors_origin]
    cors = Middleware(
        _Cors,
        allow_origin_regex=f"(?i){'|'.join(listed)}",
        allow_methods=["*"],
        allow_headers=["*"],
        allow_private_network=True,
        expose_headers=["retry-after"],
        max_age=PREFLIGHT_CACHE_SECONDS,
    )
    return [refusals, cors]
