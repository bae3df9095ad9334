// What can be done to one run. Each action touches only the run that its dialog names.

import { bodyOf, newRequestId, orNull, path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { clock, counted } from "../lib/format.js";
import { lastList } from "../lib/place.js";
import { callout, failure, payload, runAddress, runLink } from "./blocks.js";
import { actionButton, dialogButton, menu } from "./buttons.js";
import { jsonField, notice, selectField, textField } from "./dialog.js";

const MAX_RESET_POINTS = 500;
const TASK_END = /^WorkflowTask(Completed|Failed|TimedOut)$/;
const ANSWER_WAIT = "15s";

export const EFFECTS = {
  cancel: "Its code is told, and decides how and whether to stop.",
  terminate: "It ends at once, and none of its code runs to clean up.",
  pause: "Its tasks are held back. One that has started goes on, and timeouts still apply.",
  resume: "Its tasks go to workers again.",
  retry_now: "What has failed is tried again now, without waiting out its backoff.",
  move_build: "The build's code must be able to replay its history.",
  reset:
    "A new run goes on from the chosen workflow task. Later signals are applied again, and later output is withdrawn.",
  delete: "Its history is deleted for good. If it is running, it is terminated first.",
};

export const reasonField = () => textField("Reason (optional)", "reason");
export const buildField = () =>
  textField("Build", "build", { placeholder: "The build that new runs go to" });
const messageFields = () => [textField("Name", "name", { required: true }), jsonField()];
const answerOf = (it) => (it.failure ? failure(it.failure) : payload(it.result));

// Each of these gives a dialog's settings. Its request id makes sending again safe.

const signal = ({ send, request_id }) => ({
  title: "Send a signal",
  content: messageFields(),
  action: "Send",
  submit: ({ name, input }) => send(path`signal/${name}`, { request_id }, input),
});

const query = ({ send }) => ({
  text: "A worker answers it from the run's state, and changes nothing.",
  content: messageFields(),
  action: "Ask",
  submit: async ({ name, input }) =>
    answerOf(await send(path`query/${name}`, { wait: ANSWER_WAIT }, input)),
});

function update({ send }) {
  let [update_id, unanswered] = [null, null];
  return {
    title: "Send an update",
    content: messageFields(),
    action: "Send",
    async submit({ name, input }) {
      const message = JSON.stringify([name, input]);
      if (message !== unanswered) [update_id, unanswered] = [newRequestId(), message];
      const answer = await send(path`update/${name}`, { update_id, wait: ANSWER_WAIT }, input);
      if (answer.stage === "requested")
        return h("p", "The update is recorded, but has no answer yet. Send again to wait longer.");
      unanswered = null;
      return answerOf(answer);
    },
  };
}

const cancel = ({ send, request_id }) => ({
  title: "Request cancellation",
  text: EFFECTS.cancel,
  content: reasonField(),
  action: "Request cancellation",
  submit: ({ reason }) => send("cancel", { request_id, reason: reason || null }),
});

const terminate = ({ send, request_id, run }) => ({
  text: EFFECTS.terminate,
  content: [
    run.pending_counts?.children > 0 &&
      h("p", "Its open children are ended too, unless their parent close policy is abandon."),
    reasonField(),
  ],
  isDangerous: true,
  submit: ({ reason }) => send("terminate", { request_id, reason: reason || null }),
});

const pause = ({ send }) => ({ text: EFFECTS.pause, submit: () => send("pause") });

const resume = ({ send }) => ({ text: EFFECTS.resume, submit: () => send("resume") });

const retryNow = ({ send }) => ({
  text: EFFECTS.retry_now,
  async submit() {
    const { retried } = await send("retry-now");
    notice("plain", retried ? `Retrying ${counted(retried, "task")}.` : "Nothing was backing off.");
  },
});

const moveBuild = ({ send }) => ({
  title: "Move to a build",
  text: EFFECTS.move_build,
  content: buildField(),
  action: "Move",
  submit: ({ build }) => send("move-build", { build_id: build || null }),
});

const remove = ({ page, run }) => ({
  text: EFFECTS.delete,
  isDangerous: true,
  async submit() {
    await page.write("DELETE", page.path, { run_id: run.run_id });
    page.goTo(lastList(page, page.segments[0]));
  },
});

function otherRunWarning(page, run, current) {
  if (current?.status !== "running" || current.run_id === run.run_id) return null;
  const which = current.first_run_id === run.first_run_id ? "A later run" : "An unrelated run";
  const consent = h("input", { type: "checkbox", name: "consent", required: true });
  return callout(
    "bad",
    `${which} of this id is running, and will be terminated`,
    h("p", current.workflow_type, ", run ", runLink(page, current, current.run_id)),
    h("label", consent, " Terminate that run"),
  );
}

async function reset({ send, request_id, page, run, events }) {
  const current = await orNull(page.api.get(page.path, { max_pending: 1 }));
  const ends = events.filter(({ type }) => TASK_END.test(type));
  const points = [...new Set([ends[0], ...ends.slice(-MAX_RESET_POINTS)])].map((event) => [
    event.event_id,
    `${event.event_id} · ${event.type} · ${clock(event.event_time)}`,
  ]);
  return {
    text: `${run.close_time ? "" : "This run is terminated. "}${EFFECTS.reset}`,
    content: [
      otherRunWarning(page, run, current),
      selectField("Workflow task", "eventId", points),
      reasonField(),
    ],
    isDangerous: true,
    async submit({ eventId, reason }) {
      const { run_id } = await send("reset", {
        request_id,
        workflow_task_finish_event_id: Number(eventId),
        expected_current_run_id: current?.run_id,
        reason: reason || null,
      });
      page.goTo(runAddress(page, { ...run, run_id }));
    },
  };
}

function download(run, events) {
  const file = new Blob([JSON.stringify({ run_id: run.run_id, events }, null, 2)]);
  const href = URL.createObjectURL(file);
  h("a", { href, download: `${run.run_id}.json` }).click();
  URL.revokeObjectURL(href);
}

/** A standalone activity has no `events`, and takes fewer actions. */
export function actions(page, run, events) {
  const subject = `${run.workflow_id ?? run.activity_id}, run ${run.run_id}`;
  const send = (below, fields, input) =>
    page.write("POST", `${page.path}/${below}`, { run_id: run.run_id }, bodyOf(fields, input));
  const button = (label, dialog, isPossible, needs) =>
    dialogButton(page, label, { isPossible, needs }, async () => ({
      subject,
      ...(await dialog({ page, run, events, send, request_id: newRequestId() })),
    }));
  const isOpen = run.status === "running";
  const hasTaskEnded = events?.some(({ type }) => TASK_END.test(type));
  const whenWhole = { needs: "read", isPossible: events?.length >= run.history_length };
  return h(
    "div.buttons",
    isOpen && run.problem && button("Retry now", retryNow, true),
    isOpen && run.paused ? button("Resume", resume, true) : button("Pause", pause, isOpen),
    events && button("Signal", signal, isOpen),
    button("Cancel", cancel, isOpen && !run.cancel_requested),
    button("Terminate", terminate, isOpen),
    events && button("Reset", reset, hasTaskEnded),
    menu(
      "More",
      events && button("Query", query, true, "read"),
      events && button("Update", update, isOpen),
      events && button("Move build", moveBuild, isOpen),
      events && actionButton(page, "Download events", () => download(run, events), whenWhole),
      button("Delete", remove, true, "admin"),
    ),
  );
}

export function startButton(page) {
  return dialogButton(page, "Start a workflow", {}, () => {
    const request_id = newRequestId();
    return {
      content: [
        textField("Workflow id", "id", { required: true }),
        textField("Type", "workflow_type", { required: true }),
        textField("Task queue", "task_queue", { required: true, value: "default" }),
        jsonField(),
      ],
      action: "Start",
      async submit({ id, input, ...fields }) {
        const body = bodyOf({ request_id, ...fields }, input);
        await page.write("POST", path`workflows/${id}`, {}, body);
        page.goTo(page.link(path`workflows/${id}`));
      },
    };
  });
}
