// Schedules: when each fires, what it started and skipped, and steering it.

import { bodyOf, newRequestId, orNull, path } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { equals } from "../lib/filters.js";
import { counted, number, period, words } from "../lib/format.js";
import { lastFailedRun, newestFirst, scheduleHealth } from "../lib/health.js";
import {
  badge,
  callout,
  card,
  empty,
  facts,
  failure,
  heading,
  link,
  listLink,
  payload,
  queueLink,
  relativeTime,
  runLink,
  section,
  table,
  time,
} from "../parts/blocks.js";
import { dialogButton, menu } from "../parts/buttons.js";
import { notice, textField } from "../parts/dialog.js";
import { pagedList } from "../parts/paged-list.js";

const TRIGGERED = {
  started: "A run has started.",
  waiting: "It waits for the run that is still open.",
  skipped: "It was skipped, because a run is still open.",
};

function when({ cron, every, offset }) {
  const interval = every && `every ${period(every)}`;
  const shift = parseFloat(offset) > 0 ? `, offset by ${period(offset)}` : "";
  return [...(cron ?? []), interval && interval + shift].filter(Boolean).join("; ") || "by hand";
}

const startedRun = (page, run, text) => runLink(page, { ...run, run_id: run.first_run_id }, text);

export function scheduleColumns(page) {
  return {
    "Schedule.main": ({ schedule_id }) =>
      link(page.link(path`schedules/${schedule_id}`), schedule_id),
    Status: (it) => badge(scheduleHealth(it)),
    When: ({ spec }) => [h("code", when(spec)), " ", spec.time_zone],
    Starts: (it) => it.workflow_type,
    "Last run": ({ recent_runs }) => {
      const [run] = newestFirst(recent_runs);
      return run && [badge(run.status), " ", relativeTime(run.start_time)];
    },
    "Next.right": (it) => !it.paused && relativeTime(it.next_times[0]),
  };
}

export function schedulesPage(page) {
  return pagedList(page, {
    title: "Schedules",
    items: "schedules",
    keyOf: ({ schedule_id }) => schedule_id,
    columns: scheduleColumns(page),
    blank: empty(
      "No schedules yet",
      "A schedule starts a workflow at set times.",
      h("pre", "tailrace schedule create nightly Report --cron '30 2 * * *'"),
    ),
  });
}

function buttons(page, schedule) {
  const post = (below, fields) => page.write("POST", `${page.path}/${below}`, {}, bodyOf(fields));
  const button = (label, dialog, options = {}) =>
    dialogButton(page, label, options, () => ({
      subject: `The schedule ${schedule.schedule_id}`,
      ...dialog(newRequestId()),
    }));
  const toggle = (verb, text) => () => ({
    text,
    content: textField("Note (optional)", "note"),
    submit: ({ note }) => post(verb, { note: note || null }),
  });
  const ending = { terminate_other: "terminated", cancel_other: "cancelled" }[schedule.overlap];
  const trigger = (request_id) => ({
    text: `It fires now, even while paused.${ending ? ` A run that is still open is ${ending}.` : ""}`,
    submit: async () => notice("plain", TRIGGERED[(await post("trigger", { request_id })).outcome]),
  });
  const example = { required: true, placeholder: "2025-01-31, or 2025-01-31 14:00" };
  const backfill = (request_id) => ({
    text: `Each time in this span that has not fired starts a run. Times are in ${schedule.spec.time_zone ?? "UTC"}.`,
    content: [textField("From", "start_time", example), textField("To", "end_time", example)],
    async submit(span) {
      const { count } = await post("backfill", { request_id, ...span });
      notice("plain", `The backfill covers ${counted(count, "time")}.`);
    },
  });
  const stopBackfills = () => ({ submit: () => page.write("DELETE", `${page.path}/backfill`) });
  const remove = () => ({
    text: "Its runs go on. It forgets which times have fired.",
    isDangerous: true,
    async submit() {
      await page.write("DELETE", page.path);
      page.goTo(page.link("schedules"));
    },
  });
  return h(
    "div.buttons",
    schedule.paused
      ? button("Resume", toggle("resume", "It fires again from its next time."))
      : button("Pause", toggle("pause", "Times that pass during the pause are skipped.")),
    button("Trigger", trigger),
    button("Backfill", backfill),
    menu(
      "More",
      button("Stop backfills", stopBackfills, { isPossible: schedule.backfills.length > 0 }),
      button("Delete", remove, { needs: "admin" }),
    ),
  );
}

function runSections(page, { schedule_id, recent_runs, run_count, skipped, skipped_count }) {
  const all = page.link("workflows", { query: equals("TailraceScheduleId", schedule_id) });
  const runs = table(newestFirst(recent_runs), (it) => it.first_run_id, {
    "Workflow.main": (it) => startedRun(page, it),
    Status: (it) => badge(it.status),
    "Fired by": (it) => (it.cause === "spec" ? "the clock" : `a ${it.cause}`),
    "Started.right": (it) => time(it.start_time),
  });
  const skips = table(skipped.toReversed(), () => null, {
    "Reason.main": (it) => words(it.reason),
    From: (it) => time(it.first_time),
    To: (it) => time(it.last_time),
    "Times.right": (it) => it.count !== null && number(it.count),
    "Message.wrap": (it) => it.message,
  });
  return [
    section(
      "Recent runs",
      [h("span.quiet", `${number(run_count)} in all`), link(all, "See all")],
      recent_runs.length ? runs : h("p.blank", "None so far."),
    ),
    skipped.length > 0 && section("Skipped", h("span.quiet", number(skipped_count)), skips),
  ];
}

function sideCards(page, schedule) {
  const { spec, action, next_times, backfills } = schedule;
  const next = next_times.map((it) => h("li", time(it), " ", h("span.quiet", relativeTime(it))));
  const details = facts({
    When: h("code", when(spec)),
    "Time zone": spec.time_zone,
    Jitter: period(spec.jitter),
    From: time(spec.start_time),
    Until: time(spec.end_time),
    Starts: schedule.workflow_type,
    "Task queue": queueLink(page, schedule.task_queue),
    Overlap: words(schedule.overlap),
    "On failure": schedule.pause_on_failure && "pause",
    "Runs left": schedule.remaining_actions,
    Waiting: schedule.waiting_count > 0 && counted(schedule.waiting_count, "time"),
    Backfills: backfills.length > 0 && `${backfills.length} under way`,
    Note: schedule.note,
  });
  return [
    card("Details", details),
    !schedule.paused &&
      next.length > 0 &&
      card("Next times, in your time zone", h("ul.pending", next)),
    card("Input", payload(action.args ?? action.input)),
  ];
}

export function schedulePage(page) {
  const content = h("div.stack");
  page.keepFresh(async () => {
    const schedule = await page.api.get(page.path);
    const { schedule_id, paused, note } = schedule;
    const failed = lastFailedRun(schedule);
    const outcome =
      failed &&
      (await orNull(
        page.api.get(path`workflows/${failed.workflow_id}/result`, { run_id: failed.first_run_id }),
      ));
    const trail = [listLink(page, "schedules", "Schedules")];
    render(
      content,
      heading(trail, schedule_id, badge(scheduleHealth(schedule)), buttons(page, schedule)),
      failed &&
        callout(
          "bad",
          `Its last run ${words(failed.status)}`,
          outcome?.failure && failure(outcome.failure),
          startedRun(page, failed),
        ),
      paused && callout("warn", "It is paused", note && h("p", note)),
      h(
        "div.columns",
        h("div.stack", runSections(page, schedule)),
        h("aside.stack", sideCards(page, schedule)),
      ),
    );
  });
  return [content];
}
