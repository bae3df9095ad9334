"""What load balancers and Prometheus ask. None of it needs a token."""

from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from ..engine.errors import Unavailable
from ..services import vitals
from ..services.node import Node
from ..store.database import RETRY_AFTER

router = APIRouter()


@router.get("/healthz")
async def health() -> dict[str, str]:
    """Holds while the database is away, since restarting this process would not bring it back."""
    return {"status": "ok"}


@router.get("/readyz")
async def readiness(request: Request) -> dict[str, str]:
    node: Node = request.app.state.node
    if node.draining.is_set():
        raise Unavailable("This server is shutting down.", retry_after=RETRY_AFTER)
    if not await node.database.is_ready():
        raise Unavailable("The database cannot be reached.", retry_after=RETRY_AFTER)
    return {"status": "ok"}


@router.get("/metrics")
async def scrape(request: Request) -> Response:
    exposition = await vitals.scrape(request.app.state.node)
    return Response(exposition, media_type=CONTENT_TYPE_PLAIN_0_0_4)
