"""What every API route shares: the route class, its gate, parsing, errors and event streams.

A route module exports a FastAPI `router`, which is listed in `application.py`::

    router = APIRouter(tags=["Streams"], route_class=StreamRoute)  # or GatedRoute

    @router.post(
        f"{STREAM}/records",
        operation_id="AddMessages",
        openapi_extra=needs(Access.WRITE, Quota.WRITE),
    )
    async def add_messages(call: Call, stream_id: Id, body: Append) -> Appended:
        '''Append records.

        The first line is the summary, and the rest is the description.
        '''
        return await call.node.streams.append(call.namespace, stream_id, body)

    @router.get(
        f"{STREAM}/records/sse",
        operation_id="PollMessagesSse",
        response_model=Record,  # of one event
        openapi_extra=needs(Access.READ, Quota.POLL),
    )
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
- `Depends` works on a parameter, a route, a router or the application, and runs before the gate.
- A handler that returns JSON as `bytes` names its `response_model`.
- `max_body_size` on a route replaces the limit of 4 MiB.
- Decorators stack. A path parameter that only some of the paths have takes a default
  (`activity_id: Id | None = None`).
- A handler is never cancelled when its client goes. Whatever waits must also wait on
  `call.hangup`, which a shutdown completes too.
- A call with a `wait` above zero counts as a long poll, whatever its quota class.
- The OpenAPI example of a request is its model's `@example(...)`, or else is made
  from the required fields. Run `scripts/openapi` after changing a route.
"""

from ...services.access import Access
from ...services.quotas import Quota
from .call import Call
from .endpoint import needs
from .paths import (
    ACTIVITY,
    NAMESPACE,
    NAMESPACES,
    STREAM,
    WORKFLOW,
    Source,
    parse_source,
)
from .routes import GatedRoute, StreamRoute
from .sse import EventStream, ForeignEventStream, frame, position_frame

__all__ = [
    "ACTIVITY",
    "NAMESPACE",
    "NAMESPACES",
    "STREAM",
    "WORKFLOW",
    "Access",
    "Call",
    "EventStream",
    "ForeignEventStream",
    "GatedRoute",
    "Quota",
    "Source",
    "StreamRoute",
    "frame",
    "needs",
    "parse_source",
    "position_frame",
]
