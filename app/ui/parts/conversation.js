// An agent's stream as a conversation, without what was withdrawn.

import { h } from "../lib/dom.js";
import { counted, preview } from "../lib/format.js";
import { messageText, turnsOf } from "../lib/turns.js";
import { badge, payload } from "./blocks.js";

const MAX_TURNS = 200;
const MAX_PARTS = 200;
const MAX_REQUESTS = 1000;

function toolCall({ status, chunk: { toolName, input, output, errorText } }) {
  const shown = (label, value) => value !== undefined && [h("p.quiet", label), payload(value)];
  return [
    h("summary", h("code", preview(toolName ?? "A tool")), " ", badge(status)),
    shown("Input", input),
    shown("Output", output),
    shown("Error", errorText),
  ];
}

function drawPart(part) {
  const key = { "data-key": String(part.offset) };
  switch (part.kind) {
    case "text":
      return h("p", key, part.text);
    case "error":
      return h("p.refusal", key, part.text);
    case "reasoning":
      return h("details", key, h("summary", "Reasoning"), h("p.quiet", part.text));
    case "tool":
      return h("details", key, toolCall(part));
    default:
      return h("details", key, h("summary", part.name), h("code", preview(part.body)));
  }
}

const leftOut = (count, noun) =>
  count > 0 && h("p.quiet", `${counted(count, `earlier ${noun}`)} left out: see Records.`);

/** Gives a function that draws a log. `redraw` is called when more of it is known. */
export function conversation(page, source, runId, redraw) {
  // With `chat_router`, what users said is in the workflow's other stream.
  const inbox = /^workflows\/.*\/output$/.test(source) && source.replace(/output$/, "inbox");
  const [questions, asked] = [new Map(), new Set()];

  async function readQuestions() {
    const query = { run_id: runId, last_n: MAX_REQUESTS };
    const { records } = await page.api.get(`${inbox}/records`, query);
    for (const { body } of records)
      if (body?.message) questions.set(body.id, messageText(body.message));
    redraw();
  }

  function drawTurn({ role, offset, parts, text, requestId }) {
    const said = text ?? questions.get(requestId);
    const content = parts
      ? [leftOut(parts.length - MAX_PARTS, "part"), parts.slice(-MAX_PARTS).map(drawPart)]
      : h(said === undefined ? "p.quiet" : "p", said ?? "A message in the stream inbox");
    const name = h("strong", role === "user" ? "User" : "Agent");
    return h(`article.turn.${role}`, { "data-key": String(offset) }, name, content);
  }

  return (log) => {
    const all = turnsOf(log.records.filter((it) => it.kind === "data" && !log.withdrawn.has(it)));
    const turns = all.slice(-MAX_TURNS);
    const unknown = turns.filter(({ requestId }) => requestId && !asked.has(requestId));
    for (const { requestId } of unknown) asked.add(requestId);
    // The answers can be read without the questions.
    if (inbox && unknown.length) readQuestions().catch(() => {});
    return h("div.conversation", leftOut(all.length - MAX_TURNS, "turn"), turns.map(drawTurn));
  };
}
