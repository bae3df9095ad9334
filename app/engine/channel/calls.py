"""What the calls on a channel take and give."""

import re
from base64 import b64decode
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Annotated, Literal, TypeVar
from urllib.parse import urlsplit

from pydantic import AfterValidator, ConfigDict, Field

from ..durations import Wait
from ..shapes import (
    KIB,
    MAX_PAGE_BYTES,
    MAX_PAGE_ITEMS,
    Count,
    Id,
    Json,
    PositiveCount,
    Shape,
    Sparse,
    encode,
)
from .notification import Kind, LinkedTo, Notification

MAX_POSITION_BYTES = KIB
MAX_URL_CHARACTERS = 2 * KIB
MAX_HEADERS = 32
MAX_HEADERS_BYTES = 8 * KIB
MAX_SECRET_CHARACTERS = 256
SECRET_PREFIX = "whsec_"

_HEADER_NAME = re.compile(r"[A-Za-z0-9!#$%&'*+.^_`|~-]+")
_HEADER_VALUE = re.compile(r"(?:[!-~](?:[ -~]*[!-~])?)?")
_SERVERS_HEADER = re.compile(
    r"host|connection|expect|upgrade|te|trailer|transfer-encoding|content-(length|type|encoding)"
    r"|webhook-(id|timestamp|signature)",
    re.IGNORECASE,
)

ShapeT = TypeVar("ShapeT", bound=Shape)


def within_page(items: Iterable[ShapeT]) -> list[ShapeT]:
    """As many as a page's bytes allow, and always one."""
    page: list[ShapeT] = []
    size = 0
    for item in items:
        size += len(encode(item))
        if page and size > MAX_PAGE_BYTES:
            break
        page.append(item)
    return page


def signing_key(secret: str) -> bytes:
    if secret.startswith(SECRET_PREFIX):
        encoded = secret.removeprefix(SECRET_PREFIX)
        return b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    return secret.encode()


def _usable_secret(secret: str) -> str:
    try:
        key = signing_key(secret)
    except ValueError:
        raise ValueError(f"must be base64 after {SECRET_PREFIX}") from None
    if not key:
        raise ValueError("must not be empty")
    return secret


def _short_position(position: str) -> str:
    if len(position.encode()) > MAX_POSITION_BYTES:
        raise ValueError(f"must be at most {MAX_POSITION_BYTES} bytes of UTF-8")
    return position


def _sendable(headers: dict[str, str]) -> dict[str, str]:
    if sum(len(name) + len(value) for name, value in headers.items()) > MAX_HEADERS_BYTES:
        raise ValueError(f"must be at most {MAX_HEADERS_BYTES} bytes in all")
    for name, value in headers.items():
        if not _HEADER_NAME.fullmatch(name):
            raise ValueError(f"holds {name!r:.80}, which is not a header's name")
        if _SERVERS_HEADER.fullmatch(name):
            raise ValueError(f"must not hold {name}, which is the server's to set")
        if not _HEADER_VALUE.fullmatch(value):
            raise ValueError(f"must give {name:.80} printable ASCII, with no space at either end")
    return headers


class NotifyRequest(Shape):
    model_config = ConfigDict(json_schema_extra={"examples": [{"position": "page-7"}]})

    counter: PositiveCount | None = None
    """The default is the latest plus one."""
    position: Annotated[str, AfterValidator(_short_position)] | None = None
    """Opaque text that tells receivers where to look."""
    metadata: dict[str, Json] | None = None


class NotifyResponse(Shape):
    listener_count: int
    """The workflows and callbacks that listen."""
    advanced: bool
    """The counter was above the channel's latest."""
    latest_counter: int


class Endpoint(Shape):
    """Where notifications are posted."""

    url: Annotated[str, Field(max_length=MAX_URL_CHARACTERS)]
    """It must match one of the server's `--callback-allow` patterns."""
    headers: Annotated[
        dict[str, str], Field(max_length=MAX_HEADERS), AfterValidator(_sendable)
    ] = {}
    secret: (
        Annotated[str, Field(max_length=MAX_SECRET_CHARACTERS), AfterValidator(_usable_secret)]
        | None
    ) = Field(default=None, repr=False)
    """Signs each post as Standard Webhooks do: `whsec_` and a base64 key, or the key as text."""

    def warning(self) -> str | None:
        if self.secret is None or self.secret.startswith(SECRET_PREFIX):
            return None
        return (
            f"The secret does not start with {SECRET_PREFIX}, so its own bytes are the key. A "
            "Standard Webhooks library reads a secret as base64 and will refuse these posts: give "
            f"it {SECRET_PREFIX} followed by the base64 of this secret."
        )


class RegisterRequest(Shape):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"callback": {"url": "https://hooks.example.com/orders"}}]}
    )

    callback: Endpoint
    request_id: Id | None = None
    """The listener's id. The default is a random one."""


class RegisterResponse(Shape):
    listener_id: str
    warning: Sparse[str | None] = None
    """Present when the callback is registered but may not work as you expect."""


class PollChannelRequest(Shape):
    after_counter: Count = 0
    incarnation: Id | None = None
    """From an earlier answer. If the name now means another channel, the read starts over."""
    max_notifications: PositiveCount = MAX_PAGE_ITEMS
    wait: Wait = timedelta(0)


class PollLinkedChannelRequest(PollChannelRequest):
    run_id: Id | None = None
    """The default is the current run."""


class PollChannelResponse(Shape):
    notifications: list[Notification]
    incarnation: str | None
    gap: bool
    """Some notifications above `after_counter` are no longer kept, or the read started over."""


class FollowedNotification(Notification):
    gap: bool = False
    """Present, and true, on the first notification after a gap."""


class WorkflowListener(Shape):
    kind: Literal["workflow"] = "workflow"
    workflow_id: str
    run_id: str


class CallbackListener(Shape):
    kind: Literal["callback"] = "callback"
    listener_id: str
    url: str
    """A caller with only read access gets the scheme and host, since the rest may hold a secret."""
    header_names: list[str]
    signed: bool
    delivered_counter: int | None
    in_flight_counter: int | None
    pending_counter: int | None
    attempts: int
    """How many posts have failed since the last that was delivered."""
    last_error: str | None
    """Set until a post is delivered. With no `in_flight_counter`, the server has given up."""
    next_attempt_time: datetime | None

    def hide_url(self) -> None:
        scheme, host, *_ = urlsplit(self.url)
        self.url = f"{scheme}://{host.rpartition('@')[2]}/…"


class ChannelSummary(Shape):
    channel: str
    latest: Notification | None
    listener_count: int
    retained_count: int
    failing_count: int = 0
    """The callbacks whose last post failed."""


class ChannelDescription(ChannelSummary):
    kind: Kind
    linked_to: LinkedTo | None
    incarnation: str | None
    listeners: list[Annotated[WorkflowListener | CallbackListener, Field(discriminator="kind")]]


class ListChannelsResponse(Shape):
    channels: list[ChannelSummary]
    next_page_token: str | None


class RunChannel(Shape):
    """A channel that a run listens to."""

    channel: str
    kind: Kind
    pending_counter: int | None
    """A notification that waits for the next workflow task."""
    latest_counter: int | None
    """Given for a linked channel."""
