// Task queues: what waits in each, and whether a worker is there to take it.

import { path } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { equals, number, period } from "../lib/format.js";
import { badge, card, empty, facts, heading, link, relativeTime, table } from "../parts/blocks.js";
import { pagedList } from "../parts/paged-list.js";
import { noWorkerCallout, unservedKinds } from "../parts/pending.js";

const MAX_CALLOUTS = 3;

const isUnserved = (queue) => unservedKinds(queue).length > 0;
const activeWorkers = ({ pollers }) =>
  new Set(pollers.filter((it) => it.active).map((it) => it.identity));
const health = (queue) =>
  badge(isUnserved(queue) ? "no_worker" : activeWorkers(queue).size ? "polling" : "idle");
const waiting = (queue, kind) => number(queue.backlogs.find((it) => it.kind === kind)?.count ?? 0);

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
    columns: {
      "Task queue.main": ({ task_queue }) =>
        link(page.link(path`task-queues/${task_queue}`), task_queue),
      Status: health,
      Workers: (queue) => [...activeWorkers(queue)].map((name) => name ?? "unnamed").join(", "),
      "Workflow tasks.right": (queue) => waiting(queue, "workflow"),
      "Activity tasks.right": (queue) => waiting(queue, "activity"),
      "Longest wait.right": (queue) => period(queue.backlog_age),
    },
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
  return table(sorted, (it) => `${it.kind} ${it.identity}`, {
    "Worker.main": (it) => it.identity ?? "unnamed",
    Status: (it) => badge(it.active ? "polling" : "idle"),
    Takes: (it) => `${it.kind} tasks`,
    "Last seen.right": (it) => relativeTime(it.last_poll_time),
  });
}

export function taskQueuePage(page) {
  const content = h("div.stack");
  page.keepFresh(async () => {
    const queue = await page.api.get(page.path);
    const query = `${equals("TaskQueue", queue.task_queue)} AND ExecutionStatus = 'Running'`;
    const backlog = facts({
      "Workflow tasks": waiting(queue, "workflow"),
      "Activity tasks": waiting(queue, "activity"),
      "Longest wait": period(queue.backlog_age),
      Workflows: link(page.link("workflows", { query }), "Show the running ones"),
    });
    render(
      content,
      heading([link(page.link("task-queues"), "Task queues")], queue.task_queue, health(queue)),
      isUnserved(queue) && noWorkerCallout(page, queue),
      h("div.columns", pollerTable(queue), card("Backlog", backlog)),
    );
  });
  return [content];
}
