"""The HTTP layer under every API route: declaration, parsing, the gate, errors and SSE.

A route module exports `routes` and is listed in `app.routers.application`::

    routes = Routes("Streams", stream=True)  # the OpenAPI tag; gated by `stream.enabled`

    @routes.post(f"{STREAM}/records", "AddMessages", Access.WRITE, Quota.WRITE)
    async def add_messages(call: Call, stream_id: Id, body: Append) -> Appended:
        '''Append records.

        The first line is the summary, and the rest is the description.
        '''
        return await call.node.streams.append(call.namespace, stream_id, body)

    @routes.get(f"{STREAM}/records", "PollMessages", Access.READ, Quota.POLL, returns=Page)
    async def poll_messages(call: Call, stream_id: Id, query: Read) -> bytes:
        '''Read records.'''
        return await call.node.streams.encoded_page(..., until=call.hangup)

    @routes.sse(poll_messages, item=Record)  # the same path with /sse, as PollMessagesSse
    async def follow_messages(call: Call, stream_id: Id, query: Read) -> EventStream:
        '''Follow a stream.'''
        page = await read(..., call.last_event_id)  # a Refusal here becomes the HTTP status
        if page.nothing_left:
            return EventStream.finished()  # 204

        async def batches() -> AsyncIterator[bytes]:
            while not call.gone:
                yield frame(record_json, event_id="7-abc")  # or a list of frames

        return EventStream(batches())  # sends `end` when the iterator returns

- A handler takes `call`, the path's parameters by name, and `body`, `query` or both (Shapes).
  `{namespace}` arrives as `call.namespace`. Errors are raised as `Refusal`s.
- Decorators stack. A path parameter that only some of the paths have takes a default
  (`activity_id: Id | None = None`), and `routes.sse` makes a twin of each.
- An SSE route with no JSON form is a `routes.get` that returns `EventStream`, with `returns=Item`.
- A handler is never cancelled when its client goes. Whatever waits must also wait on
  `call.hangup`, which a shutdown completes too.
- A call with a `wait` above zero counts as a long poll, whatever its quota class.
- The OpenAPI example of a request is its model's first `examples` entry (`json_schema_extra`),
  or else is made from the required fields. Run `scripts/openapi` after changing a route.
"""

from ...services.access import Access
from ...services.quotas import Quota
from .call import Call
from .paths import (
    ACTIVITY,
    NAMESPACE,
    NAMESPACES,
    STREAM,
    WORKFLOW,
    Source,
    parse_source,
)
from .routes import Routes
from .sse import EventStream, frame, position_frame

__all__ = [
    "ACTIVITY",
    "NAMESPACE",
    "NAMESPACES",
    "STREAM",
    "WORKFLOW",
    "Access",
    "Call",
    "EventStream",
    "Quota",
    "Routes",
    "Source",
    "frame",
    "parse_source",
    "position_frame",
]
