// A run's history, an event to a line.

import { h, render } from "../lib/dom.js";
import { clock, number, preview } from "../lib/format.js";
import { endingOf } from "../lib/history.js";
import { payload, toneOf } from "./blocks.js";
import { longList } from "./long-list.js";

const ROWS = 14;
// The fields that say most, in order: first what an event is about, then what it carries.
const SUBJECTS = [
  "signal_name",
  "update_name",
  "marker_name",
  "workflow_type",
  "workflow_id",
  "stream_name",
  "stream_id",
  "channel",
  "identity",
];
const CONTENTS = ["message", "reason", "result", "args", "input", "details"];

function gist(event, history) {
  const first = (names) => names.map((name) => event[name]).find((it) => (it ?? null) !== null);
  const earlier =
    event.last_failure && `attempt ${event.attempt}, after: ${event.last_failure.message}`;
  return [
    history.nameOf(event) ?? first(SUBJECTS),
    event.failure?.message ?? earlier ?? first(CONTENTS),
  ]
    .map(preview)
    .join("  ")
    .trim();
}

function row(event, history) {
  const isRoutine = /^WorkflowTask(Scheduled|Started|Completed)$/.test(event.type);
  return [
    h("span.number", String(event.event_id)),
    h("span.clock", clock(event.event_time)),
    h(
      `span.type${isRoutine ? ".quiet" : toneOf(endingOf(event)) === "bad" ? ".bad" : ""}`,
      event.type,
    ),
    h("span.wide.body.quiet", gist(event, history)),
  ];
}

export function eventList() {
  let [history, matches, searchedCount] = [null, [], 0];
  const list = longList({
    label: "History",
    maxRows: ROWS,
    row: (event) => row(event, history),
    details: payload,
  });
  const count = h("span.quiet");
  const search = h("input", { placeholder: "Search events", "aria-label": "Search events" });

  function draw() {
    const { events } = history;
    const text = search.value.trim().toLowerCase();
    for (; text && searchedCount < events.length; searchedCount++) {
      const event = events[searchedCount];
      const whole = `${gist(event, history)} ${JSON.stringify(event)}`;
      if (whole.toLowerCase().includes(text)) matches.push(event);
    }
    render(count, text && `${number(matches.length)} of `, number(events.length));
    list.show(text ? matches : events, { followsEnd: !text });
  }

  search.oninput = () => {
    [matches, searchedCount] = [[], 0];
    draw();
  };
  const title = h("div.title", h("h2", "Events"), count, search);
  return {
    element: h("section.card.flush", { "aria-label": "Events" }, title, list.element),
    show(latest) {
      if (latest !== history) [history, matches, searchedCount] = [latest, [], 0];
      draw();
    },
  };
}
