"""What load balancers and Prometheus ask. None of it needs a token."""

from fastapi import APIRouter, Request, Response
from fastapi.responses import JSONResponse
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from ..engine.errors import Unavailable
from ..services import vitals
from ..store.database import RETRY_AFTER
from .http.gate import node_of

router = APIRouter()

_HEADERS = {"cache-control": "no-store"}


@router.api_route("/healthz", methods=["GET", "HEAD"])
async def health() -> Response:
    """200 even while the database is unreachable, since restarting this process would not help."""
    return JSONResponse({"status": "ok"}, headers=_HEADERS)


@router.api_route("/readyz", methods=["GET", "HEAD"])
async def readiness(request: Request) -> Response:
    if (problem := await node_of(request.scope).problem()) is not None:
        raise Unavailable(problem, retry_after=RETRY_AFTER)
    return JSONResponse({"status": "ok"}, headers=_HEADERS)


@router.api_route("/metrics", methods=["GET", "HEAD"])
async def scrape(request: Request) -> Response:
    exposition = await vitals.scrape(node_of(request.scope))
    return Response(exposition, headers=_HEADERS, media_type=CONTENT_TYPE_PLAIN_0_0_4)
