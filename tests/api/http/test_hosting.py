"""`create_app` in process, as a FastAPI developer would use it."""

import gc
import logging
import signal
from contextlib import asynccontextmanager
from typing import Annotated

import httpx
import pytest
from fastapi import APIRouter, BackgroundTasks, Depends, FastAPI, HTTPException, Request, Response
from fastapi.middleware.gzip import GZipMiddleware

from app import create_app
from app.engine.shapes import Id, Shape
from app.routers.http import NAMESPACE, Access, Call, GatedRoute, Quota, needs
from tests.support import refused
from tests.support.api import answer
from tests.support.tokens import SECRET

DEFAULT = "/api/v1/namespaces/default"


@pytest.fixture(scope="module")
def url(postgres):
    with postgres.create_database(migrated=False) as database:
        yield database.url


def client_of(app, base_url="http://test"):
    transport = httpx.ASGITransport(app, raise_app_exceptions=False)
    return httpx.AsyncClient(transport=transport, base_url=base_url)


@asynccontextmanager
async def running(app):
    async with app.router.lifespan_context(app), client_of(app) as http:
        yield http


async def test_middleware_sees_every_call_with_its_route_and_its_whole_reply(url):
    app, seen = create_app(database_url=url), []
    app.add_middleware(GZipMiddleware)

    @app.middleware("http")
    async def audit(request, call_next):
        response = await call_next(request)
        route = request.scope.get("route")
        seen.append((route and route.operation_id, response.status_code))
        return response

    records = [{"body": "x" * 100_000}] * 2
    async with running(app) as http:
        await http.post(f"{DEFAULT}/streams/audited")
        await http.post(f"{DEFAULT}/streams/audited/records", json={"records": records})
        await http.post(f"{DEFAULT}/streams/audited/close")
        page = await http.get(f"{DEFAULT}/streams/audited/records")
        events = await http.get(f"{DEFAULT}/streams/audited/records/sse")
        await http.get(f"{DEFAULT}/streams/missing")
        await http.get("/api/nothing")

    assert (page.headers["content-encoding"], len(page.json()["records"])) == ("gzip", 3)
    assert events.text.count("x" * 100_000) == 2 and "event: end" in events.text
    served = ["CreateStream", "AddMessages", "CloseStream", "PollMessages", "PollMessagesSse"]
    assert seen == [*((name, 200) for name in served), ("DescribeStream", 404), (None, 404)]


async def test_an_applications_dependency_has_all_that_fastapi_gives_one(url):
    steps = []

    async def audit(request: Request, response: Response, tasks: BackgroundTasks, team: str = ""):
        if not team:
            raise HTTPException(418, "Which team?")
        steps.append((team, request.path_params["stream_id"], await request.body()))
        response.headers["x-team"] = team
        tasks.add_task(steps.append, "afterwards")
        yield
        steps.append("closed")

    app = create_app(database_url=url, dependencies=[Depends(audit)])
    body = b'{"lifecycle": {"maxItems": 7}}'
    async with running(app) as http:
        stopped = await http.post(f"{DEFAULT}/streams/a%2Fb")
        created = await http.post(f"{DEFAULT}/streams/a%2Fb?team=red", content=body)
        assert steps == [("red", "a/b", body), "afterwards", "closed"]
        assert (await http.get("/healthz")).status_code == 200
        app.dependency_overrides[audit] = lambda: None
        described = answer(await http.get(f"{DEFAULT}/streams/a%2Fb"))

    assert (stopped.status_code, stopped.json()) == (418, {"detail": "Which team?"})
    assert (created.json()["created"], created.headers["x-team"]) == (True, "red")
    assert described["lifecycle"]["max_items"] == 7


async def test_a_dependency_sees_a_call_that_the_gate_then_refuses(url):
    seen = []
    dependencies = [Depends(lambda: seen.append("call"))]
    app = create_app(database_url=url, auth_secret=SECRET, dependencies=dependencies)
    async with running(app) as http:
        with refused(401, "unauthenticated"):
            answer(await http.get(DEFAULT))
    assert seen == ["call"]


class Thing(Shape):
    text: str


async def test_dependencies_of_a_router_a_route_and_a_parameter_run_in_order(url):
    app, order = create_app(database_url=url), []

    def step(name):
        return Depends(lambda: order.append(name) or name)

    router = APIRouter(route_class=GatedRoute, dependencies=[step("router")])

    @router.get(
        f"{NAMESPACE}/things/{{thing_id}}",
        operation_id="GetThing",
        openapi_extra=needs(Access.READ, Quota.READ),
        dependencies=[step("route")],
    )
    async def get(call: Call, thing_id: Id, given: Annotated[str, step("parameter")]) -> Thing:
        """Get a thing."""
        return Thing(text=f"{call.namespace.name} {thing_id} {given}")

    app.include_router(router, dependencies=[step("include")])
    async with running(app) as http:
        assert answer(await http.get(f"{DEFAULT}/things/t")) == {"text": "default t parameter"}
    assert order == ["include", "router", "route", "parameter"]


async def test_the_users_own_routes_are_served_and_documented_beside_the_api(url):
    app = create_app(database_url=url)

    @app.get("/api/orders/{number}")
    async def order(number: int) -> int:
        return number

    async with running(app) as http:
        assert (await http.get("/api/orders/7")).json() == 7
        assert (await http.get("/api/orders/seven")).status_code == 422
        paths = answer(await http.get("/openapi.json"))["paths"]
    assert {"/api/orders/{number}", "/api/v1/namespaces"} <= paths.keys()


@pytest.mark.parametrize("prefix", ["/tailrace", "/teams/r%C3%A9d/flows"])
async def test_a_mount_keeps_encoded_slashes_and_its_pages(url, prefix):
    server, host = create_app(database_url=url), FastAPI()
    host.mount("/tailrace", server)
    host.mount("/teams/{stream_id}/flows", server)
    async with (
        server.router.lifespan_context(server),
        client_of(host, f"http://test{prefix}") as http,
    ):
        answer(await http.post(f"{DEFAULT}/streams/v%2fclose"))
        assert answer(await http.get(f"{DEFAULT}/streams/v%2Fclose"))["stream_id"] == "v/close"
        with refused(404, "stream_not_found"):
            answer(await http.get(f"{DEFAULT}/streams/v"))
        with refused(404, match="GET /api/v1%2Fnamespaces"):
            answer(await http.get("/api/v1%2Fnamespaces"))
        for page in ("/ui", "/ui/main.js", "/docs", "/docs/swagger-ui.css", "/readyz"):
            assert (await http.get(page)).status_code == 200


async def test_a_forgotten_lifespan_is_named(url):
    async with client_of(create_app(database_url=url)) as http:
        with refused(503, match="lifespan_context"):
            answer(await http.get(DEFAULT))


async def test_the_embedded_database_lives_as_long_as_the_lifespan_and_the_host_is_untouched(
    tmp_path_factory,
):
    def process_state():
        root, signals = logging.getLogger(), (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
        collector = gc.get_threshold(), gc.get_freeze_count()
        return [*root.handlers], root.level, [*map(signal.getsignal, signals)], collector

    before, folder = process_state(), tmp_path_factory.mktemp("embedded") / "data"
    async with running(create_app(data_dir=folder)) as http:
        assert answer(await http.post(f"{DEFAULT}/streams/s"))["created"]
        assert process_state() == before
        assert (folder / "postgres" / "postmaster.pid").exists()
    assert not (folder / "postgres" / "postmaster.pid").exists()


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"databse_url": "x"}, "the nearest is 'database_url'"),
        ({"port": 1}, "only for `tailrace-server start`"),
        ({"auth_secret": "short"}, "auth_secret must be 32 bytes"),
    ],
)
def test_a_bad_setting_is_named(settings, cause):
    with pytest.raises(ValueError, match=cause):
        create_app(**settings)


@pytest.mark.parametrize(("address", "status"), [("127.0.0.1", 200), ("192.0.2.1", 403)])
async def test_with_no_key_a_call_that_came_over_the_network_is_refused(address, status):
    app = create_app()

    async def listening(scope, receive, send):
        await app(scope | {"server": (address, 8000)}, receive, send)

    async with client_of(listening, "http://localhost") as http:
        assert (await http.get("/healthz")).status_code == status
