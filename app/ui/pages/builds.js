// The builds of task queues: which get new runs, and which can be stopped.

import { bodyOf, path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { allOf, equals, RUNNING } from "../lib/filters.js";
import { number, numberFrom } from "../lib/format.js";
import { buildHealth, buildsOf } from "../lib/health.js";
import { badge, empty, link, queueLink } from "../parts/blocks.js";
import { dialogButton } from "../parts/buttons.js";
import { textField } from "../parts/dialog.js";
import { pagedList } from "../parts/paged-list.js";

export function setBuildsButton(page, { task_queue, current, ramp }) {
  return dialogButton(page, "Set builds", { needs: "admin" }, () => ({
    subject: `The task queue ${task_queue}`,
    text: "This decides where new runs go. Runs that have begun stay on their build.",
    content: [
      textField("Current build", "current", { value: current, placeholder: "Any worker" }),
      textField("Build to ramp up (optional)", "ramped", { value: ramp?.build_id }),
      textField("Its percent of new runs", "percent", { value: ramp?.percent }),
    ],
    submit({ current, ramped, percent }) {
      const ramp = ramped
        ? { build_id: ramped, percent: numberFrom(percent.replace(/\s*%$/, ""), "The percent") }
        : null;
      const body = bodyOf({ current: current || null, ramp });
      return page.write("POST", path`task-queues/${task_queue}/builds`, {}, body);
    },
  }));
}

export function buildColumns(page) {
  const runsOf = ({ build_id, queue }) =>
    allOf(RUNNING, equals("TaskQueue", queue.task_queue), equals("TailraceBuildId", build_id));
  return {
    "Build.main": (it) => it.build_id,
    Status: (it) => badge(buildHealth(it)),
    "Task queue": (it) => queueLink(page, it.queue.task_queue),
    "New runs.right": (it) => `${number(it.percent)}%`,
    "Workers.right": (it) => number(it.workers),
    "Open runs.right": (it) =>
      link(page.link("workflows", { query: runsOf(it) }), number(it.open_runs)),
  };
}

export function buildsPage(page) {
  return pagedList(page, {
    title: "Builds",
    source: "task-queues",
    items: "task_queues",
    rowsOf: (queues) => queues.flatMap(buildsOf),
    keyOf: (it) => JSON.stringify([it.queue.task_queue, it.build_id]),
    columns: { ...buildColumns(page), ".right": (it) => setBuildsButton(page, it.queue) },
    blank: empty(
      "No builds on these task queues",
      "Give each version of your workers a build id, and each run stays on the code that it began on.",
      h("pre", "tailrace worker MODULE --build-id v1"),
    ),
  });
}
