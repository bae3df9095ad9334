"""Finding a request's route: one dictionary look-up per segment of the raw path.

The path is split before it is unquoted, so `a%2Fb` is one id and can never reach another route.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field

from .errors import WrongMethod, no_such_route
from .routes import Route, RouteError


@dataclass(slots=True)
class _Branch:
    words: dict[bytes, "_Branch"] = field(default_factory=dict)
    parameter: "_Branch | None" = None
    routes: dict[str, Route] = field(default_factory=dict)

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


class RouteTable:
    def __init__(self, routes: Iterable[Route]) -> None:
        self._root = _Branch()
        names: set[str] = set()
        for route in routes:
            branch = self._root
            for segment in route.path.split("/"):
                branch = branch.grow(segment)
            if route.method in branch.routes or route.operation_id in names:
                raise RouteError(f"{route.operation_id} repeats a path or an operation id.")
            branch.routes[route.method] = route
            names.add(route.operation_id)

    def find(self, method: str, segments: list[bytes]) -> Route:
        branch = self._root
        for segment in segments:
            following = branch.parameter or branch.words.get(segment)
            if following is None:
                raise no_such_route(method, b"/".join(segments))
            branch = following
        if route := branch.routes.get(method):
            return route
        if branch.routes:
            raise WrongMethod(method, branch.routes)
        raise no_such_route(method, b"/".join(segments))
