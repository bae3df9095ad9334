"""Very large runs and streams: the page holds a bounded part of them, and reaches all of it."""

from playwright.sync_api import expect

from tests.browser.steps import append, banner, enter, region, standing
from tests.support.worker import schedule_activity

RECORDS = 1_000_000
ACTIVITIES = 10_000
SEARCH_PATIENCE_MS = 240_000


def test_any_of_a_million_records_can_be_reached(page, visit, api):
    api.post("streams/s")
    for first in range(0, RECORDS, 1000):
        append(api, "streams/s", *range(first, first + 1000))
    visit(api, "streams/s")
    expect(standing(page).last).to_have_text("999999")
    expect(page.locator(".tally")).to_contain_text("The stream keeps 1,000,000.")
    enter(page, "Offset", "500000")
    expect(standing(page).first).to_have_text("500000")
    enter(page, "Search records", "987654")
    expect(page.locator(".tally")).to_contain_text("in offsets 0 to")
    expect(standing(page)).to_have_text(["987654"], timeout=SEARCH_PATIENCE_MS)
    assert page.locator("main *").count() < 500


def test_a_run_with_10000_pending_activities_shows_the_one_that_fails(page, visit, api, worker):
    worker.start()
    idle = [schedule_activity(str(it), task_queue="other") for it in range(ACTIVITIES - 1)]
    for first in range(0, ACTIVITIES, 1000):
        worker.run(*idle[first : first + 1000])
        api.post("workflows/w/signal/more")
    slowly = {"initial_interval": "1h"}
    worker.run(schedule_activity("last", activity_type="charge", retry_policy=slowly))
    worker.activity().fail("card declined")
    visit(api, "workflows/w")
    expect(banner(page, "The activity charge is failing")).to_contain_text("card declined")
    expect(region(page, "Pending")).to_contain_text("and 9,980 more")
    page.get_by_label("Search events").fill('"9876"')
    expect(region(page, "Events").get_by_role("option")).to_have_count(1)
    assert page.locator("main *").count() < 1500
