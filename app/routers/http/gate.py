"""The one gate. Every API call passes `serve`, which takes these steps in this order:

authenticate, authorize, resolve the namespace, forward, apply quotas, check `stream.enabled`,
parse, and only then run the handler. No body is read for a caller who is refused.
"""

import logging
import time
from collections.abc import Mapping
from functools import partial

from starlette.types import Receive, Scope, Send

from ...engine.errors import (
    Invalid,
    PermissionDenied,
    Refusal,
    SwitchedOff,
    TooLarge,
    Unauthenticated,
    Unavailable,
)
from ...engine.shapes import encode
from ...services import metrics
from ...services.access import is_read_token
from ...services.node import Node
from ...services.quotas import Quota
from ...store.shares import Share, current_share
from .body import is_slow_to_parse, parse_in_thread, read_body
from .call import CALL_KEY, Call
from .connection import connection_of
from .endpoint import Endpoint, PathIds
from .errors import Internal, is_transient, status_of
from .forwarding import forward, was_forwarded
from .paths import Source, parse_source
from .query import Parameters, split_query, take
from .replies import send_refusal, send_reply
from .sse import EventStream, send_transient_problem

logger = logging.getLogger(__name__)

# What a stream route calls a refusal that has no reason of its own.
_STREAM_REASONS: dict[type[Refusal], str] = {
    Invalid: "stream_invalid",
    TooLarge: "stream_too_large",
}


# What the index leaves in the scope: the path's ids, and the query parameters that belong to the
# route's dependencies.
PATH_KEY = "tailrace.path"
TAKEN_PARAMETERS_KEY = "tailrace.taken_parameters"


def node_of(scope: Scope) -> Node:
    node: Node | None = scope["app"].node
    if node is None:
        raise Unavailable(
            "Tailrace is not running, because its lifespan has not started or has ended. Where it "
            "is mounted or called in process, enter `app.router.lifespan_context(app)`."
        )
    return node


async def serve(
    route: Endpoint, scope: Scope, receive: Receive, send: Send, solved: Mapping[str, object] = {}
) -> None:
    """`solved` holds the handler's arguments that come from dependencies."""
    start_seconds = time.perf_counter()
    node = node_of(scope)
    call = Call(node, connection_of(scope, receive, node.draining), dict(scope["headers"]))
    try:
        status = await _pass(route, call, scope, receive, send, solved)
    except Refusal as refusal:
        status = await _refuse(route, call, scope, send, refusal)
    except Exception:
        logger.exception("a call failed", extra={"operation": route.operation_id})
        status = await _refuse(route, call, scope, send, Internal())
    finally:
        call.connection.end_call()
        if call.held_bytes:
            call.hold(0)
    metrics.observe_request(route.operation_id, status, time.perf_counter() - start_seconds)


async def _pass(
    route: Endpoint,
    call: Call,
    scope: Scope,
    receive: Receive,
    send: Send,
    solved: Mapping[str, object],
) -> int:
    ids: PathIds = scope[PATH_KEY]
    node, path = call.node, ids.decoded
    parameters = _parameters(scope) if scope["query_string"] else {}
    if route.sse:
        call.last_event_id = _last_event_id(call, parameters)
    token = _token(call, parameters)
    name = path.get("namespace")

    # Only the cluster that made a read token can check it, so that one goes on unchecked.
    if not (name and is_read_token(token) and await _is_elsewhere(node, route, name)):
        call.principal = await node.access.identify(token)
        _authorize(route, call, path, parameters)
    if name is not None:
        namespace = call.namespace = await node.namespaces.get(name)
        current_share.set(Share(name))
        if route.quota is not Quota.CONTROL and node.peers.is_elsewhere(namespace):
            return await forward(
                call, scope, await read_body(call, receive, route.max_body_bytes), send
            )
        node.quotas.admit(namespace, route.quota)
        if route.needs_streams and not namespace.stream.enabled:
            raise SwitchedOff(
                f"Streams are off in the namespace {name!r}: set stream.enabled in its settings.",
                reason="stream_disabled",
            )
    body = await read_body(call, receive, route.max_body_bytes)
    call.body_bytes = len(body)
    if is_slow_to_parse(call):
        arguments = await parse_in_thread(partial(route.bind, ids, parameters, body))
    else:
        arguments = route.bind(ids, parameters, body)
    # A long poll must not keep its body alive.
    del body
    if solved:
        arguments.update(solved)
    if name is None or not route.waits(arguments):
        return await _answer(route, call, arguments, scope, receive, send)
    with node.quotas.long_poll(call.namespace):
        return await _answer(route, call, arguments, scope, receive, send)


async def _is_elsewhere(node: Node, route: Endpoint, name: str) -> bool:
    if route.quota is Quota.CONTROL or not node.config.peer:
        return False
    namespace = await node.namespaces.find(name)
    return namespace is not None and node.peers.is_elsewhere(namespace)


async def _answer(
    route: Endpoint,
    call: Call,
    arguments: dict[str, object],
    scope: Scope,
    receive: Receive,
    send: Send,
) -> int:
    reply = await route.handler(call, **arguments)
    if isinstance(reply, EventStream):
        call.has_replied, scope[CALL_KEY] = True, call
        await reply(scope, receive, send)
        return reply.status_code
    body = reply if isinstance(reply, bytes) else encode(reply)
    # Parsed, the request and the reply may take many times the memory, and the client may be slow.
    del reply
    arguments.clear()
    await send_reply(call, send, body)
    return 200


async def _refuse(route: Endpoint, call: Call, scope: Scope, send: Send, refusal: Refusal) -> int:
    if route.needs_streams and refusal.reason == refusal.code:
        refusal.reason = _STREAM_REASONS.get(type(refusal), refusal.reason)
    if call.has_replied:
        call.connection.abort()
    elif route.sends_problem_events and is_transient(refusal) and not was_forwarded(call):
        await send_transient_problem(call, scope, send, refusal)
    else:
        await send_refusal(scope, send, refusal)
    return status_of(refusal)


def _parameters(scope: Scope) -> Parameters:
    parameters = split_query(scope["query_string"])
    for name in scope.get(TAKEN_PARAMETERS_KEY, ()):
        parameters.pop(name, None)
    return parameters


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


def _authorize(route: Endpoint, call: Call, path: dict[str, str], parameters: Parameters) -> None:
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
