"""The pages of a server that is mounted under a prefix in another application."""

import sys

from playwright.sync_api import expect

from tests.support.api import Api

HOST = """
import sys, fastapi, uvicorn, tailrace_server

server = tailrace_server.create_app()
app = fastapi.FastAPI(lifespan=lambda _: server.router.lifespan_context(server))
app.mount("/tools/tailrace", server)
app.get("/readyz")(lambda: None)
uvicorn.run(app, port=int(sys.argv[-1]))
"""


def test_the_dashboard_follows_a_stream_and_the_reference_calls_the_api(start_server, page):
    url = f"{start_server(command=[sys.executable, '-c', HOST]).url}/tools/tailrace"
    api = Api(url, "default")
    api.post("streams/a%2Fb")

    page.goto(f"{url}/ui#/default/streams/a%2Fb")
    expect(page.get_by_role("heading", name="a/b")).to_be_visible()
    api.post("streams/a%2Fb/records", records=[{"body": "sent while open"}])
    expect(page.get_by_text("sent while open").first).to_be_visible()
    api.close()

    page.goto(f"{url}/docs#/Namespaces/ListNamespaces")
    # Swagger UI first resolves the whole document, which takes seconds of processor time.
    page.get_by_role("button", name="Try it out").click(timeout=90_000)
    with page.expect_response(f"{url}/api/v1/namespaces*") as called:
        page.get_by_role("button", name="Execute").click()
    assert called.value.status == 200
