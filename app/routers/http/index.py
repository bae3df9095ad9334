"""Finding a request's API route: one dictionary look-up per segment of the raw path.

The path is split before it is unquoted, so `a%2Fb` is one id and can never reach another route.
"""

from collections.abc import Awaitable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache, partial
from typing import Any, NamedTuple

from fastapi.dependencies.utils import get_flat_params
from fastapi.params import Query
from fastapi.routing import RouteContext, iter_route_contexts
from starlette.datastructures import URLPath
from starlette.routing import BaseRoute, Match, NoMatchFound
from starlette.types import ASGIApp, Receive, Scope, Send

from . import gate
from .endpoint import PathIds
from .errors import WrongMethod
from .paths import raw_route_path
from .replies import send_refusal
from .routes import GatedRoute, RouteError

# Producers and workers call the same paths again and again.
REMEMBERED_PATHS = 2048
MAX_REMEMBERED_PATH_BYTES = 512

_APP_KEY = "tailrace.app"


class _Target(NamedTuple):
    route: GatedRoute
    app: ASGIApp
    id_positions: list[tuple[str, int]]


@dataclass(slots=True)
class _Branch:
    words: dict[bytes, "_Branch"] = field(default_factory=dict)
    parameter: "_Branch | None" = None
    targets: dict[str, _Target] = field(default_factory=dict)

    def grow(self, segment: str) -> "_Branch":
        if segment.startswith("{"):
            branch = self.parameter = self.parameter or _Branch()
        else:
            branch = self.words.setdefault(segment.encode(), _Branch())
        if self.words and self.parameter:
            raise RouteError(
                f"The fixed segment {min(self.words)!r} would hide an id of that name."
            )
        return branch


class RouteIndex(BaseRoute):
    """The first route of the application's router. It matches for every `GatedRoute` there."""

    path = path_format = ""
    """Of the route that has just matched. Tracing reads it to name the span."""

    def __init__(self) -> None:
        self._root = _Branch()
        self._find_recent = lru_cache(REMEMBERED_PATHS)(self._find)

    def fill(self, routes: Sequence[BaseRoute]) -> None:
        root, names = _Branch(), set()
        for context in iter_route_contexts(routes):
            if not isinstance(route := context.original_route, GatedRoute):
                continue
            branch, segments = root, str(context.path).split("/")
            for segment in segments:
                branch = branch.grow(segment)
            ids = [(it[1:-1], at) for at, it in enumerate(segments) if it.startswith("{")]
            for method in route.methods or ():
                if method in branch.targets or route.operation_id in names:
                    raise RouteError(f"{route.operation_id} repeats a path or an operation id.")
                branch.targets[method] = _Target(route, _app_of(route, context), ids)
            names.add(route.operation_id)
        self._root = root
        self._find_recent.cache_clear()

    def matches(self, scope: Scope) -> tuple[Match, Scope]:
        if scope["type"] != "http":
            return Match.NONE, {}
        raw_path = raw_route_path(scope)
        find = self._find_recent if len(raw_path) <= MAX_REMEMBERED_PATH_BYTES else self._find
        match, found = find(scope["method"], raw_path)
        if match is Match.FULL:
            self.path = self.path_format = found["route"].path
            ids = {**scope.get("path_params", {}), **found[gate.PATH_KEY].texts}
            return match, {**found, "path_params": ids}
        return match, found

    def _find(self, method: str, raw_path: bytes) -> tuple[Match, Scope]:
        branch, segments = self._root, raw_path.split(b"/")
        for segment in segments:
            following = branch.parameter or branch.words.get(segment)
            if following is None:
                return Match.NONE, {}
            branch = following
        target = branch.targets.get(method) or _for_head(branch, method)
        if target is None:
            if not branch.targets:
                return Match.NONE, {}
            return Match.PARTIAL, {_APP_KEY: partial(_refuse_method, list(branch.targets))}
        route, app, id_positions = target
        return Match.FULL, {
            "route": route,
            "endpoint": route.declared.handler,
            gate.PATH_KEY: PathIds(
                route.declared, {name: segments[at] for name, at in id_positions}
            ),
            _APP_KEY: app,
        }

    def handle(self, scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:  # type: ignore[override]
        app: ASGIApp = scope[_APP_KEY]
        return app(scope, receive, send)

    def url_path_for(self, name: str, /, **path_params: Any) -> URLPath:
        raise NoMatchFound(name, path_params)


def _app_of(route: GatedRoute, context: RouteContext) -> ASGIApp:
    if not (context.dependant.dependencies or route.declared.other_parameters):
        return partial(gate.serve, route.declared)
    fields = get_flat_params(context.dependant)
    taken = [it.validation_alias or it.alias for it in fields if isinstance(it.field_info, Query)]
    with_dependencies: ASGIApp = context.app

    def app(scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        scope[gate.TAKEN_PARAMETERS_KEY] = taken
        return with_dependencies(scope, receive, send)

    return app


def _for_head(branch: _Branch, method: str) -> _Target | None:
    """HEAD is a GET whose body the server leaves out. An event stream would never finish one."""
    target = branch.targets.get("GET") if method == "HEAD" else None
    return None if target is None or target.route.declared.sse else target


async def _refuse_method(allowed: list[str], scope: Scope, receive: Receive, send: Send) -> None:
    await send_refusal(scope, send, WrongMethod(scope["method"], allowed))
