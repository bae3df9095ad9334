// The front page: what is wrong now, why, and where to mend it.

import { orNull, path } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { allOf, FAILED, HAS_PROBLEM, PAUSED, quoted, RUNNING } from "../lib/filters.js";
import { failureText, number, preview } from "../lib/format.js";
import { buildHealth, buildsOf, isUnserved, lastFailedRun, limitHealth } from "../lib/health.js";
import {
  badge,
  callout,
  channelLink,
  heading,
  link,
  relativeTime,
  runLink,
  section,
  table,
} from "../parts/blocks.js";
import { buildColumns } from "./builds.js";
import { listenerColumns } from "./channels.js";
import { limitColumns } from "./limits.js";
import { scheduleColumns } from "./schedules.js";
import { queueColumns } from "./task-queues.js";

const REFRESH_MS = 5000;
const MAX_ROWS = 8;
const MAX_PAGES = 10;
const DAY_MS = 86_400_000;

/** The items of a list that are wrong. Of a very long list, only the first pages are looked at. */
async function wrongIn(page, list, name, pick) {
  let [items, token] = [[], null];
  for (let count = 0; count === 0 || (token && count < MAX_PAGES); count++) {
    const answer = await page.api.get(list, { page_size: 1000, next_page_token: token });
    [items, token] = [items.concat(answer[name]), answer.next_page_token];
  }
  const rows = pick(items);
  return { rows, count: rows.length, checkedOnly: token && items.length };
}

async function causeOf(page, list, { workflow_id, activity_id, run_id, status }) {
  const below = `${list}/${path`${workflow_id ?? activity_id}`}`;
  if (status !== "running") {
    // A result follows retries, so it may be that of a later run.
    const result = await orNull(page.api.get(`${below}/result`, { run_id }));
    if (result && result.run_id !== run_id) return "A later run took over.";
    return result?.failure && failureText(result.failure);
  }
  const run = await orNull(page.api.get(below, { run_id, max_pending: workflow_id && 1 }));
  const tasks = workflow_id ? [run?.pending_workflow_task, run?.pending_activities[0]] : [run];
  const task = tasks.find((it) => it?.last_failure);
  const name = task?.activity_type ?? "Workflow task";
  const times = task?.attempt > 2 ? `${number(task.attempt - 1)} times` : "once";
  return task && `${name} failed ${times}: ${failureText(task.last_failure)}`;
}

function runCheck(page, title, list, query, { hasCause = true } = {}) {
  return {
    title,
    href: page.link(list, { query }),
    keyOf: (run) => run.run_id,
    columns: {
      "Run.main": (run) => runLink(page, run),
      Status: (run) => badge(run.close_time ? run.status : (run.problem ?? "paused")),
      Type: (run) => run.workflow_type ?? run.activity_type,
      ...(hasCause && { "Cause.wrap": (run) => preview(run.cause) }),
      "Started.right": (run) => relativeTime(run.start_time),
    },
    async find() {
      const answer = await page.api.get(list, { query, page_size: MAX_ROWS });
      const { executions: rows, next_page_token: hasMore } = answer;
      if (hasCause) for (const run of rows) run.cause = await causeOf(page, list, run);
      if (!hasMore || list !== "workflows") return { rows, count: rows.length, hasMore };
      return { rows, ...(await page.api.get("workflow-count", { query })) };
    },
  };
}

function checksOf(page) {
  const failing = allOf(HAS_PROBLEM, RUNNING);
  const dayAgo = quoted(`${new Date(Date.now() - DAY_MS).toISOString().slice(0, 16)}:00Z`);
  let queues;
  const inQueues = async (pick) => {
    queues ??= wrongIn(page, "task-queues", "task_queues", (all) => all);
    const rows = pick((await queues).rows);
    return { ...(await queues), rows, count: rows.length };
  };
  return [
    runCheck(page, "Failing workflows", "workflows", failing),
    runCheck(page, "Failing standalone activities", "activities", failing),
    {
      title: "Queues with no worker",
      href: page.link("task-queues"),
      keyOf: (it) => it.task_queue,
      columns: queueColumns(page),
      find: () => inQueues((all) => all.filter(isUnserved)),
    },
    {
      title: "Builds with no worker",
      href: page.link("builds"),
      keyOf: (it) => JSON.stringify([it.queue.task_queue, it.build_id]),
      columns: buildColumns(page),
      find: () =>
        inQueues((all) => all.flatMap(buildsOf).filter((it) => buildHealth(it) === "no_worker")),
    },
    {
      title: "Blocked limits",
      href: page.link("limits"),
      keyOf: (it) => it.key,
      columns: limitColumns(page),
      find: () =>
        wrongIn(page, "limits", "limits", (all) =>
          all.filter((it) => ["blocking", "paused"].includes(limitHealth(it))),
        ),
    },
    {
      title: "Failing webhooks",
      href: page.link("webhooks"),
      keyOf: (it) => JSON.stringify([it.linked_to, it.channel, it.listener_id]),
      columns: { "Channel.main": (it) => channelLink(page, it), ...listenerColumns(page) },
      find: () => wrongIn(page, "failing-callbacks", "callbacks", (all) => all),
    },
    {
      title: "Failing schedules",
      href: page.link("schedules"),
      keyOf: (it) => it.schedule_id,
      columns: scheduleColumns(page),
      find: () => wrongIn(page, "schedules", "schedules", (all) => all.filter(lastFailedRun)),
    },
    runCheck(page, "Paused workflows", "workflows", allOf(PAUSED, RUNNING), { hasCause: false }),
    runCheck(page, "Failed in the last day", "workflows", allOf(FAILED, `CloseTime > ${dayAgo}`)),
  ];
}

const isClear = ({ error, count, checkedOnly }) => !error && !count && !checkedOnly;
const countText = ({ count, hasMore }) => `${number(count)}${hasMore ? "+" : ""}`;

function tile(check) {
  const tone = isClear(check) ? "good" : check.count ? "bad" : "warn";
  const count = check.count || isClear(check) ? countText(check) : "?";
  return h(`a.tile.${tone}`, { href: check.href }, h("strong", count), check.title);
}

function findings(check) {
  const { title, error, rows, keyOf, columns, href, checkedOnly } = check;
  if (error) return callout("warn", `${title}: could not be checked`, h("p", error.message));
  return section(
    title,
    [h("span.quiet", countText(check)), link(href, "See all")],
    rows.length > 0 && table(rows.slice(0, MAX_ROWS), keyOf, columns),
    checkedOnly && h("p.blank", `Only the first ${number(checkedOnly)} were checked.`),
  );
}

export function overviewPage(page) {
  const content = h("div.stack.overview");
  page.keepFresh(async () => {
    const checks = await Promise.all(
      checksOf(page).map(async (it) => ({
        ...it,
        ...(await it.find().catch((error) => ({ error }))),
      })),
    );
    if (checks.every(({ error }) => error)) throw checks[0].error;
    const wrong = checks.filter((it) => !isClear(it));
    render(
      content,
      heading([], "Overview"),
      h("div.tiles", checks.map(tile)),
      wrong.map(findings),
      !wrong.length &&
        callout(
          "good",
          "None of these checks finds anything wrong",
          link(page.link("workflows"), "See the workflows"),
        ),
    );
    return REFRESH_MS;
  });
  return [content];
}
