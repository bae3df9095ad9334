"""The API's path prefixes, and the strict reading of percent-encoded text."""

from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

from starlette.types import Scope

from ...engine.errors import Invalid
from ...engine.shapes import Id, Name
from ...engine.validation import validate

API_PREFIX = "/api/"
NAMESPACES = "/api/v1/namespaces"
NAMESPACE = f"{NAMESPACES}/{{namespace}}"
WORKFLOW = f"{NAMESPACE}/workflows/{{workflow_id}}"
ACTIVITY = f"{NAMESPACE}/activities/{{activity_id}}"
STREAM = f"{NAMESPACE}/streams/{{stream_id}}"


class Source(NamedTuple):
    """A stream as its path names it. The fields are named like the routes' path parameters."""

    stream_id: str | None = None
    workflow_id: str | None = None
    activity_id: str | None = None
    stream_name: str | None = None


def raw_route_path(scope: Scope) -> bytes:
    """The path as the client encoded it, without the prefix that the application is under."""
    raw: bytes = scope.get("raw_path") or quote(scope["path"]).encode()
    prefix: str = scope.get("root_path", "").rstrip("/")
    if not (prefix and scope["path"].startswith(f"{prefix}/")):
        return raw
    # Counted from the end, since servers differ on whether the raw path has the prefix.
    segments = scope["path"].count("/", len(prefix)) - raw.lower().count(b"%2f")
    return b"/".join([b"", *raw.split(b"/")[-segments:]])


def is_in_process(scope: Scope) -> bool:
    """Whether a test client made the call, with no server and no socket.

    Such a client gives the URL's host as the server's address. A real server gives an IP address
    and a port, or else says which version of ASGI's HTTP specification it follows.
    """
    if not scope.get("server") or "spec_version" in scope.get("asgi", ()):
        return False
    host, port = scope["server"]
    return port is None or not (":" in host or host.replace(".", "").isdigit())


def unquote(raw: bytes) -> str:
    try:
        return (unquote_to_bytes(raw) if b"%" in raw else raw).decode()
    except UnicodeDecodeError:
        shown = raw[:80].decode("ascii", "backslashreplace")
        raise Invalid(f'"{shown}" in the URL is not percent-encoded UTF-8.') from None


def parse_source(path: str) -> Source:
    """Read a stream's path below its namespace, with its ids percent-encoded as in a URL."""

    def checked(shape: object, text: str) -> str:
        validate(shape, text, subject=f"An id in the source {path!r:.80}")
        return text

    match [unquote(segment) for segment in path.removeprefix("/").encode().split(b"/")]:
        case ["streams", stream_id]:
            return Source(stream_id=checked(Id, stream_id))
        case ["workflows", owner, "streams", name]:
            return Source(workflow_id=checked(Id, owner), stream_name=checked(Name, name))
        case ["activities", owner, "streams", name]:
            return Source(activity_id=checked(Id, owner), stream_name=checked(Name, name))
    raise Invalid(
        f"The source {path!r:.80} is not a stream: write streams/ID, workflows/ID/streams/NAME "
        "or activities/ID/streams/NAME, with any / in an id as %2F."
    )
