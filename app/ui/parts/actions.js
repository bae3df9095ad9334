// Signal, cancel, terminate and reset. Each acts on the run that was shown when it was opened.

import { path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clock } from "../lib/format.js";
import { field, openDialog } from "./dialog.js";

const MAX_RESET_POINTS = 500;
const TASK_END = /^WorkflowTask(Completed|Failed|TimedOut)$/;

const reasonField = () => field("Reason (optional)", h("input", { name: "reason" }));

/** Gives a function that posts. Its request id makes sending again after a lost answer safe. */
function sender(page, run) {
  const requestId = crypto.getRandomValues(new Uint32Array(4)).join("-");
  return async (below, fields, inputJson) => {
    const json = JSON.stringify({ request_id: requestId, ...fields });
    // The input goes as it was typed, so that large integers keep their digits.
    const body = inputJson ? `${json.slice(0, -1)},"input":${inputJson}}` : json;
    const answer = await page.api.post(`${page.path}/${below}`, { run_id: run.run_id }, body);
    page.refreshNow();
    return answer;
  };
}

function checkJson(text) {
  try {
    JSON.parse(text);
  } catch (error) {
    throw new Error(`The input must be JSON, with text in double quotes. ${error.message}`);
  }
}

function signal(send) {
  openDialog({
    title: "Send a signal",
    content: [
      field("Name", h("input", { name: "name", required: true })),
      field(
        "Input, as JSON (optional)",
        h("textarea", { name: "input", rows: 5, spellcheck: "false" }),
      ),
    ],
    action: "Send",
    submit({ name, input }) {
      if (input.trim()) checkJson(input);
      return send(path`signal/${name}`, {}, input.trim());
    },
  });
}

function cancel(send) {
  openDialog({
    title: "Request cancellation",
    text: "Its code is told, and decides how and whether to stop.",
    content: reasonField(),
    action: "Request cancellation",
    submit: ({ reason }) => send("cancel", { reason: reason || null }),
  });
}

function terminate(send) {
  openDialog({
    title: "Terminate",
    text: "It ends at once, and none of its code runs to clean up.",
    content: reasonField(),
    action: "Terminate",
    isDangerous: true,
    submit: ({ reason }) => send("terminate", { reason: reason || null }),
  });
}

function reset(send, page, events) {
  const ends = events.filter(({ type }) => TASK_END.test(type));
  const options = [...new Set([ends[0], ...ends.slice(-MAX_RESET_POINTS)])].map((event) =>
    h(
      "option",
      { value: event.event_id },
      `${event.event_id} · ${event.type} · ${clock(event.event_time)}`,
    ),
  );
  openDialog({
    title: "Reset",
    text: "A new run goes on from this workflow task. Later signals are applied again, and later output is withdrawn.",
    content: [field("Workflow task", h("select", { name: "eventId" }, options)), reasonField()],
    action: "Reset",
    isDangerous: true,
    async submit({ eventId, reason }) {
      await send("reset", {
        workflow_task_finish_event_id: Number(eventId),
        reason: reason || null,
      });
      location.assign(page.link(page.path));
    },
  });
}

/** A standalone activity has no `events`, and takes no signal or reset. */
export function actions(page, run, events) {
  const button = (label, open, isPossible) =>
    h(
      "button",
      { disabled: !isPossible, onclick: () => open(sender(page, run), page, events) },
      label,
    );
  const isOpen = run.status === "running";
  return h(
    "div.buttons",
    events && button("Signal", signal, isOpen),
    button("Cancel", cancel, isOpen && !run.cancel_requested),
    button("Terminate", terminate, isOpen),
    events &&
      button(
        "Reset",
        reset,
        events.some(({ type }) => TASK_END.test(type)),
      ),
  );
}
