// The lists of workflows and of standalone activities.

import { h } from "../lib/dom.js";
import { allOf, equals, FAILED, HAS_PROBLEM, PAUSED, RUNNING } from "../lib/filters.js";
import { between } from "../lib/format.js";
import { startButton } from "../parts/actions.js";
import { badge, empty, link, queueLink, runLink, time } from "../parts/blocks.js";
import { bulkActions } from "../parts/bulk-actions.js";
import { pagedList } from "../parts/paged-list.js";

const PRESETS = {
  Running: RUNNING,
  Failing: allOf(HAS_PROBLEM, RUNNING),
  Paused: allOf(PAUSED, RUNNING),
  Completed: "ExecutionStatus = 'Completed'",
  Failed: FAILED,
};

function statuses({ status, problem, paused }) {
  const more = status === "running" ? [problem, paused && "paused"] : [];
  return [status, ...more].filter(Boolean).map(badge);
}

/** `noun` is Workflow or Activity, as the filter's fields spell it. */
function executionList(page, noun, options) {
  const kind = noun.toLowerCase();
  const type = `${kind}_type`;
  const sameType = (run) => {
    const [filter, test] = [page.query.query, equals(`${noun}Type`, run[type])];
    return page.link(page.path, { query: filter?.endsWith(test) ? filter : allOf(filter, test) });
  };
  return pagedList(page, {
    items: "executions",
    keyOf: (run) => run.run_id,
    filter: {
      presets: PRESETS,
      hasRuns: true,
      idField: `${noun}Id`,
      example: `${noun}Type = 'Order' AND StartTime > '2025-01-31'`,
    },
    columns: {
      [`${noun}.main`]: (run) => runLink(page, run),
      Status: statuses,
      Type: (run) => link(sameType(run), run[type]),
      "Task queue": (run) => queueLink(page, run.task_queue),
      Started: (run) => time(run.start_time),
      "Duration.right": (run) => between(run.start_time, run.close_time),
    },
    buttons: (rows) => [
      kind === "workflow" && startButton(page),
      rows.length > 0 && bulkActions(page, kind),
    ],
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
