// One run of a workflow. With no run id in the address, it moves on to each new run.

import { path } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { between, bytes, equals, period, preview } from "../lib/format.js";
import { History } from "../lib/history.js";
import { actions } from "../parts/actions.js";
import {
  badge,
  callout,
  card,
  facts,
  failure,
  heading,
  link,
  payload,
  time,
} from "../parts/blocks.js";
import { eventList } from "../parts/events.js";
import { ownedStreams } from "../parts/owned-streams.js";
import { missingWorkers, pendingCard } from "../parts/pending.js";
import { timeline } from "../parts/timeline.js";

const OPEN_REFRESH_MS = 500;
const CLOSED_REFRESH_MS = 5000;
const HISTORY_PAGES_PER_REFRESH = 5;

function runFacts(page, run, started) {
  const toRun = (id, runId, text) =>
    runId && link(page.link(path`workflows/${id}`, { run_id: runId }), text);
  const sibling = (runId) => toRun(run.workflow_id, runId, runId);
  return facts({
    Type: run.workflow_type,
    "Task queue": link(page.link(path`task-queues/${run.task_queue}`), run.task_queue),
    Started: time(run.start_time),
    Closed: time(run.close_time),
    Duration: between(run.start_time, run.close_time),
    Run: sibling(run.run_id),
    "Previous run": sibling(started?.continued_run_id),
    "Next run": sibling(run.new_run_id),
    Parent: run.parent && toRun(run.parent.workflow_id, run.parent.run_id, run.parent.workflow_id),
    Attempt: run.attempt > 1 && run.attempt,
    Cron: run.cron_schedule,
    "Run timeout": period(run.run_timeout),
    History: bytes(run.history_bytes),
  });
}

function callouts(page, run, last) {
  const taskFailure = run.pending_workflow_task?.last_failure;
  return [
    taskFailure &&
      callout("bad", "The workflow task failed, and is being retried", failure(taskFailure)),
    last?.failure && callout("bad", "The run failed", failure(last.failure)),
    last?.reason && callout("bad", "The run was terminated", h("p", last.reason)),
    run.cancel_requested && !run.close_time && callout("warn", "Cancellation was requested"),
    run.new_run_id &&
      callout(
        "plain",
        "A later run took over",
        h("p", link(page.link(page.path), "Follow the current run")),
      ),
  ];
}

function sideCards(page, run, started, last) {
  const mapCard = (title, values) => {
    const entries = Object.entries(values).map(([name, value]) => [name, preview(value)]);
    return entries.length > 0 && card(title, facts(Object.fromEntries(entries)));
  };
  const channels = run.channels.map(({ channel, kind }) => {
    const below = path`channels/${channel}`;
    return h("li", link(page.link(kind === "linked" ? `${page.path}/${below}` : below), channel));
  });
  return [
    !run.close_time && pendingCard(page, run),
    card("Details", runFacts(page, run, started)),
    started && card("Input", payload(started.input)),
    last?.type === "WorkflowExecutionCompleted" && card("Result", payload(last.result)),
    channels.length > 0 && card("Channels", h("ul.pending", channels)),
    mapCard("Search attributes", run.search_attributes),
    mapCard("Memo", run.memo),
  ];
}

export function workflowPage(page) {
  const [top, notices, side] = [h("div"), h("div.stack"), h("aside.stack")];
  const [spans, streams, events] = [timeline(page), ownedStreams(page), eventList()];
  let history = new History(null);

  /** A long history is read over several refreshes, so that the page shows something at once. */
  async function readOn(run) {
    if (history.runId !== run.run_id) history = new History(run.run_id);
    const isBehind = () => history.events.length < run.history_length;
    for (let count = 0; count < HISTORY_PAGES_PER_REFRESH && isBehind(); count++) {
      const query = { run_id: run.run_id, from_event_id: history.events.length + 1 };
      for (const event of (await page.api.get(`${page.path}/history`, query)).events)
        history.add(event);
    }
    history.notePending(run.pending_activities);
    return !isBehind();
  }

  page.keepFresh(async () => {
    const run = await page.api.get(page.path, { run_id: page.query.run_id });
    const isWhole = await readOn(run);
    const tasks = [
      { ...run.pending_workflow_task, task_queue: run.task_queue },
      ...run.pending_activities,
    ];
    const [missing] = await Promise.all([
      missingWorkers(page, run.close_time ? [] : tasks),
      streams.refresh(run.run_id),
    ]);
    const last = isWhole && run.close_time ? history.events.at(-1) : null;
    const trail = [
      link(page.link("workflows"), "Workflows"),
      link(
        page.link("workflows", { query: equals("WorkflowId", run.workflow_id) }),
        "Runs of this id",
      ),
    ];
    render(
      top,
      heading(trail, run.workflow_id, badge(run.status), actions(page, run, history.events)),
    );
    render(notices, callouts(page, run, last), missing);
    render(side, sideCards(page, run, history.events[0], last));
    spans.show(run, history);
    events.show(history.events);
    return !isWhole ? 0 : run.close_time ? CLOSED_REFRESH_MS : OPEN_REFRESH_MS;
  });
  return [
    top,
    notices,
    h("div.columns", h("div.stack", spans.element, streams.element, events.element), side),
  ];
}
