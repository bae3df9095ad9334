"""The dashboard's main paths in Firefox. Any uncaught error fails its test."""

import pytest
from marionette_driver.keys import Keys

from tests.browser.steps import append
from tests.outside.dashboard.firefox import running_firefox
from tests.support import eventually
from tests.support.worker import complete_workflow, schedule_activity

OUTPUT = "workflows/w/streams/output"
STANDING, WITHDRAWN, STATUS = ".stream span.body", ".stream del", ".heading .badge"
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def shared_firefox(tmp_path_factory):
    with running_firefox(tmp_path_factory.mktemp("firefox")) as running:
        yield running


@pytest.fixture
def firefox(shared_firefox):
    yield shared_firefox
    assert shared_firefox.take_errors() == []


def test_a_retry_is_shown_live_and_survives_a_reload(firefox, api, worker):
    worker.start()
    worker.run(schedule_activity(activity_type="answer"))
    first = worker.activity()
    firefox.visit(api, "workflows/w")
    first.append(OUTPUT, "a", "b")
    firefox.shows(STANDING, "a", "b")
    first.fail("the model went away")
    second = worker.activity()
    second.append(OUTPUT, MARKUP)
    for _ in ("live", "reloaded"):
        firefox.shows(WITHDRAWN, "a", "b")
        firefox.shows(STANDING, MARKUP)
        firefox.mentions("[aria-label=Timeline]", "attempt 2")
        firefox.driver.refresh()
    second.complete()
    worker.run(complete_workflow({"big": 2**64 + 1}))
    firefox.shows(STATUS, "completed")
    firefox.mentions("[aria-label=Result]", str(2**64 + 1))


def test_a_run_is_started_signalled_paused_terminated_and_reset(firefox, api, worker):
    firefox.visit(api, "workflows")
    firefox.act("Start a workflow", "Start", **{"Workflow id": "w", "Type": "T", "Task queue": "q"})
    worker.run()
    firefox.act("Signal", "Send", Name="approve", Input=f'{{"n": {2**64 + 1}}}')
    assert worker.wait_for_event("WorkflowExecutionSignaled")["input"] == {"n": 2**64 + 1}
    firefox.act("Pause")
    firefox.mentions("main .callout", "It is paused")
    firefox.act("Resume")
    firefox.act("Terminate", Reason="stuck")
    firefox.shows(STATUS, "terminated")
    firefox.act("Reset")
    firefox.shows(STATUS, "running")


def test_the_overview_and_the_list_lead_to_a_failing_run(firefox, api, worker):
    worker.start()
    worker.run(schedule_activity(retry_policy={"initial_interval": "1h"}))
    worker.activity().fail("card declined")
    worker.start("other")
    firefox.visit(api, "")
    firefox.mentions("[aria-label='Failing workflows']", "card declined")
    firefox.click("Workflows", within="//header")
    firefox.shows("td.main", "other", "w")
    firefox.type("Filter", f"WorkflowId = 'w'{Keys.ENTER}")
    firefox.shows("td.main", "w")
    firefox.click("w")
    firefox.act("Retry now")
    assert worker.activity()["attempt"] == 2


def test_a_long_stream_is_searched(firefox, api):
    api.post("streams/s")
    append(api, "streams/s", "a Needle")
    for start in range(0, 6000, 1000):
        append(api, "streams/s", *range(start, start + 1000))
    firefox.visit(api, "streams/s")
    eventually(lambda: firefox.texts(STANDING)[-1:] == ["5999"])
    firefox.type("Search records", f"needle{Keys.ENTER}")
    firefox.shows(STANDING, "a Needle")


def test_every_other_page_opens(firefox, api):
    firefox.visit(api, "")
    for name in ("Schedules", "Channels", "Task queues", "Builds", "Limits", "Batches"):
        firefox.click(name, within="//header")
        firefox.shows("h1", name)
    for name in ("Activities", "Streams"):
        firefox.click(name, within="//header")
        firefox.shows("h1", f"Standalone {name.lower()}")


def test_an_error_on_the_page_would_be_noticed(firefox, api):
    firefox.visit(api, "")
    for script, complaint in {
        "new Image().src = 'data:,'": "Content-Security-Policy",
        "window.setTimeout(() => null.field)": "TypeError",
    }.items():
        firefox.driver.execute_script(script)
        assert complaint in eventually(firefox.take_errors)[0]
