"""The cause is always on the page, and the front page shows what is wrong now."""

from datetime import timedelta

from playwright.sync_api import expect

from tests.browser.steps import act, banner, button, region, status
from tests.support import eventually
from tests.support.server import free_port
from tests.support.worker import (
    Worker,
    command,
    fail_workflow,
    schedule_activity,
    start_timer,
)

SLOWLY = {"initial_interval": "1h"}


def test_a_failing_activity_is_shown_among_many_and_after_it_succeeds(page, visit, api, worker):
    worker.start()
    others = [schedule_activity(str(it), task_queue="other") for it in range(60)]
    worker.run(*others, schedule_activity("last", activity_type="charge"))
    worker.activity().fail("card declined")
    second = worker.activity()
    visit(api, "workflows/w")
    expect(banner(page, "The activity charge is failing")).to_contain_text("card declined")
    expect(region(page, "Pending").get_by_role("listitem").first).to_contain_text("card declined")
    expect(region(page, "Pending")).to_contain_text("and 41 more")
    second.complete()
    expect(region(page, "Failed attempts")).to_contain_text("card declined")
    page.get_by_label("Search events").fill("TaskCompleted")
    expect(region(page, "Events").get_by_role("option").last).to_contain_text("charge")


def test_a_standalone_activity_keeps_the_error_of_a_retried_attempt(page, visit, api, worker):
    worker.start_activity()
    worker.activity().fail("disk full")
    worker.activity().complete()
    visit(api, "activities/a")
    expect(status(page)).to_have_text("completed")
    expect(banner(page, "The last attempt that failed")).to_contain_text("disk full")


def test_a_failing_local_activity_is_not_shown_as_a_timer(page, visit, api, worker):
    worker.start()
    details = {"id": "1", "activity_type": "lookup", "attempt": 2, "retry_in_seconds": 3600}
    details["last_failure"] = {"message": "no route"}
    marker = command("RecordMarker", marker_name="local_activity", details=details)
    worker.run(marker, start_timer("1", "1h"))
    visit(api, "workflows/w")
    expect(banner(page, "The local activity lookup is failing")).to_contain_text("no route")
    expect(region(page, "Timeline").locator(".kind")).to_have_text(["local"])
    expect(region(page, "Pending")).to_contain_text("Local activity · attempt 3")


def test_a_retry_a_timeout_and_a_cancellation_say_why(page, visit, api, worker):
    worker.start("retrying", retry_policy=SLOWLY)
    worker.run(fail_workflow("out of stock"))
    worker.start("canceled")
    api.post("workflows/canceled/cancel", reason="changed my mind")
    worker.run(command("CancelWorkflowExecution"))
    worker.start("late", run_timeout="10ms")
    for workflow_id, title, cause in [
        ("retrying", "The run before this one failed", "out of stock"),
        ("canceled", "The run was cancelled", "changed my mind"),
        ("late", "The run timed out", "run timeout of 10ms"),
    ]:
        visit(api, f"workflows/{workflow_id}")
        expect(banner(page, title)).to_contain_text(cause)


def test_a_dead_worker_and_a_webhook_that_was_given_up_are_not_healthy(
    page, visit, start_server, database
):
    nobody = f"http://127.0.0.1:{free_port()}"
    api = start_server("--callback-allow", nobody).namespace()
    worker = Worker(api)
    worker.start()
    worker.run(schedule_activity(start_to_close_timeout="100h"))
    worker.activity(identity="laptop")
    api.get("task-queues")
    api.post("channels/orders/listeners", callback={"url": f"{nobody}/hook"})
    api.post("workflows/w/channels/own/listeners", callback={"url": f"{nobody}/hook"})
    api.post("channels/orders/notify")
    eventually(lambda: api.get("failing-callbacks")["callbacks"])
    database.advance_clock(timedelta(hours=25))
    eventually(lambda: not api.get("channels/orders")["listeners"][0]["in_flight_counter"])

    visit(api, "workflows/w")
    expect(banner(page, "is silent")).to_contain_text("laptop has neither polled")
    region(page, "Channels").get_by_role("link", name="own").click()
    expect(region(page, "Listeners").locator(".badge")).to_have_text(["subscribed", "healthy"])
    visit(api, "channels")
    expect(page.locator("td .badge")).to_have_text("1 failing")
    visit(api, "overview")
    region(page, "Failing webhooks").get_by_role("link", name="orders").click()
    expect(region(page, "Listeners").locator(".badge")).to_have_text("gave up")
    button(page, "Retry now").click()
    expect(region(page, "Listeners").locator(".badge")).to_have_text("failing")


def test_the_front_page_leads_to_each_trouble_and_its_cure(page, visit, api, worker):
    visit(api, "")
    expect(page.get_by_text("None of these checks finds anything wrong")).to_be_visible()
    worker.start()
    worker.run(schedule_activity(retry_policy=SLOWLY))
    worker.activity().fail("card declined")
    action = {"workflow_type": "Report", "task_queue": "q"}
    api.post("schedules/nightly", spec={"every": "24h"}, action=action)
    api.post("schedules/nightly/trigger")
    worker.run(fail_workflow("no data"))
    for name in ("first", "second"):
        worker.start_activity(name, limits=[{"key": "provider", "concurrency": 1}])
    worker.activity()
    api.post("task-queues/unserved/builds", current="v1")
    worker.start("pinned", task_queue="unserved")
    page.reload()
    for title, text in {
        "Failing workflows": "A failed once: card declined",
        "Queues with no worker": "unserved",
        "Builds with no worker": "v1",
        "Blocked limits": "1 of 1",
        "Failing schedules": "nightly",
        "Failed in the last day": "no data",
    }.items():
        expect(region(page, title)).to_contain_text(text)

    region(page, "Failing schedules").get_by_role("link").last.click()
    expect(banner(page, "Its last run failed")).to_contain_text("no data")
    page.go_back()
    page.get_by_role("link", name="provider").click()
    act(page, "Override", Concurrency="1,000")
    expect(page.get_by_role("dialog")).to_contain_text("no separators")
    page.keyboard.press("Escape")
    act(page, "Override", Concurrency="5")
    expect(region(page, "Details")).to_contain_text("1 of 5")
    act(page, "Remove override")
    expect(status(page)).to_have_text("blocking")
    visit(api, "activities/second")
    expect(banner(page, "It waits for the limit provider")).to_be_visible()

    visit(api, "builds")
    act(page, "Set builds", **{"ramp up": "v2", "percent": "10%"})
    expect(page.locator("td[data-title='New runs']")).to_have_text(["90%", "10%"])
    visit(api, "workflows/pinned")
    expect(banner(page, "No worker of the build")).to_be_visible()


def test_a_check_that_fails_is_not_taken_for_good_news(page, visit, api):
    page.route("**/limits?*", lambda route: route.abort())
    visit(api, "overview")
    expect(banner(page, "Blocked limits: could not be checked")).to_be_visible()
    expect(page.get_by_text("None of these checks")).to_have_count(0)


def test_a_schedule_is_paused_triggered_backfilled_and_deleted(page, visit, api):
    action = {"workflow_type": "Report", "task_queue": "q"}
    api.post("schedules/nightly", spec={"cron": ["30 2 * * *"]}, action=action, overlap="allow_all")
    visit(api, "schedules")
    page.get_by_role("link", name="nightly").click()
    act(page, "Pause", Note="the warehouse is down")
    expect(banner(page, "It is paused")).to_contain_text("the warehouse is down")
    act(page, "Trigger")
    act(page, "Backfill", From="2024-03-09", To="2024-03-10 14:00")
    expect(region(page, "Recent runs").locator("td.main")).to_have_count(3)
    act(page, "Delete", menu="More")
    expect(page.get_by_text("No schedules yet")).to_be_visible()
