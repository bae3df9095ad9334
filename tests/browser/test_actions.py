"""An action touches only what its dialog names."""

import json

import pytest
from playwright.sync_api import expect

from tests.browser.steps import act, banner, button, region, status
from tests.support.worker import complete_workflow, schedule_activity

BULK = "Act on all matches"


def test_a_reset_names_the_run_that_it_would_terminate(page, visit, api, worker):
    old = worker.start()["run_id"]
    worker.run(complete_workflow())
    visit(api, f"workflows/w?run_id={old}")
    button(page, "Reset").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(f"w, run {old}")
    live = worker.start()["run_id"]
    button(dialog, "Reset").click()
    expect(dialog).to_contain_text("A reset would terminate it")

    page.keyboard.press("Escape")
    act(page, "Reset")
    expect(dialog).to_contain_text("An unrelated run of this id is running")
    expect(dialog).to_contain_text(live)
    assert api.get("workflows/w")["run_id"] == live
    dialog.get_by_label("Terminate that run").check()
    button(dialog, "Reset").click()
    expect(region(page, "Details")).to_contain_text(f"Reset from{old}")

    visit(api, f"workflows/w?run_id={live}")
    expect(banner(page, "terminated")).to_contain_text(f"Another run of this workflow id, {old}")
    expect(banner(page, "took over")).to_have_count(0)
    visit(api, f"workflows/w?run_id={old}")
    page.get_by_role("link", name="Open the latest run").click()
    expect(status(page)).to_have_text("running")


def test_a_failure_is_shown_after_its_dialog_was_closed(page, visit, api, worker):
    worker.start()
    visit(api, "workflows/w")
    held = []
    page.route("**/signal/*", lambda route, _request: held.append(route))
    with page.expect_request("**/signal/finish?*"):
        act(page, "Signal", "Send", Name=" finish ")
    page.keyboard.press("Escape")
    api.post("workflows/w/terminate")
    expect(status(page)).to_have_text("terminated")
    held[0].continue_()
    expect(page.locator("#notices")).to_contain_text("Send a signal (w, run")


def test_a_run_is_started_retried_paused_moved_and_deleted(page, visit, api, worker):
    visit(api, "workflows")
    fields = {"Workflow id": "w ", "Type": "T", "Task queue": "q"}
    act(page, "Start a workflow", "Start", **fields)
    worker.run(schedule_activity(retry_policy={"initial_interval": "1h"}))
    worker.activity().fail("busy")
    act(page, "Retry now")
    assert worker.activity()["attempt"] == 2
    act(page, "Pause")
    expect(banner(page, "It is paused")).to_be_visible()
    act(page, "Resume")
    expect(banner(page, "It is paused")).to_have_count(0)
    act(page, "Query", "Ask", menu="More", Name="total")
    worker.task().answer(result=42)
    expect(page.get_by_role("dialog").locator("pre")).to_have_text("42")
    page.keyboard.press("Escape")
    act(page, "Update", "Send", menu="More", Name="add")
    task = worker.task()
    update_id = task.of_type("WorkflowExecutionUpdateRequested")[0]["update_id"]
    task.complete({"type": "CompleteUpdate", "update_id": update_id, "result": 43})
    expect(page.get_by_role("dialog").locator("pre")).to_have_text("43")
    page.keyboard.press("Escape")
    act(page, "Move build", "Move", menu="More", Build="v2")
    expect(region(page, "Details")).to_contain_text("Buildv2")
    page.get_by_text("More", exact=True).click()
    with page.expect_download() as saved:
        button(page, "Download events").click()
    assert json.loads(saved.value.path().read_text())["events"][0]["workflow_id"] == "w"
    act(page, "Delete", menu="More")
    expect(page.get_by_text("No workflows yet")).to_be_visible()


def test_a_batch_touches_only_the_runs_that_were_counted(page, visit, api, worker):
    for name in ("a1", "a2", "a3", "b"):
        worker.start(name)
    api.post("workflows/a3/terminate")
    visit(api, "workflows?query=WorkflowId STARTS_WITH 'a' OR Urgent = true")
    page.get_by_text(BULK).click()
    button(page, "Terminate").click()
    confirm = button(page, "Terminate 2 open runs")
    expect(confirm).to_be_visible()
    worker.start("a4")
    confirm.click()
    expect(status(page)).to_have_text("completed")
    expect(region(page, "Details")).to_contain_text("2 of 2")
    running = api.get("workflows", query="ExecutionStatus = 'Running'")["executions"]
    assert [it["workflow_id"] for it in running] == ["a4", "b"]

    visit(api, "workflows?query=TailracePaused = false")
    act(page, "Signal", "Signal 2 open runs", menu=BULK, Name="go", Input="7")
    assert worker.wait_for_event("WorkflowExecutionSignaled", "b")["input"] == 7
    page.get_by_role("link", name="Batches").first.click()
    expect(page.locator("td.main")).to_have_count(2)


def test_a_batch_is_refused_if_more_runs_have_come_to_match(page, visit, api, worker):
    for name in ("older", "newer"):
        worker.start(name)
    api.post("workflows/newer/pause")
    visit(api, "workflows?query=TailracePaused = true")
    page.get_by_text(BULK).click()
    button(page, "Cancel").click()
    expect(button(page, "Cancel 1 open run")).to_be_visible()
    api.post("workflows/older/pause")
    button(page, "Cancel 1 open run").click()
    expect(page.get_by_role("dialog")).to_contain_text("2 runs match by now")
    assert api.get("batches")["batches"] == []


@pytest.mark.parametrize("action", ["Pause", "Terminate"])
def test_a_run_that_takes_the_id_while_a_dialog_is_open_is_left_alone(
    page, visit, api, worker, action
):
    worker.start()
    visit(api, "workflows/w")
    button(page, action).click()
    new = worker.start(id_conflict_policy="terminate_existing")["run_id"]
    expect(region(page, "Details")).to_contain_text(new)
    button(page.get_by_role("dialog"), action).click()
    expect(page.locator(".refusal")).to_be_visible()
    run = api.get("workflows/w")
    assert (run["status"], run["paused"]) == ("running", False)


def test_a_batch_is_stopped(page, visit, api, worker):
    for name in "abc":
        worker.start(name)
    api.post("batches/slow", action="pause", query="RunId IS NOT NULL", max_per_second=0.001)
    visit(api, "batches/slow")
    act(page, "Stop")
    expect(status(page)).to_have_text("stopped")
