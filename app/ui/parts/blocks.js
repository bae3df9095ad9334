// The small pieces that every page is made of.

import { path } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { dateTime, fromNow, number, shortened, words } from "../lib/format.js";
import { lastList } from "../lib/place.js";

const MAX_SHOWN_CHARACTERS = 100_000;
const TONES = {
  active: ["running", "started", "open", "live", "delivering", "reading"],
  good: ["completed", "fired", "healthy", "polling"],
  bad: [
    "failed",
    "timed_out",
    "terminated",
    "rejected",
    "no_worker",
    "failing",
    "gave_up",
    "blocking",
    "had_failures",
    "activity_failing",
    "workflow_task_failing",
  ],
  warn: [
    "backing_off",
    "retrying",
    "reconnecting",
    "canceled",
    "paused",
    "full",
    "draining",
    "stopped",
    "needs_approval",
  ],
};

export const toneOf = (status) =>
  Object.keys(TONES).find((tone) => TONES[tone].includes(status)) ?? "plain";

export const badge = (status) => h(`span.badge.${toneOf(status)}`, words(status));

export const link = (href, text) => h("a", { href, title: text }, text);

/** A link to a list, as the reader left it. */
export const listLink = (page, list, text) => link(lastList(page, list), text);

export const queueLink = (page, name, text = name) =>
  link(page.link(path`task-queues/${name}`), text);

/** Of a workflow's run, or a standalone activity's. */
export const runAddress = (page, { workflow_id, activity_id, run_id }) =>
  page.link(workflow_id ? path`workflows/${workflow_id}` : path`activities/${activity_id}`, {
    run_id,
  });

export const runLink = (page, run, text = run.workflow_id ?? run.activity_id) =>
  link(runAddress(page, run), text);

export const channelPath = ({ channel, linked_to }) =>
  linked_to
    ? path`workflows/${linked_to.workflow_id}/channels/${channel}`
    : path`channels/${channel}`;

export const channelLink = (page, it) =>
  it.has_ended
    ? it.channel
    : link(page.link(channelPath(it), { run_id: it.linked_to?.run_id }), it.channel);

export const time = (value) => value && h("time", { title: value }, dateTime(value));

export const relativeTime = (value) => value && h("time", { title: value }, fromNow(value));

/** `trail` is the links that lead here. */
export function heading(trail, title, ...more) {
  return h("div.heading", trail.length > 0 && h("nav.trail", trail), h("h1", title), more);
}

export function card(title, ...content) {
  return h("section.card", { "aria-label": title, "data-key": title }, h("h2", title), content);
}

/** A card whose content, such as a table, reaches its edges. `notes` go beside the title. */
export function section(title, notes, ...content) {
  const names = { "aria-label": title, "data-key": title };
  return h("section.card.flush", names, h("div.title", h("h2", title), notes), content);
}

export function callout(tone, title, ...content) {
  return h(`div.callout.${tone}`, { "data-key": title }, h("strong", title), content);
}

export function empty(title, text, ...more) {
  return h("div.empty", h("h2", title), h("p", text), more);
}

/** Names and values. One with no value is left out. */
export function facts(values) {
  const known = Object.entries(values).filter(([, value]) => value || value === 0);
  return h(
    "dl.facts",
    known.map(([name, value]) => h("div", h("dt", name), h("dd", value))),
  );
}

export function payload(value) {
  const text = JSON.stringify(value ?? null, null, 2);
  const left = text.length - MAX_SHOWN_CHARACTERS;
  const more = left > 0 && `\n… and ${number(left)} more characters`;
  return h("pre", { tabindex: 0 }, text.slice(0, MAX_SHOWN_CHARACTERS), more);
}

export function failure({ type, message, stack_trace, details, cause }) {
  return h(
    "div.failure",
    h("p", type && h("code", type), " ", shortened(String(message ?? ""), MAX_SHOWN_CHARACTERS)),
    stack_trace && h("details", h("summary", "Stack trace"), h("pre", stack_trace)),
    details !== null &&
      details !== undefined &&
      h("details", h("summary", "Details"), payload(details)),
    cause && h("div.cause", h("span.quiet", "Caused by"), failure(cause)),
  );
}

/** `columns` maps each title, with any `.class` after it, to the function that fills its cell. */
export function table(rows, keyOf, columns) {
  const cells = Object.entries(columns).map(([name, fill]) => {
    const [, title, classes] = name.match(/([^.]*)(.*)/);
    return { title, classes, fill };
  });
  const row = (item) =>
    cells.map(({ title, classes, fill }) => h(`td${classes}`, { "data-title": title }, fill(item)));
  return h(
    "div.table",
    h(
      "table",
      h(
        "thead",
        h(
          "tr",
          cells.map(({ title, classes }) => h(`th${classes}`, title)),
        ),
      ),
      h(
        "tbody",
        rows.map((item) => h("tr", { "data-key": keyOf(item) }, row(item))),
      ),
    ),
  );
}

export function choice(label, isChosen, onclick) {
  return h("button.chip", { type: "button", "aria-pressed": String(isChosen), onclick }, label);
}
