// What an execution is waiting for, and what is in its way.

import { path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { fromNow, number, preview } from "../lib/format.js";
import { badge, callout, card, failure, link } from "./blocks.js";

const MAX_SHOWN = 20;
const MAX_QUEUES_CHECKED = 3;

/** The kinds of task that wait in a queue with nobody polling for them. */
export function unservedKinds({ backlogs, pollers }) {
  const isServed = (kind) => pollers.some((poller) => poller.kind === kind && poller.active);
  return backlogs.map(({ kind }) => kind).filter((kind) => !isServed(kind));
}

export function noWorkerCallout(page, queue) {
  const name = queue.task_queue;
  return callout(
    "warn",
    `No worker is polling ${name}`,
    h(
      "p",
      `Its ${unservedKinds(queue).join(" and ")} tasks are waiting: no worker runs, or all are full. `,
      link(page.link(path`task-queues/${name}`), "See the queue"),
      ", or start one with ",
      h("code", "tailrace worker MODULE --task-queue NAME"),
    ),
  );
}

/** Callouts for the queues in which these tasks wait for a worker that is not there. */
export async function missingWorkers(page, tasks) {
  const names = new Set(tasks.filter((it) => it.state === "scheduled").map((it) => it.task_queue));
  const queues = await Promise.all(
    [...names].slice(0, MAX_QUEUES_CHECKED).map((name) => page.api.get(path`task-queues/${name}`)),
  );
  return queues.filter((it) => unservedKinds(it).length).map((it) => noWorkerCallout(page, it));
}

export function attemptNotes(task) {
  return [
    `attempt ${task.attempt}`,
    task.next_attempt_time && `next ${fromNow(task.next_attempt_time)}`,
    task.heartbeat_time && `heartbeat ${fromNow(task.heartbeat_time)}`,
    task.cancel_requested && "asked to cancel",
  ]
    .filter(Boolean)
    .join(" · ");
}

function item(name, state, notes, ...more) {
  return h(
    "li",
    h("div.line", h("span.name", name), state && badge(state)),
    h("p.quiet", notes),
    more,
  );
}

function activityItem(activity) {
  const { activity_type, state, heartbeat_details: details, last_failure } = activity;
  return item(
    activity_type,
    state,
    `Activity · ${attemptNotes(activity)}`,
    details !== null && h("code", preview(details)),
    last_failure && h("div.last-failure", h("span.quiet", "Last failure"), failure(last_failure)),
  );
}

export function pendingCard(page, run) {
  const task = run.pending_workflow_task;
  const childLink = ({ workflow_id, run_id }) =>
    link(page.link(path`workflows/${workflow_id}`, { run_id }), workflow_id);
  const groups = [
    [run.first_task_time ? [run.first_task_time] : [], (it) => item("Start", null, fromNow(it))],
    [task ? [task] : [], (it) => item("Workflow task", it.state, attemptNotes(it))],
    [run.pending_activities, activityItem],
    [run.pending_timers, (it) => item(it.timer_id, null, `Timer · fires ${fromNow(it.fire_time)}`)],
    [run.pending_children, (it) => item(childLink(it), null, `Child · ${it.workflow_type}`)],
    [run.parked_reads, (id) => item("Stream read", null, `Waiting for records since event ${id}`)],
    [run.pending_updates, (id) => item(id, null, "Update")],
    [
      run.cursors,
      (it) =>
        item(it.stream_id ?? it.stream_name, null, `Stream · read to offset ${number(it.offset)}`),
    ],
  ];
  const items = groups.flatMap(([all, draw]) => [
    ...all.slice(0, MAX_SHOWN).map(draw),
    ...(all.length > MAX_SHOWN
      ? [h("li.quiet", `and ${number(all.length - MAX_SHOWN)} more`)]
      : []),
  ]);
  const idle = h(
    "p.quiet",
    "Nothing. The run is waiting for a signal, an update or a notification.",
  );
  return card("Pending", items.length ? h("ul.pending", items) : idle);
}
