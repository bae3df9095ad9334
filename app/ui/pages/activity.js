// One standalone activity.

import { h, render } from "../lib/dom.js";
import { between, period } from "../lib/format.js";
import { actions } from "../parts/actions.js";
import {
  badge,
  callout,
  card,
  facts,
  failure,
  heading,
  listLink,
  payload,
  queueLink,
  time,
} from "../parts/blocks.js";
import { holdUps, missingWorkers } from "../parts/causes.js";
import { ownedStreams } from "../parts/owned-streams.js";
import { attemptNotes } from "../parts/pending.js";

function details(page, activity) {
  return facts({
    Type: activity.activity_type,
    "Task queue": queueLink(page, activity.task_queue),
    Started: time(activity.start_time),
    Closed: time(activity.close_time),
    Duration: between(activity.start_time, activity.close_time),
    Run: activity.run_id,
    Attempt: activity.attempt,
    Worker: activity.identity,
    "Attempt timeout": period(activity.start_to_close_timeout),
    "Total timeout": period(activity.schedule_to_close_timeout),
  });
}

function progress(activity) {
  return card(
    "Progress",
    h("p", badge(activity.state), " ", h("span.quiet", attemptNotes(activity))),
    activity.heartbeat_details !== null && payload(activity.heartbeat_details),
  );
}

export function activityPage(page) {
  const [top, notices, state, side] = [h("div"), h("div.stack"), h("div.stack"), h("aside.stack")];
  const streams = ownedStreams(page);
  page.keepFresh(async () => {
    const activity = await page.api.get(page.path, { run_id: page.query.run_id });
    const { run_id, last_failure, close_time } = activity;
    const outcome = close_time && (await page.api.get(`${page.path}/result`, { run_id }));
    const missing = await missingWorkers(page, outcome ? [] : [activity]);
    await streams.refresh(run_id);
    const trail = [listLink(page, "activities", "Standalone activities")];
    render(
      top,
      heading(trail, activity.activity_id, badge(activity.status), actions(page, activity)),
    );
    render(
      notices,
      last_failure &&
        callout(outcome ? "plain" : "bad", "The last attempt that failed", failure(last_failure)),
      !outcome && holdUps(page, activity, [activity]),
      missing,
    );
    const ended =
      outcome &&
      (outcome.failure
        ? card("Failure", failure(outcome.failure))
        : card("Result", payload(outcome.result)));
    render(state, ended || progress(activity));
    render(
      side,
      card("Details", details(page, activity)),
      card("Input", payload(activity.args ?? activity.input)),
    );
  });
  return [top, notices, h("div.columns", h("div.stack", state, streams.element), side)];
}
