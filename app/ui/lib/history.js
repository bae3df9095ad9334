// A run's events, and the spans of time that they describe.

import { period } from "./format.js";

// The worker's own pause between two workflow tasks, which is no sign of a failure.
const NEXT_TASK_SECONDS = 0.001;
const ENDINGS = [
  [/Completed$/, "completed"],
  [/Fired$/, "fired"],
  [/Failed$/, "failed"],
  [/TimedOut$/, "timed_out"],
  [/Canceled$/, "canceled"],
  [/Terminated$/, "terminated"],
  [/Rejected$/, "rejected"],
];

/** How an event ends something, if it does. */
export function endingOf({ type, failure }) {
  const status = ENDINGS.find(([suffix]) => suffix.test(type))?.[1];
  return status === "completed" && failure ? "failed" : status;
}

/** The kind and name of the span that an event begins, and whether it is over at once. */
function beginningOf(event) {
  switch (event.type) {
    case "ActivityTaskScheduled":
      return { kind: "activity", name: event.activity_type, isWaiting: true };
    case "TimerStarted":
      return {
        kind: "timer",
        name: `${period(event.duration)} (${event.summary ?? event.timer_id})`,
      };
    case "StartChildWorkflowExecutionInitiated":
      return { kind: "child", name: event.workflow_id };
    case "WorkflowExecutionUpdateRequested":
      return { kind: "update", name: event.update_name };
    case "WorkflowExecutionSignaled":
      return { kind: "signal", name: event.signal_name, status: "received" };
    case "MarkerRecorded":
      return { kind: "marker", name: event.marker_name, status: "recorded" };
    default:
      return null;
  }
}

/** What the events of one span have in common: mostly, the id of the first. */
function spanKeyOf(event) {
  if (event.update_id) return `update ${event.update_id}`;
  if (event.type.startsWith("Timer")) return event.started_event_id;
  return event.scheduled_event_id ?? event.initiated_event_id;
}

const isLocalActivity = ({ type, marker_name, details }) =>
  type === "MarkerRecorded" && marker_name === "local_activity" && Boolean(details?.activity_type);

export class History {
  events = [];
  spans = [];
  resetFromRunId = null;
  #spansByKey = new Map();
  #spansByEventId = new Map();
  /** Local activities that will be tried again, after a timer that the worker starts for that. */
  #retrying = new Set();
  #described = [];

  constructor(runId) {
    this.runId = runId;
  }

  add(event) {
    this.events.push(event);
    if (event.cause === "reset") this.resetFromRunId = event.base_run_id;
    if (isLocalActivity(event)) return this.#addLocalAttempt(event);
    if (event.type === "TimerStarted" && this.#takeAsBackoff(event)) return;
    const beginning = beginningOf(event);
    if (beginning) return void this.#begin(spanKeyOf(event) ?? event.event_id, beginning, event);
    const span = this.#spansByKey.get(spanKeyOf(event));
    if (!span) return;
    this.#join(span, event);
    if (event.type === "ActivityTaskStarted") {
      this.#noteAttempt(span, event);
      span.lastFailure = event.last_failure;
    }
    if (span.kind === "child" && event.run_id) span.child = event;
    const status = endingOf(event);
    if (!status || (span.kind === "local" && status === "fired")) return;
    Object.assign(span, { status, end: Date.parse(event.event_time) });
    if (span.kind === "activity") span.lastFailure = event.failure ?? span.lastFailure;
    this.#retrying.delete(span);
  }

  /** The name of the activity, timer, child or message that an event is part of. */
  nameOf(event) {
    return this.#spansByEventId.get(event.event_id)?.name;
  }

  localActivityWaitingOn(timerEventId) {
    const span = this.#spansByEventId.get(timerEventId);
    return span?.kind === "local" ? span : null;
  }

  failingLocalActivity() {
    return [...this.#retrying].find(({ status }) => status === "backing_off");
  }

  /** Retries add no events, so only a description knows of the attempts under way. */
  notePending(activities) {
    for (const span of this.#described) if (!span.end) span.status = null;
    this.#described = [];
    for (const { scheduled_event_id, attempt, state, started_time } of activities) {
      const span = this.#spansByKey.get(scheduled_event_id);
      if (!span || span.end) continue;
      this.#noteAttempt(span, { attempt, started_time: state === "started" ? started_time : null });
      span.status = state === "started" ? "running" : state;
      this.#described.push(span);
    }
  }

  #begin(key, beginning, event) {
    const start = Date.parse(event.event_time);
    const span = { ...beginning, start, end: beginning.status && start, events: [] };
    this.spans.push(span);
    this.#spansByKey.set(key, span);
    return this.#join(span, event);
  }

  #join(span, event) {
    span.events.push(event);
    this.#spansByEventId.set(event.event_id, span);
    return span;
  }

  #addLocalAttempt(event) {
    const { id, activity_type, attempt, failure, last_failure, retry_in_seconds } = event.details;
    const known = this.#spansByKey.get(`local ${id}`);
    const span = known
      ? this.#join(known, event)
      : this.#begin(`local ${id}`, { kind: "local", name: activity_type }, event);
    span.attempt = attempt;
    span.lastFailure = failure ?? last_failure ?? span.lastFailure;
    span.backoffSeconds = retry_in_seconds;
    if (retry_in_seconds) {
      const hasFailed = span.lastFailure || retry_in_seconds > NEXT_TASK_SECONDS;
      span.status = hasFailed ? "backing_off" : "running";
      this.#retrying.add(span);
    } else {
      span.status = failure ? "failed" : "completed";
      span.end = Date.parse(event.event_time);
      this.#retrying.delete(span);
    }
  }

  #takeAsBackoff(timer) {
    const seconds = parseFloat(timer.duration);
    for (const span of this.#retrying) {
      if (!(Math.abs(span.backoffSeconds - seconds) < NEXT_TASK_SECONDS)) continue;
      span.backoffSeconds = undefined;
      this.#spansByKey.set(timer.event_id, span);
      return this.#join(span, timer);
    }
    return null;
  }

  #noteAttempt(span, { attempt, started_time }) {
    Object.assign(span, { attempt, isWaiting: !started_time, workStart: Date.parse(started_time) });
  }
}
