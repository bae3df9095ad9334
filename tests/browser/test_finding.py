"""Anything can be found and read, the page says only what is so, and it keeps the user's place."""

import re

from playwright.sync_api import expect

from tests.browser.steps import append, button, enter, region, standing
from tests.support.worker import Worker, command, complete_workflow, schedule_activity

OUTPUT = "workflows/w/streams/output"
PHONE = {"width": 390, "height": 800}


def test_any_record_is_reached_by_offset_search_or_topic(page, visit, api, worker):
    worker.start()
    worker.run(schedule_activity())
    first = worker.activity()
    first.append(OUTPUT, "a dead Needle")
    for number in range(14):
        append(api, OUTPUT, {"needle": number}, topic=f"orders.refunds.region-{number}")
    for start in range(15, 7015, 1000):
        append(api, OUTPUT, *range(start, start + 1000))
    first.fail()
    worker.activity().append(OUTPUT, "x" * 400 + " needle")
    visit(api, OUTPUT)
    expect(standing(page).last).to_have_text("x" * 300 + "…")
    tally = page.locator(".tally")
    expect(tally).to_contain_text("shown from offset 2,017. The stream keeps 7,016.")

    enter(page, "Offset", "1,500")
    expect(page.locator(".details")).to_contain_text('"body": 1500')
    button(page, "Earlier").click()
    expect(standing(page).first).to_have_text("500")
    enter(page, "Offset", "9000")
    expect(page.locator(".ending")).to_contain_text("The stream has the offsets 0 to 7,016.")
    enter(page, "Offset", "0")
    expect(page.locator(".stream del")).to_have_text("a dead Needle")

    enter(page, "Search records", "NEEDLE")
    expect(tally).to_contain_text("16 matching records, 1 withdrawn")
    enter(page, "Search records", '"needle": 12')
    standing(page).filter(has_text="12").click()
    button(page, "Show the records from here on").click()
    expect(standing(page).nth(1)).to_have_text('{"needle":13}')

    button(page, "Newest").click()
    enter(page, "Topic", "orders.refunds.region-13")
    for _ in ("live", "reloaded"):
        expect(standing(page)).to_have_text(['{"needle":13}'])
        expect(tally).to_contain_text("1 record of the topic orders.refunds.region-13")
        assert page.locator(".row .topic").evaluate("(it) => it.scrollWidth <= it.clientWidth")
        page.reload()


def test_a_truncated_stream_says_so_and_a_close_is_no_record(page, visit, api):
    for name in ("closed", "emptied"):
        api.post(f"streams/{name}")
        append(api, f"streams/{name}", *"abc")
    api.post("streams/closed/close")
    api.post("streams/emptied/truncate", new_base_offset=3)
    visit(api, "streams")
    expect(page.locator("td[data-title=Records]")).to_have_text(["0", "3"])
    page.get_by_role("link", name="emptied").click()
    expect(page.get_by_text("All records before offset 3 have been removed.")).to_be_visible()


def test_an_agent_s_stream_reads_as_a_conversation(page, visit, api, worker):
    worker.start()
    parts = [{"type": "text", "text": "Weather in <b>Oslo</b>?"}]
    append(api, OUTPUT, {"type": "steering-message", "id": "m", "parts": parts})
    mark = {"request_id": "r", "answer_id": "r", "status": "running"}
    append(api, OUTPUT, {"type": "data-turn", "data": mark}, topic="turn")
    worker.run(schedule_activity())
    first = worker.activity()
    first.append(OUTPUT, "Never mind")
    first.fail()
    worker.activity().append(
        OUTPUT,
        {"type": "tool-input-available", "toolCallId": "c", "toolName": "forecast", "input": {}},
        {"type": "tool-output-available", "toolCallId": "c", "output": {"celsius": 4}},
        {"type": "text-delta", "id": "t", "delta": "It is "},
        {"type": "text-delta", "id": "t", "delta": "cold."},
    )
    visit(api, OUTPUT)
    button(page, "Conversation").click()
    expect(page.locator(".turn > p")).to_have_text(["Weather in <b>Oslo</b>?", "It is cold."])
    page.get_by_text("forecast", exact=True).click()
    expect(page.get_by_text('"celsius": 4')).to_be_visible()


def test_runs_are_found_by_run_id_type_queue_and_parent(page, visit, api, worker):
    run_id = worker.start("my order")["run_id"]
    child = command(
        "StartChildWorkflowExecution", workflow_id="kid", workflow_type="T", task_queue="kids"
    )
    worker.run(schedule_activity(task_queue="images"), child)
    Worker(api, "kids").run(complete_workflow())
    names = page.locator("td.main")
    visit(api, "workflows")
    for typed in (f" {run_id.upper()} ", "my or"):
        enter(page, "Filter", typed)
        expect(page.get_by_role("searchbox")).to_have_value(re.compile("STARTS_WITH"))
        expect(names).to_have_text(["my order"])
    visit(api, "workflows")
    expect(names).to_have_count(2)
    button(page, "Completed").click()
    expect(names).to_have_text(["kid"])
    page.get_by_role("link", name="T", exact=True).click()
    expect(page.get_by_role("searchbox")).to_have_value(re.compile("'Completed' AND WorkflowType"))
    button(page, "Running").click()
    expect(page.get_by_role("searchbox")).to_have_value(re.compile("'Running' AND WorkflowType"))

    visit(api, "task-queues/images")
    page.get_by_role("link", name="Show the running ones").click()
    page.get_by_role("link", name="my order").click()
    expect(region(page, "Children")).to_have_text("Childrenkidcompleted")


def test_the_place_in_a_list_is_kept(page, visit, api, worker):
    for number in range(52):
        worker.start(f"w{number}")
    visit(api, "workflows?query=WorkflowType = 'T'")
    page.get_by_role("link", name="Next page").click()
    page.get_by_role("link", name="Previous page").click()
    row = page.get_by_role("link", name="w2", exact=True)
    for go_back in (page.go_back, page.locator(".trail a").first.click):
        row.click()
        expect(page.get_by_role("heading", level=1)).to_have_text("w2")
        go_back()
        expect(row).to_be_in_viewport()
        expect(page.get_by_role("searchbox")).to_have_value("WorkflowType = 'T'")


def test_a_phone_shows_status_summaries_and_a_chosen_row(page, visit, api, worker):
    worker.start("an-order-with-an-id-that-is-long-" * 3)
    worker.run(*(schedule_activity(str(it), activity_type="charge") for it in range(20)))
    page.set_viewport_size(PHONE)
    visit(api, "workflows")
    expect(page.locator("td .badge")).to_be_in_viewport(ratio=1)
    page.locator("td.main a").click()
    event = region(page, "Events").get_by_role("option").last
    expect(event).to_contain_text("charge")
    assert event.locator(".body").bounding_box()["width"] > 250
    event.evaluate("(it) => it.scrollIntoView({block: 'end'})")
    event.click()
    expect(region(page, "Events").locator("pre")).to_be_in_viewport(ratio=0.9)
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["width"]
