"""What the plugins of clients and of workers have in common."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any


class NamedPlugin:
    def name(self) -> str:
        """The default is its class's."""
        return f"{type(self).__module__}.{type(self).__qualname__}"

    def version(self) -> str:
        """The default is empty."""
        return ""


def wrapped(plugins: Sequence[object], method: str, last: Callable[..., Any]) -> Callable[..., Any]:
    """`last` inside each plugin's `method`, which takes the rest after its own arguments."""

    def call(plugin: object, rest: Callable[..., Any], *args: Any) -> Any:
        return getattr(plugin, method)(*args, rest)

    for plugin in reversed(plugins):
        last = partial(call, plugin, last)
    return last
