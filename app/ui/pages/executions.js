// The lists of workflows and of standalone activities.

import { path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { between, equals } from "../lib/format.js";
import { badge, empty, link, time } from "../parts/blocks.js";
import { pagedList } from "../parts/paged-list.js";

const PRESETS = {
  Running: "ExecutionStatus = 'Running'",
  Completed: "ExecutionStatus = 'Completed'",
  Failed: "ExecutionStatus IN ('Failed', 'TimedOut')",
};

/** `noun` is Workflow or Activity, as the filter's fields spell it. */
function executionList(page, noun, options) {
  const [id, type] = ["id", "type"].map((name) => `${noun.toLowerCase()}_${name}`);
  const linkTo = (run) => page.link(`${page.path}/${path`${run[id]}`}`, { run_id: run.run_id });
  const sameType = (run) => page.link(page.path, { query: equals(`${noun}Type`, run[type]) });
  return pagedList(page, {
    items: "executions",
    keyOf: (run) => run.run_id,
    filter: {
      presets: PRESETS,
      idField: `${noun}Id`,
      example: `${noun}Type = 'Order' AND StartTime > '2025-01-31'`,
    },
    columns: {
      [`${noun}.main`]: (run) => link(linkTo(run), run[id]),
      Status: (run) => badge(run.status),
      Type: (run) => link(sameType(run), run[type]),
      "Task queue": (run) => link(page.link(path`task-queues/${run.task_queue}`), run.task_queue),
      Started: (run) => time(run.start_time),
      "Duration.right": (run) => between(run.start_time, run.close_time),
    },
    ...options,
  });
}

export function workflowsPage(page) {
  const body = '{"workflow_type": "Demo", "task_queue": "demo", "input": "Hello there, world"}';
  return executionList(page, "Workflow", {
    title: "Workflows",
    countPath: "workflow-count",
    blank: empty(
      "No workflows yet",
      "Start one and it appears here. With --demo, the server has a worker for this one in the default namespace.",
      h("pre", `curl ${page.api.url}/workflows/hello \\\n  -d '${body}'`),
    ),
  });
}

export function activitiesPage(page) {
  const body =
    '{"activity_type": "resize", "task_queue": "images", "start_to_close_timeout": "1m"}';
  return executionList(page, "Activity", {
    title: "Standalone activities",
    blank: empty(
      "No standalone activities yet",
      "These run without a workflow. A workflow's own activities are on its timeline.",
      h("pre", `curl ${page.api.url}/activities/first \\\n  -d '${body}'`),
    ),
  });
}
