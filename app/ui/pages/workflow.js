// One run of a workflow. With no run id in the address, it moves on to each new run.

import { orNull, path } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { equals } from "../lib/filters.js";
import { between, bytes, number, period, preview } from "../lib/format.js";
import { History } from "../lib/history.js";
import { actions } from "../parts/actions.js";
import {
  badge,
  callout,
  card,
  channelLink,
  facts,
  heading,
  link,
  listLink,
  payload,
  queueLink,
  runLink,
  time,
} from "../parts/blocks.js";
import { ending, failures, holdUps, missingWorkers } from "../parts/causes.js";
import { eventList } from "../parts/events.js";
import { ownedStreams } from "../parts/owned-streams.js";
import { item, lastFailure, pendingCard } from "../parts/pending.js";
import { timeline } from "../parts/timeline.js";

const OPEN_REFRESH_MS = 500;
const CLOSED_REFRESH_MS = 5000;
const HISTORY_PAGES_PER_REFRESH = 5;
const MAX_PENDING = 50;
const MAX_LISTED = 10;

function runFacts(page, run, history) {
  const sibling = (run_id) => run_id && runLink(page, { ...run, run_id }, run_id);
  const scheduleId = run.schedule?.schedule_id;
  return facts({
    Type: run.workflow_type,
    Summary: run.summary,
    "Task queue": queueLink(page, run.task_queue),
    Build: run.build_id,
    Started: time(run.start_time),
    Closed: time(run.close_time),
    Duration: between(run.start_time, run.close_time),
    Run: sibling(run.run_id),
    "Reset from": sibling(history.resetFromRunId),
    "Previous run": sibling(history.events[0]?.continued_run_id),
    "Next run": sibling(run.new_run_id),
    Parent: run.parent && runLink(page, run.parent),
    Schedule: scheduleId && link(page.link(path`schedules/${scheduleId}`), scheduleId),
    Attempt: run.attempt > 1 && run.attempt,
    Cron: run.cron_schedule,
    Priority: run.priority,
    "Fairness key": run.fairness_key,
    Limits: run.limits.length > 0 && run.limits.map(({ key }) => key).join(", "),
    "Run timeout": period(run.run_timeout),
    History: bytes(run.history_bytes),
  });
}

/** `current` is the id's current run, which may be of an unrelated workflow. */
function successor(page, run, current) {
  if (current && current.run_id !== run.run_id && current.first_run_id === run.first_run_id)
    return callout("plain", "A later run took over", runLink(page, current, "Open the latest run"));
  const next = run.new_run_id && { ...run, run_id: run.new_run_id };
  return (
    next && callout("plain", "A later run took over", runLink(page, next, "Open the next run"))
  );
}

function latestCard(title, spans, draw, more) {
  const left = spans.length - MAX_LISTED;
  const rest = left > 0 && h("li.quiet", `and ${number(left)} earlier. `, more);
  const items = spans.slice(-MAX_LISTED).reverse().map(draw);
  return spans.length > 0 && card(title, h("ul.pending", { tabindex: 0 }, items, rest));
}

function historyCards(page, run, { spans }) {
  const children = page.link("workflows", { query: equals("ParentWorkflowId", run.workflow_id) });
  const isOver = (span) => span.end || run.close_time;
  return [
    latestCard(
      "Failed attempts",
      spans.filter((it) => it.lastFailure && isOver(it)),
      (it) => item(it.name, it.end && it.status, null, lastFailure(it.lastFailure)),
      "The events have them all.",
    ),
    latestCard(
      "Children",
      spans.filter((it) => it.child && isOver(it)),
      (it) => item(runLink(page, it.child), it.end && it.status),
      link(children, "List them all"),
    ),
  ];
}

function channelsCard(page, run, streamNames) {
  const own = [
    ...run.channels.filter(({ kind }) => kind === "linked").map(({ channel }) => channel),
    ...streamNames.map((name) => `stream/${name}`),
  ];
  const links = [
    ...run.channels
      .filter(({ kind }) => kind !== "linked")
      .map(({ channel }) => channelLink(page, { channel })),
    ...[...new Set(own)].map((channel) => channelLink(page, { channel, linked_to: run })),
  ];
  const items = links.map((it) => h("li", it));
  return items.length > 0 && card("Channels", h("ul.pending", items));
}

function sideCards(page, run, history, last) {
  const mapCard = (title, values) => {
    const entries = Object.entries(values).map(([name, value]) => [name, preview(value)]);
    return entries.length > 0 && card(title, facts(Object.fromEntries(entries)));
  };
  const [started] = history.events;
  const streamNames = run.streams.map((it) => it.stream_name).filter(Boolean);
  return [
    !run.close_time && pendingCard(page, run, history),
    card("Details", runFacts(page, run, history)),
    started && card("Input", payload(started.args ?? started.input)),
    last?.type === "WorkflowExecutionCompleted" && card("Result", payload(last.result)),
    historyCards(page, run, history),
    channelsCard(page, run, page.settings["stream.notifyChannel"] ? streamNames : []),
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
    const { run_id } = page.query;
    const run = await page.api.get(page.path, { run_id, max_pending: MAX_PENDING });
    const isOpen = !run.close_time;
    const tasks = [
      { ...run.pending_workflow_task, task_queue: run.task_queue },
      ...run.pending_activities,
    ];
    const [isWhole, missing, current] = await Promise.all([
      readOn(run),
      isOpen && missingWorkers(page, tasks),
      !isOpen && run_id && orNull(page.api.get(page.path, { max_pending: 1 })),
      streams.refresh(run.run_id),
    ]);
    const last = isWhole && !isOpen ? history.events.at(-1) : null;
    const trail = [
      listLink(page, "workflows", "Workflows"),
      link(
        page.link("workflows", { query: equals("WorkflowId", run.workflow_id) }),
        "Runs of this id",
      ),
    ];
    render(
      top,
      heading(trail, run.workflow_id, badge(run.status), actions(page, run, history.events)),
    );
    render(
      notices,
      isOpen
        ? [failures(run, history), holdUps(page, run, tasks), missing]
        : [ending(run, last, history.events), successor(page, run, current)],
    );
    render(side, sideCards(page, run, history, last));
    spans.show(run, history);
    events.show(history);
    return !isWhole ? 0 : isOpen ? OPEN_REFRESH_MS : CLOSED_REFRESH_MS;
  });
  return [
    top,
    notices,
    h("div.columns", h("div.stack", spans.element, streams.element, events.element), side),
  ];
}
