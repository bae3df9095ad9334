"""Following streams from a page: the module, plain EventSource, and both through outages."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.support import eventually, refused
from tests.support.pages import DOCUMENTED_ADDRESS, ROOT
from tests.support.tokens import token
from tests.support.worker import Worker, complete_workflow, schedule_activity

OUTAGE_SECONDS = 10
OUTPUT = "workflows/chat-1/streams/output"

FOLLOW = """async ([url, source, options]) => {
  const { follow } = await import(`${url}/ui/tailrace.js`);
  window.stream = follow(source, { ...options, token: options.token ?? window.newToken });
}"""
EVENT_SOURCE = """(url) => {
  window.plain = [];
  new EventSource(url).onmessage = ({ data }) => plain.push(JSON.parse(data).body);
}"""
OUTCOME = "stream.done.then((close) => close?.status, (error) => error.reason)"


def append(api, stream, *bodies):
    api.post(f"{stream}/records", records=[{"body": body} for body in bodies])


def follow(page, api, source, **options):
    page.evaluate(FOLLOW, [api.server_url, source, {"namespace": api.namespace, **options}])


def wait_for(page, expression, value):
    def has_value():
        assert page.evaluate(expression) == value
        return True

    eventually(has_value)


def wait_for_bodies(page, *bodies):
    wait_for(page, "stream.records.map((it) => it.body)", list(bodies))


@pytest.fixture
def api(secured, page, site):
    page.goto(site.url)
    return secured.namespace(token=token("*:admin"))


def read_token(api, *sources, **fields):
    return api.post("read-tokens", sources=list(sources), **fields)["token"]


def test_another_site_follows_with_read_tokens_that_it_renews(page, api):
    tokens = []

    def new_token():
        tokens.append(read_token(api, OUTPUT, ttl="1h" if tokens else "1500ms"))
        return tokens[-1]

    page.expose_function("newToken", new_token)
    worker = Worker(api)
    worker.start("chat-1")
    worker.run(schedule_activity())
    first = worker.activity()
    first.append(OUTPUT, "kept")
    append(api, OUTPUT, "another's")
    first.append(OUTPUT, "lost")
    append(api, OUTPUT, "é\u2028\n")
    follow(page, api, OUTPUT)
    wait_for_bodies(page, "kept", "another's", "lost", "é\u2028\n")
    eventually(lambda: page.evaluate("stream.state") == "live" and len(tokens) == 2)

    first.fail()
    second = worker.activity()
    second.append(OUTPUT, "new", keep_until_offset=1)
    second.complete()
    worker.run(complete_workflow())
    assert page.evaluate(OUTCOME) == "completed"
    wait_for_bodies(page, "kept", "another's", "é\u2028\n", "new")
    assert (page.evaluate("stream.state"), len(tokens)) == ("ended", 2)


def test_a_refusal_that_will_not_pass_fails_the_stream(page, api):
    follow(page, api, "streams/other", token=read_token(api, "streams/s"))
    assert page.evaluate(OUTCOME) == "permission_denied"
    follow(page, api, "streams/s", token=read_token(api, "streams/s"))
    assert page.evaluate(OUTCOME) == "stream_not_found"
    page.expose_function("newToken", lambda: "never valid")
    follow(page, api, "streams/s")
    assert page.evaluate(OUTCOME) == "unauthenticated"


def test_a_read_can_be_narrowed_bounded_and_stopped(page, api):
    api.post("streams/s")
    append(api, "streams/s", *"abcd")
    key = read_token(api, "streams/s")
    follow(page, api, "streams/s", token=key, query={"from_offset": 1, "to_offset": 3})
    assert page.evaluate(OUTCOME) is None
    wait_for_bodies(page, "b", "c")
    follow(page, api, "streams/s", token=key, maxRecords=2)
    wait_for_bodies(page, "c", "d")
    assert page.evaluate(f"stream.stop(), {OUTCOME}") is None
    assert page.evaluate("stream.state") == "stopped"


def test_ten_streams_on_one_page_share_a_connection(page, api):
    sources = [f"streams/s%2F{number}" for number in range(10)]
    for source in sources:
        api.post(source)
    everything = [*sources, "streams/absent"]
    requests = []
    page.on("request", lambda it: it.method == "GET" and "/api/" in it.url and requests.append(it))
    page.evaluate(
        """async ([url, sources, options]) => {
          const { followAll } = await import(`${url}/ui/tailrace.js`);
          window.streams = followAll(sources, options);
        }""",
        [
            api.server_url,
            everything,
            {"namespace": api.namespace, "token": read_token(api, *everything)},
        ],
    )
    for source in sources:
        append(api, source, source)
    wait_for(page, "streams.flatMap((it) => it.records.map(({ body }) => body))", sources)
    for source in sources:
        api.post(f"{source}/close")
    wait_for(page, "streams.map((it) => it.state)", ["ended"] * 10 + ["failed"])
    assert len(requests) == 1


def test_the_documented_pages_work(page, site, start_server):
    server = start_server("--cors-origin", site.url)
    api = server.namespace(name="docs")
    examples = re.findall(r"```html\n(.*?)```", (ROOT / "docs/browser.md").read_text(), re.DOTALL)
    assert len(examples) == 2
    for number, example in enumerate(examples):
        text = example.replace(f"http://{DOCUMENTED_ADDRESS}", server.url)
        (site.folder / f"{number}.html").write_text(text.replace("default", api.namespace))
    with page.expect_request("**/records/sse*"):
        page.goto(f"{site.url}/1.html")
    worker = Worker(api)
    worker.start("chat-1")
    worker.run(schedule_activity())
    first = worker.activity()
    first.append(OUTPUT, "Goodbye")
    expect(page.locator("#answer")).to_have_text("Goodbye")
    first.fail()
    second = worker.activity()
    second.append(OUTPUT, "Hello", ", world")
    second.complete()
    worker.run(complete_workflow())
    for number in range(len(examples)):
        page.goto(f"{site.url}/{number}.html")
        expect(page.locator("#answer")).to_have_text("Hello, world")
        expect(page.locator("#outcome")).to_have_text("completed")


def test_every_reader_goes_on_through_a_restart_and_a_database_outage(
    page, visit, start_postgres, start_server
):
    postgres = start_postgres()
    server = start_server(database=postgres.create_database())
    api = server.namespace()
    api.post("streams/s")
    visit(api, "streams/s")
    follow(page, api, "streams/s")
    page.evaluate(EVENT_SOURCE, f"{api.url}/streams/s/records/sse")
    written = []

    def write_and_see(body):
        append(api, "streams/s", body)
        written.append(body)
        expect(page.locator(".stream span.body")).to_have_text(written)
        wait_for_bodies(page, *written)
        wait_for(page, "plain", written)

    write_and_see("before")
    server.kill()
    expect(page.locator(".stream .badge")).to_have_text("reconnecting")
    server.start()
    write_and_see("after the restart")

    postgres.stop(hard=True)
    back_at = time.monotonic() + OUTAGE_SECONDS
    with refused(503):
        api.get("streams/s")
    expect(page.get_by_role("status")).to_contain_text("Reconnecting")
    # The outage's length is the scenario, not a wait for something.
    page.wait_for_timeout(max(0, back_at - time.monotonic()) * 1000)
    postgres.start()
    eventually(server.is_ready)
    write_and_see("after the outage")
    expect(page.get_by_role("status")).to_be_hidden()
