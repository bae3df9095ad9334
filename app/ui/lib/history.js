// A run's events, and the spans of time that they describe.

import { period } from "./format.js";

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
      return { kind: "timer", name: `${period(event.duration)} (${event.timer_id})` };
    case "StartChildWorkflowExecutionInitiated":
      return { kind: "child", name: event.workflow_id };
    case "WorkflowExecutionUpdateRequested":
      return { kind: "update", name: event.update_name };
    case "WorkflowExecutionSignaled":
      return { kind: "signal", name: event.signal_name, status: "received" };
    case "MarkerRecorded":
      return {
        kind: "marker",
        name: event.details?.activity_type ?? event.marker_name,
        status: "recorded",
      };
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

export class History {
  events = [];
  spans = [];
  #spansByKey = new Map();

  constructor(runId) {
    this.runId = runId;
  }

  add(event) {
    this.events.push(event);
    const time = Date.parse(event.event_time);
    const beginning = beginningOf(event);
    if (beginning) {
      const span = { ...beginning, start: time, end: beginning.status && time, events: [event] };
      this.spans.push(span);
      this.#spansByKey.set(spanKeyOf(event) ?? event.event_id, span);
      return;
    }
    const span = this.#spansByKey.get(spanKeyOf(event));
    if (!span) return;
    span.events.push(event);
    if (event.type === "ActivityTaskStarted") this.#noteAttempt(span, event);
    const status = endingOf(event);
    if (status) Object.assign(span, { status, end: time });
  }

  /** Retries add no events, so only a description knows of the attempts under way. */
  notePending(activities) {
    for (const activity of activities) {
      const span = this.#spansByKey.get(activity.scheduled_event_id);
      if (span && !span.end) {
        const { attempt, state, started_time } = activity;
        this.#noteAttempt(span, {
          attempt,
          started_time: state === "started" ? started_time : null,
        });
        span.status = state === "started" ? "running" : state;
      }
    }
  }

  #noteAttempt(span, { attempt, started_time }) {
    Object.assign(span, { attempt, isWaiting: !started_time, workStart: Date.parse(started_time) });
  }
}
