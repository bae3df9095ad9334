// One stream, live. What was withdrawn stays in sight, struck through.

import { parseExactly, token } from "../lib/api.js";
import { h, oncePerFrame, render } from "../lib/dom.js";
import { clock, counted, number, preview } from "../lib/format.js";
import { Log, MAX_RECORDS } from "../lib/log.js";
import { follow } from "../tailrace.js";
import { badge, choice, failure, payload, toneOf } from "./blocks.js";
import { longList } from "./long-list.js";

const MAX_TEXT_RECORDS = 2000;
const CAUSES = {
  activity_retry: "An activity was retried",
  task_failed: "A workflow task failed",
  run_retry: "The run was retried",
  reset: "The workflow was reset",
};

function cells(log, record) {
  const place = [h("span.number", String(record.offset)), h("span.clock", clock(record.time))];
  if (record.kind === "superseded") {
    const count = counted(log.countsWithdrawn.get(record), "record");
    return [place, h("span.wide", `${CAUSES[record.cause] ?? record.cause}: ${count} withdrawn`)];
  }
  if (record.kind === "close") return [place, h("span.wide", "Closed")];
  if (record.kind !== "data") return [place, h("span.wide", record.kind)];
  return [
    place,
    log.topics.size > 0 && h("span.topic", record.topic),
    h(log.withdrawn.has(record) ? "del.wide.body" : "span.wide.body", preview(record.body)),
    record.attempt > 1 && h("span.quiet", `attempt ${record.attempt}`),
  ];
}

/** The latest bodies run together, as a reader of tokens would see them. */
function prose(log) {
  const latest = log.shown.slice(-MAX_TEXT_RECORDS).filter(({ kind }) => kind === "data");
  const pieces = latest.map((record, index) => {
    const text = typeof record.body === "string" ? record.body : `${preview(record.body)}\n`;
    const isNewTopic = index > 0 && latest[index - 1].topic !== record.topic;
    const key = { "data-key": String(record.offset) };
    return h(log.withdrawn.has(record) ? "del" : "span", key, isNewTopic && "\n", text);
  });
  return h("div", log.shown.length > MAX_TEXT_RECORDS && "… ", pieces);
}

function ending({ close, state, error }, log) {
  if (state === "failed") return h("p.ending.bad", { role: "alert" }, error.message);
  if (!close)
    return (
      !log.all.length &&
      state === "live" &&
      h("p.blank", "No records yet. They appear here as they are written.")
    );
  return h(
    `div.ending.${toneOf(close.status)}`,
    h("strong", "Outcome"),
    badge(close.status),
    close.failure
      ? failure(close.failure)
      : (close.result ?? null) !== null && h("code", preview(close.result)),
  );
}

/** `summary` is the stream as the API last described it. */
export function streamView(page, source, summary, { runId, maxRows }) {
  const log = new Log(page.query.topic);
  const [tools, text, end] = [h("div.toolbar"), h("div.prose", { tabindex: 0 }), h("div")];
  const list = longList({
    label: "Records",
    maxRows,
    followsEnd: true,
    row: (record) => cells(log, record),
    classOf: (record) =>
      record.kind === "data" ? null : record.kind === "superseded" ? "marker warn" : "marker",
    details: payload,
  });

  const pick = (choices) => () => {
    page.remember(choices);
    log.showOnly(page.query.topic);
    draw();
  };
  const draw = oncePerFrame(() => {
    const isText = page.query.as === "text";
    const topics = [...new Set([...log.topics, log.topic])].filter(Boolean);
    render(
      tools,
      badge(stream.close ? "closed" : stream.state),
      h(
        "span.quiet.tally",
        counted(log.dataCount, "record"),
        log.withdrawnCount > 0 && `, ${number(log.withdrawnCount)} withdrawn`,
        log.all[0]?.offset > 0 && `, shown from offset ${number(log.all[0].offset)}`,
      ),
      h(
        "div.chips",
        topics.length > 0 && choice("All topics", !log.topic, pick({ topic: null })),
        topics.map((topic) => choice(topic, topic === log.topic, pick({ topic }))),
      ),
      h(
        "div.chips",
        choice("Records", !isText, pick({ as: null })),
        choice("Text", isText, pick({ as: "text" })),
      ),
    );
    [list.element.hidden, text.hidden] = [isText, !isText];
    if (isText) render(text, prose(log));
    else list.show(log.shown);
    render(end, ending(stream, log));
  });

  const newest = summary.head_offset - MAX_RECORDS;
  const stream = follow(source, {
    namespace: page.namespace,
    query: { run_id: runId, from_offset: newest > summary.base_offset ? newest : null },
    token: token.get(),
    signal: page.signal,
    pauseWhenHidden: true,
    maxRecords: MAX_RECORDS,
    parse: parseExactly,
    onRecord: (record, withdrawn) => log.add(record, withdrawn),
    onChange: draw,
  });
  draw();
  return {
    element: h("div.stream", tools, list.element, text, end),
    incarnation: summary.incarnation,
    stop: () => stream.stop(),
    /** The name now means another stream, a reset undid the close, or trimming got ahead. */
    isOutdatedBy({ incarnation, head_offset, closed, status }) {
      const offsetAfterClose = (stream.close?.offset ?? Infinity) + 1;
      const hasReopened = closed ? head_offset > offsetAfterClose : head_offset >= offsetAfterClose;
      const wasOvertaken = stream.error?.reason === "stream_expired" && status !== "expired";
      return incarnation !== summary.incarnation || hasReopened || wasOvertaken;
    },
  };
}
