"""The real server with a few more routes, which exercise the HTTP layer and nothing behind it."""

import asyncio
import sys
from collections import Counter
from datetime import timedelta
from pathlib import Path
from typing import Annotated, Literal

from fastapi import APIRouter
from pydantic import Field

from app import cli, create_app
from app.engine import errors
from app.engine.durations import Wait
from app.engine.shapes import BoundedFailure, Count, Flag, Id, Payload, Shape
from app.routers import application
from app.routers.http import (
    NAMESPACE,
    Access,
    Call,
    EventStream,
    GatedRoute,
    Quota,
    frame,
    needs,
    position_frame,
)

COMMAND = [sys.executable, Path(__file__), "start"]
# The same routes in `create_app()`, under servers that offer nothing but ASGI.
HOSTED_COMMANDS = {
    name: [sys.executable, Path(__file__), name] for name in ("uvicorn", "hypercorn")
}
PROBE = f"{NAMESPACE}/probes/{{probe_id}}"

router = APIRouter(tags=["Probes"], route_class=GatedRoute)
tally = Counter()


class Sleep(Shape):
    type: Literal["Sleep"]
    timer_id: Id


class Say(Shape):
    type: Literal["Say"]
    text: str


class Body(Shape):
    input: Payload = None
    max_items: Count = 0
    wait: Wait = timedelta()
    failure: BoundedFailure | None = None
    steps: list[Annotated[Sleep | Say, Field(discriminator="type")]] = Field(default_factory=list)


class Query(Shape):
    max_items: Count | None = None
    force: Flag = False
    topic: list[str] = Field(default_factory=list)
    wait: Wait = timedelta()
    refuse: str | None = None


class Echo(Shape):
    id: str
    query: Query
    body: Body | None = None


class Script(Shape):
    items: Count = 0
    text: str = ""
    padding: Count = 0
    refuse: str | None = None
    then: str = "end"


class Tally(Shape):
    count: int


def failure(name):
    if name == "Bug":
        return ZeroDivisionError("a private detail")
    return getattr(errors, name)("As asked.", retry_after=None, asked=name)


@router.post(PROBE, operation_id="Echo", openapi_extra=needs(Access.WRITE, Quota.WRITE))
async def echo(call: Call, probe_id: Id, query: Query, body: Body) -> Echo:
    """Echo."""
    if query.refuse:
        raise failure(query.refuse)
    return Echo(id=probe_id, query=query, body=body)


@router.get(PROBE, operation_id="Hold", openapi_extra=needs(Access.READ, Quota.POLL))
async def hold(call: Call, probe_id: Id, query: Query) -> Echo:
    """Wait for the client to go, then finish a query."""
    tally[probe_id] += 1
    await asyncio.wait([call.hangup], timeout=query.wait.total_seconds())
    async with call.node.database.connection() as connection:
        await connection.execute("SELECT 1")
    tally[probe_id] += 1
    return Echo(id=probe_id, query=query)


@router.get(
    f"{PROBE}/sse",
    operation_id="HoldSse",
    response_model=Tally,
    openapi_extra=needs(Access.READ, Quota.POLL),
)
async def follow(call: Call, probe_id: Id, query: Script) -> EventStream:
    """Send some items, and then end, wait or fail."""
    if query.refuse:
        raise failure(query.refuse)
    start = int(call.last_event_id or 0)
    if call.last_event_id and start == query.items and query.then == "end":
        return EventStream.finished()

    async def batches():
        try:
            yield position_frame(start)
            for number in range(start + 1, query.items + 1):
                text = query.text + "x" * query.padding
                yield [frame(f'{{"number":{number},"text":"{text}"}}'.encode(), number)]
            if query.then == "wait":
                await asyncio.wait([call.hangup])
            elif query.then != "end":
                raise failure(query.then)
        finally:
            tally[probe_id] += 1

    return EventStream(batches())


@router.get(f"{PROBE}/tally", operation_id="Tally", openapi_extra=needs(Access.READ, Quota.CONTROL))
async def read_tally(call: Call, probe_id: Id) -> Tally:
    """How many steps the calls with this id have finished."""
    return Tally(count=tally[probe_id])


def serve_hosted(name, port):
    if name == "uvicorn":
        import uvicorn

        uvicorn.run(create_app, factory=True, port=port, access_log=False)
    else:
        import hypercorn.asyncio

        config = hypercorn.Config.from_mapping(bind=f"127.0.0.1:{port}", graceful_timeout=0.5)
        asyncio.run(hypercorn.asyncio.serve(create_app(), config))


if __name__ == "__main__":
    application.API.append(router)
    if sys.argv[1] in HOSTED_COMMANDS:
        serve_hosted(sys.argv[1], int(sys.argv[-1]))
    else:
        cli.main()
