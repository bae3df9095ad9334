"""The Tailrace server. It is installed as `tailrace_server`."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from fastapi import FastAPI, params

__all__ = ["create_app"]


def create_app(*, dependencies: "Sequence[params.Depends]" = (), **settings: Any) -> "FastAPI":
    """The server as a FastAPI application, to run under any ASGI server or to mount in your own.

    Its lifespan migrates the database and runs the node. A mount runs no lifespan, so enter
    `app.router.lifespan_context(app)` in your own.

    Args:
        dependencies: FastAPI dependencies that run before every API call, as in `FastAPI(...)`.
        **settings: The flags of `tailrace-server start` by name, such as `database_url` or
            `auth_secret`. Those left out come from the `TAILRACE_` variables. With no
            `database_url`, the lifespan also runs the embedded PostgreSQL in `data_dir`.

    Raises:
        ValueError: A setting is unknown or not valid.
    """
    # Imported here, so that the commands that serve nothing start fast.
    from .hosted import hosted_app

    return hosted_app(settings, dependencies)
