// What counts as wrong, for each kind of thing. The front page and each thing's own page share it.

/** The kinds of task that wait in a queue with nobody polling for them. */
export function unservedKinds({ backlogs, pollers }) {
  const isServed = (kind) => pollers.some((poller) => poller.kind === kind && poller.active);
  return backlogs.map(({ kind }) => kind).filter((kind) => !isServed(kind));
}

export const isUnserved = (queue) => unservedKinds(queue).length > 0;

/** A queue's builds, each with its queue and its `percent` of new runs. */
export function buildsOf(queue) {
  const { current, ramp } = queue;
  const ramped = ramp?.percent ?? 0;
  const percentOf = (id) =>
    (id === ramp?.build_id ? ramped : 0) + (id === current ? 100 - ramped : 0);
  return queue.builds.map((build) => ({ ...build, queue, percent: percentOf(build.build_id) }));
}

export function buildHealth({ workers, open_runs, percent, drained }) {
  if (!workers && (open_runs || percent)) return "no_worker";
  return percent ? "live" : drained ? "drained" : open_runs ? "draining" : "idle";
}

export function limitHealth({ paused_until, full, waiting }) {
  if (paused_until) return "paused";
  return full ? (waiting ? "blocking" : "full") : "open";
}

export function listenerHealth({ kind, last_error, in_flight_counter }) {
  if (kind === "workflow") return "subscribed";
  if (last_error !== null) return in_flight_counter ? "failing" : "gave_up";
  return in_flight_counter ? "delivering" : "healthy";
}

export const newestFirst = (runs) =>
  runs.toSorted((a, b) => Date.parse(b.start_time) - Date.parse(a.start_time));

/** The schedule's latest run that has ended, if it ended badly. */
export function lastFailedRun({ recent_runs }) {
  const last = newestFirst(recent_runs).find(({ status }) => status !== "running");
  return ["failed", "timed_out"].includes(last?.status) ? last : null;
}

export function scheduleHealth(schedule) {
  if (schedule.paused) return "paused";
  return lastFailedRun(schedule) ? "failing" : schedule.next_times.length ? "live" : "idle";
}
