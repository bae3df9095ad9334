// A run's history, an event to a line.

import { h, render } from "../lib/dom.js";
import { clock, number, preview } from "../lib/format.js";
import { endingOf } from "../lib/history.js";
import { payload, toneOf } from "./blocks.js";
import { longList } from "./long-list.js";

const ROWS = 14;
// The fields that say most, in order: first what an event is about, then what it carries.
const SUBJECTS = [
  "activity_type",
  "signal_name",
  "update_name",
  "marker_name",
  "workflow_type",
  "activity_id",
  "timer_id",
  "workflow_id",
  "stream_name",
  "stream_id",
  "channel",
  "identity",
];
const CONTENTS = ["message", "reason", "result", "input", "duration", "details"];

function gist(event) {
  const first = (names) => names.map((name) => event[name]).find((it) => (it ?? null) !== null);
  return [first(SUBJECTS), event.failure?.message ?? first(CONTENTS)]
    .map(preview)
    .join("  ")
    .trim();
}

function row(event) {
  const isRoutine = /^WorkflowTask(Scheduled|Started|Completed)$/.test(event.type);
  return [
    h("span.number", String(event.event_id)),
    h("span.clock", clock(event.event_time)),
    h(
      `span.type${isRoutine ? ".quiet" : toneOf(endingOf(event)) === "bad" ? ".bad" : ""}`,
      event.type,
    ),
    h("span.wide.body.quiet", gist(event)),
  ];
}

export function eventList() {
  const list = longList({
    label: "History",
    maxRows: ROWS,
    followsEnd: true,
    row,
    details: payload,
  });
  const title = h("div.title");
  return {
    element: h("section.card.flush", { "aria-label": "Events" }, title, list.element),
    show(events) {
      render(title, h("h2", "Events"), h("span.quiet", number(events.length)));
      list.show(events);
    },
  };
}
