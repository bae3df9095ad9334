// The list of what a run is waiting for.

import { h } from "../lib/dom.js";
import { fromNow, number, preview } from "../lib/format.js";
import { badge, card, failure, runLink } from "./blocks.js";

const MAX_SHOWN = 20;
const WAITS = {
  resume: () => "paused",
  limit: ({ blocked_by }) => `blocked by the limit ${blocked_by}`,
  build: ({ build_id }) => `waits for a worker of the build ${build_id}`,
  worker: () => "waits for a worker",
};

/** When the server will give up on an activity's attempt, if it hears nothing more. */
export function attemptDeadline(activity) {
  const after = (time, timeout) => timeout && Date.parse(time) + parseFloat(timeout) * 1000;
  const deadlines = [
    after(activity.started_time, activity.start_to_close_timeout),
    after(activity.heartbeat_time ?? activity.started_time, activity.heartbeat_timeout),
    after(activity.scheduled_time, activity.schedule_to_close_timeout),
  ].filter(Boolean);
  const earliest = new Date(Math.min(...deadlines));
  return activity.state === "started" && earliest.toJSON();
}

export function attemptNotes(task) {
  const deadline = attemptDeadline(task);
  return [
    `attempt ${task.attempt}`,
    WAITS[task.waiting_for]?.(task),
    task.state === "started" && task.identity && `on ${task.identity}`,
    task.next_attempt_time && `next ${fromNow(task.next_attempt_time)}`,
    task.heartbeat_time && `heartbeat ${fromNow(task.heartbeat_time)}`,
    deadline && `times out ${fromNow(deadline)}`,
    task.cancel_requested && "asked to cancel",
  ]
    .filter(Boolean)
    .join(" · ");
}

export function item(name, state, notes, ...more) {
  return h(
    "li",
    h("div.line", h("span.name", name), state && badge(state)),
    notes && h("p.quiet", notes),
    more,
  );
}

export const lastFailure = (it) =>
  it && h("div.last-failure", h("span.quiet", "Last failure"), failure(it));

function activityItem(activity) {
  const { activity_type, summary, state, heartbeat_details: details } = activity;
  return item(
    activity_type,
    state,
    `${summary ?? "Activity"} · ${attemptNotes(activity)}`,
    details !== null && h("code", preview(details)),
    lastFailure(activity.last_failure),
  );
}

function timerItem({ timer_id, summary, fire_time, started_event_id }, history) {
  const local = history.localActivityWaitingOn(started_event_id);
  if (!local) return item(summary ?? `Timer ${timer_id}`, null, `Fires ${fromNow(fire_time)}`);
  const notes = `Local activity · attempt ${local.attempt + 1} ${fromNow(fire_time)}`;
  return item(local.name, local.status, notes, lastFailure(local.lastFailure));
}

export function pendingCard(page, run, history) {
  const { pending_workflow_task: task, pending_counts: counts } = run;
  const failingFirst = run.pending_activities.toSorted((a, b) => (b.attempt > 1) - (a.attempt > 1));
  const groups = [
    [run.first_task_time ? [run.first_task_time] : [], (it) => item("Start", null, fromNow(it))],
    [task ? [task] : [], (it) => item("Workflow task", it.state, attemptNotes(it))],
    [failingFirst, activityItem, counts.activities],
    [run.pending_timers, (it) => timerItem(it, history), counts.timers],
    [
      run.pending_children,
      (it) => item(runLink(page, it), null, `Child · ${it.workflow_type}`),
      counts.children,
    ],
    [run.parked_reads, (id) => item("Stream read", null, `Waiting for records since event ${id}`)],
    [run.pending_updates, (id) => item(id, null, "Update"), counts.updates],
    [
      run.cursors,
      (it) =>
        item(it.stream_id ?? it.stream_name, null, `Stream · read to offset ${number(it.offset)}`),
    ],
  ];
  const items = groups.flatMap(([all, draw, count = all.length]) => [
    ...all.slice(0, MAX_SHOWN).map(draw),
    ...(count > MAX_SHOWN ? [h("li.quiet", `and ${number(count - MAX_SHOWN)} more`)] : []),
  ]);
  const idle = h(
    "p.quiet",
    "Nothing. The run is waiting for a signal, an update or a notification.",
  );
  return card("Pending", items.length ? h("ul.pending", { tabindex: 0 }, items) : idle);
}
