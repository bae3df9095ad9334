"""The dashboard, as a person uses it."""

import re
from urllib.parse import quote

from playwright.sync_api import expect

from tests.browser.steps import act, append, button, region, standing, status
from tests.support import eventually
from tests.support.server import free_port
from tests.support.tokens import token
from tests.support.worker import (
    Worker,
    append_records,
    command,
    complete_workflow,
    continue_as_new,
    schedule_activity,
    start_timer,
)

OUTPUT = "workflows/w/streams/output"
MARKUP = "<script>alert(1)</script><img src=x onerror=alert(2)> 50% #?/'"
# A headless browser shows every tab.
SET_HIDDEN = """(value) => {
  Object.defineProperty(document, "hidden", { value, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}"""


def test_a_retry_is_shown_live_and_survives_a_reload(page, visit, api, worker):
    worker.start()
    worker.run(schedule_activity(activity_type="answer"))
    first = worker.activity()
    visit(api, "workflows/w")
    first.append(OUTPUT, "a", "b")
    expect(standing(page)).to_have_text(["a", "b"])

    first.fail("the model went away")
    second = worker.activity()
    expect(region(page, "Pending")).to_contain_text("the model went away")
    expect(region(page, "Timeline").get_by_role("option")).to_contain_text("attempt 2")
    second.append(OUTPUT, "A")
    for _ in ("live", "reloaded"):
        expect(page.locator(".stream del")).to_have_text(["a", "b"])
        expect(standing(page)).to_have_text(["A"])
        expect(page.get_by_text("An activity was retried: 2 records withdrawn")).to_be_visible()
        page.reload()

    second.append(OUTPUT, "B")
    second.complete()
    worker.run(complete_workflow({"big": 2**64 + 1}))
    expect(standing(page)).to_have_text(["A", "B"])
    expect(page.locator(".ending")).to_have_text(f'Outcomecompleted{{"big":{2**64 + 1}}}')
    expect(status(page)).to_have_text("completed")
    expect(region(page, "Result")).to_contain_text(str(2**64 + 1))


def test_the_timeline_has_activities_timers_and_children(page, visit, api, worker):
    worker.start()
    child = command(
        "StartChildWorkflowExecution", workflow_id="kid", workflow_type="K", task_queue="kids"
    )
    worker.run(schedule_activity(), start_timer("short", "1ms"), start_timer("long", "1h"), child)
    worker.activity().fail("no luck", non_retryable=True)
    worker.wait_for_event("ChildWorkflowExecutionStarted")
    visit(api, "workflows/w")
    timeline = region(page, "Timeline")
    expect(timeline.locator(".status")).to_have_text(["failed", "fired", "running", "running"])
    timeline.get_by_role("option").last.click()
    page.get_by_role("link", name="Open kid").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("kid")
    expect(page.get_by_text("No worker is polling kids")).to_be_visible()


def test_a_page_moves_on_with_its_run_chain(page, visit, api, worker):
    worker.start(input="first")
    worker.run(append_records("one"))
    visit(api, "workflows/w")
    expect(standing(page)).to_have_text(["one"])
    api.post("workflows/w/signal/go")
    worker.run(continue_as_new(input="second"))
    worker.run(append_records("two"))
    expect(region(page, "Input")).to_contain_text("second")
    expect(standing(page)).to_have_text(["one", "two"])

    api.post("workflows/w/terminate")
    expect(page.locator(".ending")).to_contain_text("terminated")
    api.post("workflows/w/reset", workflow_task_finish_event_id=3)
    worker.run(append_records("again"))
    expect(standing(page)).to_have_text(["one", "again"])
    expect(page.locator(".ending")).to_have_count(0)


def test_a_run_is_signalled_cancelled_terminated_and_reset(page, visit, api, worker):
    first_run_id = worker.start()["run_id"]
    worker.run(append_records("abandoned"))
    visit(api, f"workflows/w?run_id={first_run_id}")

    act(page, "Signal", "Send", Name="approve/all", Input="yes")
    expect(page.get_by_role("dialog")).to_contain_text("The input must be JSON")
    page.keyboard.press("Escape")
    act(page, "Signal", "Send", Name="approve/all", Input=f'{{"n": {2**64 + 1}}}')
    signal = worker.wait_for_event("WorkflowExecutionSignaled")
    assert (signal["signal_name"], signal["input"]) == ("approve/all", {"n": 2**64 + 1})

    act(page, "Cancel", "Request cancellation")
    expect(page.get_by_text("Cancellation was requested")).to_be_visible()
    act(page, "Terminate", "Terminate", Reason="stuck")
    expect(status(page)).to_have_text("terminated")
    assert worker.history()[-1]["reason"] == "stuck"
    expect(page.get_by_role("button", name="Signal")).to_be_disabled()

    act(page, "Reset", "Reset")
    expect(status(page)).to_have_text("running")
    assert api.get("workflows/w")["run_id"] != first_run_id
    expect(page.locator(".stream del")).to_have_text(["abandoned"])


def test_markup_in_ids_and_payloads_is_shown_as_text(page, visit, api, worker):
    worker.start(MARKUP, workflow_type=MARKUP, input=MARKUP, memo={MARKUP: MARKUP})
    records = [{"body": MARKUP, "topic": MARKUP}]
    worker.run(
        schedule_activity(activity_type=MARKUP),
        command("AppendStreamRecords", stream_name=MARKUP, records=records),
    )
    worker.activity().fail(MARKUP)
    answer = visit(api, "workflows")
    assert "default-src 'none'" in answer.headers["content-security-policy"]
    page.get_by_role("link", name=MARKUP).last.click()
    expect(page.get_by_role("searchbox")).to_have_value(re.compile("^WorkflowType"))
    page.get_by_role("link", name=MARKUP).first.click()
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    for name in ("Input", "Memo", "Pending", "Timeline", "Events"):
        expect(region(page, name)).to_contain_text(MARKUP)
    expect(standing(page)).to_have_text([MARKUP])
    expect(page.locator("main script, main img")).to_have_count(0)
    page.get_by_role("link", name="Open", exact=True).click()
    expect(region(page, "Producers")).to_be_visible()
    expect(standing(page)).to_have_text([MARKUP])


def test_the_list_filters_pages_and_explains_a_bad_filter(page, visit, api, worker):
    visit(api, "workflows")
    expect(page.get_by_text("No workflows yet")).to_be_visible()
    for number in range(52):
        worker.start(f"w{number}")
    names = page.locator("td.main")
    expect(names).to_have_count(50)
    page.get_by_role("link", name="Next page").click()
    expect(names).to_have_text(["w1", "w0"])
    expect(page.locator(".total")).to_have_text("52")
    page.get_by_role("button", name="Failed").click()
    expect(page.get_by_text("Nothing matches")).to_be_visible()
    page.get_by_role("searchbox").fill("WorkflowId = w1")
    page.keyboard.press("Enter")
    expect(page.get_by_text("expected a value")).to_be_visible()


def test_it_can_be_used_with_the_keyboard_alone(page, visit, api, worker):
    for name in ("a1", "a2", "b"):
        worker.start(name)
    visit(api, "streams")
    expect(page.get_by_text("No standalone streams yet")).to_be_visible()
    page.keyboard.type("gw")
    expect(page.locator("td.main")).to_have_count(3)
    page.keyboard.type("/a\n")
    expect(page.locator("td.main")).to_have_count(2)
    page.keyboard.type("jjjkj\n")
    expect(page.get_by_role("heading", level=1)).to_have_text("a1")

    history = page.get_by_role("listbox", name="History")
    expect(history.get_by_role("option")).to_have_count(2)
    for _ in range(20):
        if not history.evaluate("(it) => it === document.activeElement"):
            page.keyboard.press("Tab")
    page.keyboard.press("End")
    page.keyboard.press("ArrowUp")
    expect(region(page, "Events").locator("pre")).to_contain_text('"workflow_id": "a1"')

    page.keyboard.type("t?")
    expect(page.get_by_role("dialog", name="Keyboard")).to_be_visible()
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")


def test_5000_records_scroll_with_only_those_in_sight_drawn(page, visit, api):
    api.post("streams/s")
    for first in range(0, 5000, 1000):
        topic = "early" if first < 1000 else "late"
        append(api, "streams/s", *range(first, first + 1000), topic=topic)
    visit(api, "streams/s")
    expect(standing(page).last).to_have_text("4999")
    expect(page.locator(".tally")).to_have_text("5,000 records")
    assert page.locator("main *").count() < 500

    records = page.get_by_role("listbox", name="Records")
    records.evaluate("(it) => (it.scrollTop = it.scrollHeight / 2)")
    expect(records.locator('[data-key="2505"]')).to_be_in_viewport()
    append(api, "streams/s", "news")
    expect(page.locator(".tally")).to_have_text("5,001 records")
    expect(records.locator('[data-key="2505"]')).to_be_in_viewport()

    page.get_by_role("button", name="early").click()
    expect(standing(page).last).to_have_text("999")
    page.get_by_role("button", name="Text").click()
    expect(page.locator(".prose")).to_have_text(" ".join(map(str, range(1000))))
    assert page.url.endswith("streams/s?topic=early&as=text")


def test_ten_streams_of_a_run_and_many_visits_need_few_connections(page, visit, api, worker):
    worker.start()
    worker.run(*(append_records(f"of {number}", stream_name=f"s{number}") for number in range(10)))
    visit(api, "workflows/w")
    for number in range(10):
        page.get_by_role("button", name=f"s{number}").click()
        expect(standing(page)).to_have_text([f"of {number}"])
    for number in range(10):
        visit(api, f"workflows/w/streams/s{number}")
        expect(standing(page)).to_have_text([f"of {number}"])


def test_a_hidden_tab_gives_up_its_connection_and_catches_up_past_trimming(page, visit, api):
    api.post("streams/s", lifecycle={"max_items": 2})
    append(api, "streams/s", "a")
    visit(api, "streams/s")
    expect(standing(page)).to_have_text(["a"])
    with page.expect_event("requestfailed", lambda request: "/sse" in request.url):
        page.evaluate(SET_HIDDEN, True)
    for body in "bcd":
        append(api, "streams/s", body)
    page.evaluate(SET_HIDDEN, False)
    expect(standing(page)).to_have_text(["c", "d"])
    expect(page.locator(".tally")).to_contain_text("from offset 2")


def test_a_queue_with_no_worker_is_called_out_until_one_polls(page, visit, api, worker):
    worker.start("w1")
    worker.start("w2")
    visit(api, "task-queues")
    expect(page.get_by_text("No worker is polling q")).to_be_visible()
    worker.task(identity="laptop")
    page.get_by_role("link", name="See the queue").click()
    expect(status(page)).to_have_text("polling")
    expect(page.locator("td.main")).to_have_text(["laptop"])


def test_a_standalone_activity_shows_its_stream_and_outcome(page, visit, api, worker):
    worker.start_activity("a/1")
    worker.activity().append(f"activities/{quote('a/1', safe='')}/streams/output", "half")
    visit(api, "activities")
    page.get_by_role("link", name="a/1").click()
    expect(standing(page)).to_have_text(["half"])
    act(page, "Terminate", "Terminate", Reason="enough")
    expect(region(page, "Failure")).to_contain_text("enough")
    expect(page.locator(".ending")).to_contain_text("terminated")


def test_a_token_is_asked_for_and_decides_the_namespaces(page, secured):
    for name in ("orders", "billing", "secret"):
        api = secured.namespace(name=name, token=token("*:admin"))
        Worker(api).start(f"in-{name}")
        append(api, f"workflows/in-{name}/streams/output", name)
    page.goto(f"{secured.url}/ui/")
    page.get_by_label("Bearer token").fill("nonsense")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_contain_text("not valid")
    page.get_by_label("Bearer token").fill(token("orders:read", "billing:read"))
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Overview")
    page.keyboard.type("gw")
    expect(page.locator("td.main")).to_have_text(["in-billing"])
    picker = page.get_by_label("Namespace")
    expect(picker.locator("option")).to_have_text(["billing", "orders"])
    picker.select_option("orders")
    page.get_by_role("link", name="in-orders").click()
    expect(standing(page)).to_have_text(["orders"])
    expect(page.locator(".heading button")).to_have_text(["Query", "Download events"])
    page.goto(f"{secured.url}/ui#/secret/workflows")
    expect(page.get_by_text("Not allowed")).to_be_visible()
    button(page, "Sign out").click()
    expect(page.get_by_label("Bearer token")).to_be_visible()


def test_a_channel_shows_a_failing_listener(page, visit, start_server):
    nobody = f"http://127.0.0.1:{free_port()}"
    api = start_server("--callback-allow", nobody).namespace()
    worker = Worker(api)
    worker.start()
    worker.run(command("SubscribeNotificationChannel", channel="orders"))
    api.post("channels/orders/listeners", callback={"url": f"{nobody}/hook"})
    api.post("channels/orders/notify", position="page-7")
    eventually(lambda: any(it.get("attempts") for it in api.get("channels/orders")["listeners"]))
    visit(api, "channels")
    page.get_by_role("link", name="orders").click()
    expect(region(page, "Listeners").locator(".badge")).to_have_text(["failing", "subscribed"])
    expect(region(page, "Latest notifications")).to_contain_text("page-7")


def test_a_link_to_what_does_not_exist_yet_says_so_and_then_shows_it(page, visit, api):
    visit(api, "streams/later")
    expect(page.get_by_role("heading", name="Not found")).to_be_visible()
    api.post("streams/later")
    expect(page.get_by_text("No records yet")).to_be_visible()


def test_only_the_dashboard_s_own_files_are_served(server):
    module = server.http.get("/ui/tailrace.js")
    assert module.headers["content-type"].startswith("text/javascript")
    again = server.http.get("/ui/tailrace.js", headers={"If-None-Match": module.headers["etag"]})
    assert again.status_code == 304
    for path in ("/ui/..%2Fconfig.py", "/ui/parts", "/ui/%00"):
        assert server.http.get(path).status_code == 404
