// An agent's stream as a conversation, without what was withdrawn.

import { h } from "../lib/dom.js";
import { counted, preview } from "../lib/format.js";
import { turnsOf } from "../lib/turns.js";
import { badge, payload } from "./blocks.js";

const MAX_TURNS = 200;
const MAX_PARTS = 200;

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

function drawTurn({ role, offset, parts, text }) {
  const content = parts
    ? [leftOut(parts.length - MAX_PARTS, "part"), parts.slice(-MAX_PARTS).map(drawPart)]
    : h("p", text);
  const name = h("strong", role === "user" ? "User" : "Agent");
  return h(`article.turn.${role}`, { "data-key": String(offset) }, name, content);
}

export function conversation(log) {
  const turns = turnsOf(log.records.filter((it) => it.kind === "data" && !log.withdrawn.has(it)));
  const shown = turns.slice(-MAX_TURNS).map(drawTurn);
  return h("div.conversation", leftOut(turns.length - MAX_TURNS, "turn"), shown);
}
