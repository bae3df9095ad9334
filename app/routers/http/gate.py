"""The one gate. Every API call passes `Gate.serve`, which takes these steps in this order:

authenticate, authorize, resolve the namespace, forward, apply quotas, check `stream.enabled`,
parse, and only then run the handler. No body is read for a caller who is turned away.
"""

import logging
import time
from collections.abc import Iterable

from starlette.types import Receive, Scope, Send

from ...engine.errors import (
    Invalid,
    PermissionDenied,
    Refusal,
    SwitchedOff,
    TooLarge,
    Unauthenticated,
)
from ...engine.shapes import encode
from ...services import metrics
from ...services.access import is_read_token
from ...services.node import Node
from ...services.quotas import Quota
from .body import read_body
from .call import Call
from .errors import Internal, is_passing, status_of
from .forwarding import forward, was_forwarded
from .paths import Source, parse_source, unquote
from .protocol import connection_of
from .query import Parameters, split_query, take
from .replies import send_json, send_refusal
from .routes import Route
from .sse import EventStream, send_passing_problem
from .table import RouteTable

logger = logging.getLogger(__name__)

# What a stream route calls a refusal that has no reason of its own.
_STREAM_REASONS: dict[type[Refusal], str] = {
    Invalid: "stream_invalid",
    TooLarge: "stream_too_large",
}


class Gate:
    def __init__(self, node: Node, routes: Iterable[Route]) -> None:
        self._node = node
        self._table = RouteTable(routes)

    async def serve(
        self, scope: Scope, headers: dict[bytes, bytes], receive: Receive, send: Send
    ) -> None:
        start_seconds = time.perf_counter()
        segments = scope["raw_path"].split(b"/")
        try:
            route = self._table.find(scope["method"], segments)
        except Refusal as refusal:
            await send_refusal(send, refusal)
            return
        call = Call(self._node, connection_of(scope), headers)
        try:
            status = await self._pass(route, call, segments, scope, receive, send)
        except Refusal as refusal:
            status = await _refuse(route, call, send, refusal)
        except Exception:
            logger.exception("a call failed", extra={"operation": route.operation_id})
            status = await _refuse(route, call, send, Internal())
        metrics.observe_request(route.operation_id, status, time.perf_counter() - start_seconds)

    async def _pass(
        self,
        route: Route,
        call: Call,
        segments: list[bytes],
        scope: Scope,
        receive: Receive,
        send: Send,
    ) -> int:
        node = self._node
        path = {name: unquote(segments[at]) for name, at in route.path_positions.items()}
        parameters = split_query(scope["query_string"]) if scope["query_string"] else {}
        token = _token(call, parameters)
        name = path.get("namespace")

        # Only the cluster that made a read token can check it, so that one goes on unchecked.
        if not (name and is_read_token(token) and await self._is_elsewhere(route, name)):
            call.principal = await node.access.identify(token)
            _authorize(route, call, path, parameters)
        if name is None:
            arguments = route.bind(path, parameters, await read_body(call, receive))
            return await _answer(route, call, arguments, send)

        namespace = call.namespace = await node.namespaces.get(name)
        if route.quota is not Quota.CONTROL and node.peers.is_elsewhere(namespace):
            return await forward(call, scope, await read_body(call, receive), send)
        node.quotas.admit(namespace, route.quota)
        if route.stream and not namespace.stream.enabled:
            raise SwitchedOff(
                f"Streams are off in the namespace {name!r}: set stream.enabled in its settings.",
                reason="stream_disabled",
            )
        if route.sse:
            call.last_event_id = _last_event_id(call, parameters)
        body = await read_body(call, receive)
        arguments, call.body_bytes = route.bind(path, parameters, body), len(body)
        # A long poll must not keep its body alive.
        del body
        if not route.waits(arguments):
            return await _answer(route, call, arguments, send)
        with node.quotas.long_poll(namespace):
            return await _answer(route, call, arguments, send)

    async def _is_elsewhere(self, route: Route, name: str) -> bool:
        if route.quota is Quota.CONTROL or not self._node.config.peer:
            return False
        namespace = await self._node.namespaces.find(name)
        return namespace is not None and self._node.peers.is_elsewhere(namespace)


async def _answer(route: Route, call: Call, arguments: dict[str, object], send: Send) -> int:
    reply = await route.handler(call, **arguments)
    if isinstance(reply, EventStream):
        return await reply.send(call, send)
    body = reply if isinstance(reply, bytes) else encode(reply)
    call.connection.hold_head()
    await send_json(send, body)
    return 200


async def _refuse(route: Route, call: Call, send: Send, refusal: Refusal) -> int:
    if route.stream and refusal.reason == refusal.code:
        refusal.reason = _STREAM_REASONS.get(type(refusal), refusal.reason)
    if call.connection.cycle.response_started:
        call.connection.cut()
    elif route.sse and is_passing(refusal) and not was_forwarded(call):
        await send_passing_problem(call, send, refusal)
    else:
        await send_refusal(send, refusal)
    return status_of(refusal)


def _token(call: Call, parameters: Parameters) -> str | None:
    in_url = take(parameters, "access_token", "accessToken") if parameters else None
    if in_url is not None:
        if not is_read_token(in_url):
            raise Unauthenticated(
                "Only a read token may be sent as access_token, since URLs get logged. "
                "Send any other token as `Authorization: Bearer TOKEN`."
            )
        return in_url
    if header := call.headers.get(b"authorization"):
        scheme, _, token = header.decode("latin-1").partition(" ")
        if scheme.lower() == "bearer":
            return token.strip()
    return None


def _last_event_id(call: Call, parameters: Parameters) -> str | None:
    in_url = take(parameters, "last_event_id", "lastEventId")
    return call.headers.get(b"last-event-id", b"").decode("latin-1") or in_url or None


def _authorize(route: Route, call: Call, path: dict[str, str], parameters: Parameters) -> None:
    principal = call.principal
    if principal.sources is None:
        principal.require(route.access, path.get("namespace"))
        return
    if "stream_id" in path or "stream_name" in path:
        sources = [Source(*(path.get(name) for name in Source._fields))]
    else:
        sources = [parse_source(text) for text in parameters.get("source", ())]
    if not (route.takes_read_token and sources and principal.may_read(path["namespace"], sources)):
        raise PermissionDenied("A read token only reads the streams that it was made for.")
