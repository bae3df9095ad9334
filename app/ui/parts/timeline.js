// A run's activities, timers, children and messages, as bars along its lifetime.

import { h, render } from "../lib/dom.js";
import { counted, duration, words } from "../lib/format.js";
import { payload, runLink, toneOf } from "./blocks.js";
import { longList } from "./long-list.js";

const ROWS = 10;
const TICKS = [0, 0.25, 0.5, 0.75, 1];

export function timeline(page) {
  let [start, end, isOpen] = [0, 1, true];

  function bar(classes, from, to) {
    const percent = (milliseconds) => `${(100 * milliseconds) / (end - start)}%`;
    return h(`span.bar${classes}`, {
      style: { left: percent(from - start), width: percent(to - from) },
    });
  }

  function row(span) {
    // A description lists only some of many activities, and no event says if the others have started.
    const unknown = span.kind === "activity" ? "pending" : "running";
    const status = span.end || isOpen ? (span.status ?? unknown) : "unfinished";
    const [tone, until] = [toneOf(status), span.end || end];
    const workStart = span.isWaiting ? until : span.workStart || span.start;
    return [
      h("span.kind", span.kind),
      h(
        "span.name",
        { title: span.name },
        String(span.name),
        span.attempt > 1 && h("small.warn", `attempt ${span.attempt}`),
      ),
      h(
        "span.track",
        workStart > span.start &&
          bar(`.waiting.${span.attempt > 1 ? "warn" : "plain"}`, span.start, workStart),
        !span.isWaiting && bar(`.${tone}${span.kind === "timer" ? ".thin" : ""}`, workStart, until),
      ),
      h("span.took", until > span.start && duration(until - span.start)),
      h(`span.status.${tone}`, words(status)),
    ];
  }

  function details({ name, child, events }) {
    return [child && h("p", runLink(page, child, `Open ${name}`)), payload(events)];
  }

  const list = longList({ label: "Spans", maxRows: ROWS, row, details });
  const [title, axis] = [h("div.title"), h("div")];
  return {
    element: h(
      "section.card.flush.timeline",
      { "aria-label": "Timeline" },
      title,
      axis,
      list.element,
    ),
    show(run, { spans, events }) {
      isOpen = !run.close_time;
      start = Date.parse(events[0]?.event_time ?? run.start_time);
      // This machine's clock may be behind the server's.
      const latest = Date.parse(run.close_time ?? events.at(-1)?.event_time ?? run.start_time);
      end = Math.max(start + 1, latest, isOpen ? Date.now() : 0);
      const ticks = TICKS.map((share) => h("span", share ? duration(share * (end - start)) : "0"));
      render(
        title,
        h("h2", "Timeline"),
        spans.length > ROWS && h("span.quiet", counted(spans.length, "step")),
      );
      render(
        axis,
        spans.length
          ? h("div.axis", ticks)
          : h("p.blank", "No activities, timers or children so far."),
      );
      list.show(spans, { followsEnd: true });
    },
  };
}
