// One action on all of a filter's matches, as a batch. Their count is shown first.

import { bodyOf, newRequestId, path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { allOf, quoted } from "../lib/filters.js";
import { counted, number } from "../lib/format.js";
import { buildField, EFFECTS, reasonField } from "./actions.js";
import { dialogButton, menu } from "./buttons.js";
import { jsonField, selectField, textField } from "./dialog.js";

const RESET_POINTS = [
  ["last_workflow_task", "The last workflow task that completed"],
  ["first_workflow_task", "The first workflow task"],
];
// A count is the same whatever the fields hold, but needs those that `countWith` gives.
const ACTIONS = {
  retry_now: { label: "Retry now" },
  pause: { label: "Pause" },
  resume: { label: "Resume" },
  signal: {
    label: "Signal",
    isForWorkflows: true,
    countWith: { signal_name: "any" },
    fields: () => [textField("Name", "signal_name", { required: true }), jsonField()],
  },
  move_build: { label: "Move build", verb: "Move", isForWorkflows: true, fields: buildField },
  cancel: { label: "Cancel", isDangerous: true },
  terminate: { label: "Terminate", isDangerous: true },
  reset: {
    label: "Reset",
    isDangerous: true,
    isForWorkflows: true,
    takesClosedRuns: true,
    countWith: { reset_to: "first_workflow_task" },
    fields: () => selectField("Go on from", "reset_to", RESET_POINTS),
  },
  delete: { label: "Delete", isDangerous: true, takesClosedRuns: true, needs: "admin" },
};

async function dialogFor(page, kind, action) {
  const { label, verb = label, countWith, fields, isDangerous, takesClosedRuns } = ACTIONS[action];
  const filter = page.query.query;
  const { executions } = await page.api.get(page.path, { query: filter, page_size: 1 });
  // Runs that start while the dialog is open were not counted, and are left alone.
  const query = allOf(filter, `StartTime <= ${quoted(executions[0]?.start_time ?? "1970-01-01")}`);
  const request_id = newRequestId();
  const batch = path`batches/${`${action}-${request_id}`}`;
  const post = (more, input) =>
    page.api.send("POST", batch, {}, bodyOf({ action, kind, query, ...more }, input));
  const countNow = async () => (await post({ ...countWith, dry_run: true })).count;
  const count = await countNow();
  const runs = counted(count, takesClosedRuns ? "run" : "open run");
  const subject = filter || "No filter: every run in the namespace";
  if (!count) return { subject, text: `The filter matches ${runs}.` };
  return {
    title: `${verb} ${runs}`,
    subject,
    text: EFFECTS[action] && `For each: ${EFFECTS[action]}`,
    content: [
      action === "reset" && h("p", "A run whose id has a newer run is left alone."),
      fields?.(),
      reasonField(),
    ],
    action: `${verb} ${runs}`,
    isDangerous,
    async submit({ input, build, reason, ...more }) {
      const now = await countNow();
      if (now > count)
        throw new Error(`${number(now)} runs match by now. Close this, and look at them again.`);
      await post({ ...more, request_id, build_id: build || null, reason: reason || null }, input);
      page.goTo(page.link(batch));
    },
  };
}

/** `kind` is workflow or activity. */
export function bulkActions(page, kind) {
  const buttons = Object.entries(ACTIONS)
    .filter(([, { isForWorkflows }]) => kind === "workflow" || !isForWorkflows)
    .map(([action, { label, needs }]) =>
      dialogButton(page, label, { needs }, () => dialogFor(page, kind, action)),
    );
  return menu("Act on all matches", ...buttons);
}
