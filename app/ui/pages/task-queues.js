// Task queues: what waits in each, and whether a worker is there to take it.

import { h, render } from "../lib/dom.js";
import { allOf, equals, RUNNING } from "../lib/filters.js";
import { number, period } from "../lib/format.js";
import { buildsOf, isUnserved } from "../lib/health.js";
import {
  badge,
  card,
  empty,
  facts,
  heading,
  link,
  listLink,
  queueLink,
  relativeTime,
  section,
  table,
} from "../parts/blocks.js";
import { noWorkerCallout } from "../parts/causes.js";
import { pagedList } from "../parts/paged-list.js";
import { buildColumns, setBuildsButton } from "./builds.js";

const MAX_CALLOUTS = 3;

const activeWorkers = ({ pollers }) =>
  new Set(pollers.filter((it) => it.active).map((it) => it.identity));
const health = (queue) =>
  badge(isUnserved(queue) ? "no_worker" : activeWorkers(queue).size ? "polling" : "idle");
const waiting = (queue, kind) => number(queue.backlogs.find((it) => it.kind === kind)?.count ?? 0);

export function queueColumns(page) {
  return {
    "Task queue.main": ({ task_queue }) => queueLink(page, task_queue),
    Status: health,
    Workers: (queue) => [...activeWorkers(queue)].map((name) => name ?? "unnamed").join(", "),
    "Workflow tasks.right": (queue) => waiting(queue, "workflow"),
    "Activity tasks.right": (queue) => waiting(queue, "activity"),
    "Longest wait.right": (queue) => period(queue.backlog_age),
  };
}

export function taskQueuesPage(page) {
  return pagedList(page, {
    title: "Task queues",
    items: "task_queues",
    keyOf: (queue) => queue.task_queue,
    above: (queues) =>
      queues
        .filter(isUnserved)
        .slice(0, MAX_CALLOUTS)
        .map((it) => noWorkerCallout(page, it)),
    columns: queueColumns(page),
    blank: empty(
      "No task queue is in use",
      "A queue appears here when a task waits in it or a worker polls it.",
      h("pre", "tailrace worker MODULE --task-queue NAME"),
    ),
  });
}

function pollerTable({ pollers }) {
  if (!pollers.length)
    return empty("No pollers", "No worker has polled this queue in the last five minutes.");
  const sorted = pollers.toSorted((a, b) =>
    `${a.identity} ${a.kind}`.localeCompare(`${b.identity} ${b.kind}`),
  );
  return table(sorted, (it) => `${it.kind} ${it.identity} ${it.build_id}`, {
    "Worker.main": (it) => it.identity ?? "unnamed",
    Status: (it) => badge(it.active ? "polling" : "idle"),
    Build: (it) => it.build_id,
    Takes: (it) => `${it.kind} tasks`,
    "Last seen.right": (it) => relativeTime(it.last_poll_time),
  });
}

export function taskQueuePage(page) {
  const content = h("div.stack");
  page.keepFresh(async () => {
    const queue = await page.api.get(page.path);
    const name = queue.task_queue;
    const [own, waits] = [equals("TaskQueue", name), equals("TailraceWaitingIn", name)];
    const show = (list, filter, text) =>
      link(page.link(list, { query: allOf(RUNNING, filter) }), text);
    const backlog = facts({
      "Workflow tasks": waiting(queue, "workflow"),
      "Activity tasks": waiting(queue, "activity"),
      "Longest wait": period(queue.backlog_age),
      Workflows: [
        show("workflows", `${own} OR ${waits}`, "Show the running ones"),
        show("workflows", waits, "Show those that wait here"),
      ],
      Activities: show("activities", own, "Show the standalone ones"),
    });
    const builds = buildsOf(queue);
    const { "Task queue": _, ...columns } = buildColumns(page);
    const trail = [listLink(page, "task-queues", "Task queues")];
    render(
      content,
      heading(trail, name, health(queue), h("div.buttons", setBuildsButton(page, queue))),
      isUnserved(queue) && noWorkerCallout(page, queue),
      h(
        "div.columns",
        h(
          "div.stack",
          pollerTable(queue),
          builds.length > 0 &&
            section(
              "Builds",
              null,
              table(builds, (it) => it.build_id, columns),
            ),
        ),
        card("Backlog", backlog),
      ),
    );
  });
  return [content];
}
