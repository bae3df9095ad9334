// Banners that say why a run is stuck, or how it ended.

import { path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { counted, fromNow, number, period } from "../lib/format.js";
import { isUnserved, unservedKinds } from "../lib/health.js";
import { callout, failure, link, payload, queueLink } from "./blocks.js";
import { attemptDeadline, attemptNotes } from "./pending.js";

const MAX_QUEUES_CHECKED = 3;
const SILENCE_MS = 60_000;

export function noWorkerCallout(page, queue) {
  const name = queue.task_queue;
  return callout(
    "warn",
    `No worker is polling ${name}`,
    h(
      "p",
      `Its ${unservedKinds(queue).join(" and ")} tasks are waiting: no worker runs, or all are full. `,
      page.path === path`task-queues/${name}`
        ? "Start one with "
        : [queueLink(page, name, "See the queue"), ", or start one with "],
      h("code", "tailrace worker MODULE --task-queue NAME"),
    ),
  );
}

function silentWorkerCallout(activity) {
  const deadline = attemptDeadline(activity);
  return callout(
    "warn",
    `The worker that took ${activity.activity_type} is silent`,
    h(
      "p",
      `${activity.identity ?? "It"} has neither polled nor sent a heartbeat lately. `,
      "It may have died, or be full. ",
      deadline && `The attempt times out ${fromNow(deadline)}. `,
      !activity.heartbeat_timeout && "A heartbeat timeout would notice a dead worker sooner.",
    ),
  );
}

/** Callouts for the workers that these tasks need, and that are not there. */
export async function missingWorkers(page, tasks) {
  const waiting = tasks.filter((it) => it.waiting_for === "worker");
  const quiet = tasks.filter(
    ({ state, activity_id, heartbeat_time }) =>
      activity_id && state === "started" && !(Date.parse(heartbeat_time) > Date.now() - SILENCE_MS),
  );
  const names = [...new Set([...waiting, ...quiet].map((it) => it.task_queue))];
  const queues = await Promise.all(
    names.slice(0, MAX_QUEUES_CHECKED).map((name) => page.api.get(path`task-queues/${name}`)),
  );
  const queueOf = (task) => queues.find((it) => it.task_queue === task.task_queue);
  const isSilent = (task) =>
    queueOf(task)?.pollers.every((it) => !it.active || it.identity !== task.identity);
  const silent = quiet.find(isSilent);
  return [
    [...new Set(waiting.map(queueOf))]
      .filter((it) => it && isUnserved(it))
      .map((it) => noWorkerCallout(page, it)),
    silent && silentWorkerCallout(silent),
  ];
}

/** What holds back an open workflow or standalone activity, other than a failure. */
export function holdUps(page, run, tasks) {
  const unbuilt = tasks.find((it) => it.waiting_for === "build");
  return [
    run.paused && callout("warn", "It is paused", h("p", "No task starts until it is resumed.")),
    run.blocked_by &&
      callout(
        "warn",
        `It waits for the limit ${run.blocked_by}`,
        h("p", link(page.link(path`limits/${run.blocked_by}`), "See the limit")),
      ),
    unbuilt &&
      callout(
        "warn",
        `No worker of the build ${unbuilt.build_id} is polling`,
        h(
          "p",
          "Start one, or move the run to another build. ",
          queueLink(page, unbuilt.task_queue, "See the queue's builds"),
        ),
      ),
    run.cancel_requested && callout("warn", "Cancellation was requested"),
  ];
}

export function failures(run, history) {
  const taskFailure = run.pending_workflow_task?.last_failure;
  const activity = run.pending_activities.find((it) => it.last_failure);
  const others = run.pending_counts.failing_activities - 1;
  const local = history.failingLocalActivity();
  return [
    taskFailure &&
      callout("bad", "The workflow task failed, and is being retried", failure(taskFailure)),
    activity &&
      callout(
        "bad",
        `The activity ${activity.activity_type} is failing`,
        failure(activity.last_failure),
        h("p.quiet", attemptNotes(activity), others > 0 && ` · ${number(others)} more failing`),
      ),
    local &&
      callout(
        "bad",
        `The local activity ${local.name} is failing`,
        local.lastFailure && failure(local.lastFailure),
        h("p.quiet", `${counted(local.attempt, "attempt")} so far`),
      ),
    run.waiting_for === "retry" &&
      callout(
        "warn",
        "The run before this one failed",
        run.last_failure && failure(run.last_failure),
        h("p.quiet", `Attempt ${run.attempt} starts ${fromNow(run.first_task_time)}.`),
      ),
  ];
}

/** `last` is the closing event, once the history has been read that far. */
export function ending(run, last, events) {
  switch (run.status) {
    case "failed":
      return callout("bad", "The run failed", last?.failure && failure(last.failure));
    case "terminated":
      return callout(
        "bad",
        "The run was terminated",
        last && h("p", last.reason || "No reason was given."),
      );
    case "timed_out": {
      const kind = last?.timeout_type;
      const text = kind && `It passed its ${kind} timeout of ${period(run[`${kind}_timeout`])}.`;
      return callout("bad", "The run timed out", text && h("p", text));
    }
    case "canceled": {
      const request = events.find(({ type }) => type === "WorkflowExecutionCancelRequested");
      return callout(
        "warn",
        "The run was cancelled",
        last && h("p", request?.reason || "No reason was given."),
        (last?.details ?? null) !== null && payload(last.details),
      );
    }
    default:
      return null;
  }
}
