"""Tokens that let a browser read a few streams and nothing else."""

import time
from datetime import UTC, datetime, timedelta

from fastapi import APIRouter
from pydantic import ConfigDict, Field

from ..engine.durations import PositiveDuration
from ..engine.shapes import Shape, Text
from .http import NAMESPACE, Access, Call, Quota, StreamRoute, needs, parse_source

router = APIRouter(tags=["Streams"], route_class=StreamRoute)

MAX_SOURCES = 100


class ReadTokenRequest(Shape):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"sources": ["workflows/chat-1/streams/output"]}]}
    )

    sources: list[Text] = Field(min_length=1, max_length=MAX_SOURCES)
    """The streams' paths below the namespace, with ids percent-encoded. They need not exist yet."""
    ttl: PositiveDuration = timedelta(minutes=15)
    """How long the token lasts. It never outlives the caller's own."""


class ReadToken(Shape):
    token: str
    """Send it as `?access_token=` or as a bearer token."""
    expire_time: datetime


@router.post(
    f"{NAMESPACE}/read-tokens",
    operation_id="CreateReadToken",
    openapi_extra=needs(Access.READ, Quota.READ),
)
async def create_read_token(call: Call, body: ReadTokenRequest) -> ReadToken:
    """Make a token that reads the named streams only.

    It is the only kind of token that may go in a URL, which is all that `EventSource` can send.
    """
    sources = [parse_source(source) for source in body.sources]
    expire_time = min(time.time() + body.ttl.total_seconds(), call.principal.expire_time)
    return ReadToken(
        token=call.node.access.make_read_token(call.namespace.name, sources, expire_time),
        expire_time=datetime.fromtimestamp(expire_time, UTC),
    )
