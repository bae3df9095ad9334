// One stream: live, from an offset, or searched. What was withdrawn is shown struck through.

import { h, oncePerFrame, render } from "../lib/dom.js";
import { clock, counted, number, preview } from "../lib/format.js";
import { PAGE_RECORDS, Reader } from "../lib/readers.js";
import { badge, choice, failure, payload, toneOf } from "./blocks.js";
import { conversation } from "./conversation.js";
import { longList } from "./long-list.js";

const MAX_TOPIC_CHIPS = 8;
const MAX_TOPICS_SUGGESTED = 1000;
const MAX_TOPIC_CHARACTERS = 48;
const FORMS = { Records: null, Text: "text", Conversation: "conversation" };
const CAUSES = {
  activity_retry: "An activity was retried",
  task_failed: "A workflow task failed",
  run_retry: "The run was retried",
  reset: "The workflow was reset",
};

function cells(log, record, topicWidth) {
  const place = [h("span.number", String(record.offset)), h("span.clock", clock(record.time))];
  if (record.kind === "superseded") {
    const count = log.countsWithdrawn.get(record);
    const what = count === undefined ? "its earlier records" : counted(count, "record");
    return [place, h("span.wide", `${CAUSES[record.cause] ?? record.cause}: ${what} withdrawn`)];
  }
  if (record.kind === "close") return [place, h("span.wide", "Closed")];
  if (record.kind !== "data") return [place, h("span.wide", record.kind)];
  const topic = { title: record.topic, style: { width: `${topicWidth + 1}ch` } };
  return [
    place,
    topicWidth > 0 && h("span.topic", topic, record.topic),
    h(log.withdrawn.has(record) ? "del.wide.body" : "span.wide.body", preview(record.body)),
    record.attempt > 1 && h("span.quiet.attempt", `attempt ${record.attempt}`),
  ];
}

/** The bodies run together, as a reader of tokens would see them. */
function prose(log) {
  const runs = [];
  for (const record of log.records.filter(({ kind }) => kind === "data")) {
    const { offset, topic, body } = record;
    const [last, tag] = [runs.at(-1), log.withdrawn.has(record) ? "del" : "span"];
    const text = typeof body === "string" ? body : `${preview(body)}\n`;
    if (last?.tag === tag && last.topic === topic) last.text += text;
    else runs.push({ offset, topic, tag, text: last && last.topic !== topic ? `\n${text}` : text });
  }
  return h(
    "div",
    runs.map(({ tag, offset, text }) => h(tag, { "data-key": String(offset) }, text)),
  );
}

function blankText({ state, summary, query }, { find, at }) {
  if (!["live", "ended"].includes(state)) return null;
  if (find) return `No record${at ? " from here on" : ""} holds that text.`;
  if (query.topic) return `No record${at ? " from here on" : ""} has the topic ${query.topic}.`;
  if (summary.base_offset > 0)
    return `All records before offset ${number(summary.base_offset)} have been removed.`;
  return summary.closed ? null : "No records yet. They appear here as they are written.";
}

function ending(reader, choices) {
  const { close, state, error, log } = reader;
  if (state === "failed") return h("p.ending.bad", { role: "alert" }, error.message);
  const blank = !log.dataCount && blankText(reader, choices);
  return [
    blank && h("p.blank", blank),
    close &&
      h(
        `div.ending.${toneOf(close.status)}`,
        h("strong", "Outcome"),
        badge(close.status),
        close.failure
          ? failure(close.failure)
          : (close.result ?? null) !== null && h("code", preview(close.result)),
      ),
  ];
}

function tally({ log, next, query, summary, state }, { find }) {
  const isWhole = log.from <= summary.base_offset && (next ?? Infinity) >= summary.head_offset;
  const read = next > log.from && `offsets ${number(log.from)} to ${number(next - 1)}`;
  return [
    counted(log.dataCount, find ? "matching record" : "record"),
    query.topic && ` of the topic ${query.topic}`,
    log.withdrawnCount > 0 && `, ${number(log.withdrawnCount)} withdrawn`,
    read ? ` in ${read}` : log.from > 0 && `, shown from offset ${number(log.from)}`,
    !isWhole && state !== "failed" && `. The stream keeps ${number(summary.record_count)}.`,
  ];
}

/** An offset as people write it, such as "50,000". */
function offsetOf(text) {
  const isWellFormed = /^(\d{1,15}|\d{1,3}([,._\s]\d{3}){1,4})$/.test(text.trim());
  return isWellFormed ? Number(text.replace(/\D/g, "")) : null;
}

function finder(page, go) {
  const input = (name, label, more) =>
    h("input", { name, placeholder: label, "aria-label": label, spellcheck: "false", ...more });
  const find = input("find", "Search records", { type: "search" });
  const topic = input("topic", "Topic", { list: "topics", autocomplete: "off" });
  const at = input("at", "Offset", { inputmode: "numeric", autocomplete: "off" });
  const topics = h("datalist", { id: "topics" });
  at.oninput = () => at.setCustomValidity("");
  find.oninput = () => (at.value = "");
  const onsubmit = (event) => {
    event.preventDefault();
    const offset = offsetOf(at.value);
    if (offset === null && at.value.trim()) {
      at.setCustomValidity("An offset is a whole number, such as 50000.");
      return at.reportValidity();
    }
    // A new offset is a jump, which leaves the search behind.
    const isJump = offset !== null && String(offset) !== page.query.at;
    const text = isJump ? null : find.value.trim();
    go({ find: text, topic: topic.value.trim(), at: offset?.toString() });
  };
  return {
    element: h("form.toolbar.finder", { onsubmit }, find, topic, topics, at, h("button", "Go")),
    suggest: (names) =>
      render(
        topics,
        names.map((value) => h("option", { value })),
      ),
    showChoices() {
      for (const it of [find, topic, at]) it.value = page.query[it.name] ?? "";
    },
  };
}

function steps({ log, next, summary, state }, { find, at }, go) {
  const step = (label, offset, more) =>
    h("button", { onclick: () => go({ at: offset?.toString(), ...more }) }, label);
  const hasEarlier = log.from > summary.base_offset;
  const hasLater = state === "ended" && next !== null && next < summary.head_offset;
  const earlier = Math.max(summary.base_offset, log.from - PAGE_RECORDS);
  const buttons = [
    hasEarlier && step("First", summary.base_offset),
    hasEarlier && !find && step("Earlier", earlier),
    hasLater && step(find ? "More matches" : "Later", next),
    (find || at) && step("Newest", null, { find: null }),
  ];
  return buttons.some(Boolean) && h("nav.toolbar.pager", { "aria-label": "Offsets" }, buttons);
}

/** `summary` is the stream as the API last described it. */
export function streamView(page, source, summary, { runId, maxRows }) {
  const [tools, text, end] = [h("div.toolbar"), h("div.prose", { tabindex: 0 }), h("div")];
  const [form, topics] = [finder(page, go), new Set()];
  let [reader, topicWidth, wantedOffset] = [null, 0, null];
  const list = longList({
    label: "Records",
    maxRows,
    row: (record) => cells(reader.log, record, topicWidth),
    classOf: (record) =>
      record.kind === "data" ? null : record.kind === "superseded" ? "marker warn" : "marker",
    details: (record) => [page.query.find && inContext(record), payload(record)],
  });

  function inContext({ offset }) {
    const onclick = () => go({ find: null, topic: null, at: String(offset) });
    return h("p", h("button", { onclick }, "Show the records from here on"));
  }

  function drawTools() {
    const { log, state, close, query } = reader;
    for (const name of log.topics) if (topics.size < MAX_TOPICS_SUGGESTED) topics.add(name);
    form.suggest([...topics]);
    const chips = topics.size <= MAX_TOPIC_CHIPS ? [...topics] : [];
    const pickTopic = (topic) => () => go({ topic, at: null });
    const pickForm = (as) => () => {
      page.remember({ as });
      draw();
    };
    render(
      tools,
      badge(close ? "closed" : state === "ended" ? reader.summary.status : state),
      h("span.quiet.tally", tally(reader, page.query)),
      h(
        "div.chips.topics",
        (chips.length > 0 || query.topic) && choice("All topics", !query.topic, pickTopic(null)),
        chips.map((name) => choice(name, name === query.topic, pickTopic(name))),
      ),
      h(
        "div.chips",
        Object.entries(FORMS).map(([label, as]) =>
          choice(label, as === (page.query.as || null), pickForm(as)),
        ),
      ),
    );
  }

  const draw = oncePerFrame(() => {
    const { log } = reader;
    const { as, find, at } = page.query;
    drawTools();
    const longest = Math.max(0, ...[...log.topics].map(({ length }) => length));
    topicWidth = Math.min(MAX_TOPIC_CHARACTERS, longest);
    [list.element.hidden, text.hidden] = [Boolean(as), !as || !log.dataCount];
    if (as) render(text, as === FORMS.Conversation ? conversation(log) : prose(log));
    else list.show(log.records, { followsEnd: !find && !at });
    if (log.records[0]?.offset === wantedOffset) {
      list.choose(log.records[0]);
      wantedOffset = null;
    }
    render(end, ending(reader, page.query), steps(reader, page.query, go));
  });

  function go(choices) {
    page.remember(choices);
    const { find, topic } = page.query;
    const at = offsetOf(page.query.at ?? "");
    reader?.stop();
    reader = new Reader(page, source, summary, { run_id: runId, topic }, draw);
    wantedOffset = find ? null : at;
    if (find) reader.search(find, at);
    else if (at !== null) reader.readPage(at);
    else reader.followNewest();
    form.showChoices();
    draw();
  }

  go({});
  return {
    element: h("div.stream", tools, form.element, list.element, text, end),
    incarnation: summary.incarnation,
    stop: () => reader.stop(),
    /** False if the name now means another stream, a reset undid the close, or trimming got ahead. */
    accepts(latest) {
      const { incarnation, head_offset, closed, status } = latest;
      const offsetAfterClose = (reader.close?.offset ?? Infinity) + 1;
      const hasReopened = closed ? head_offset > offsetAfterClose : head_offset >= offsetAfterClose;
      const wasOvertaken = reader.error?.reason === "stream_expired" && status !== "expired";
      if (incarnation !== summary.incarnation || hasReopened || wasOvertaken) return false;
      summary = reader.summary = latest;
      draw();
      return true;
    },
  };
}
