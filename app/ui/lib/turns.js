// A stream's records as the turns of a conversation. docs/chat-protocols.md lists the chunks.

import { textOf } from "./format.js";

const TOOL_STATES = {
  "tool-input-error": "failed",
  "tool-output-error": "failed",
  "tool-output-available": "completed",
  "tool-output-denied": "rejected",
  "tool-approval-request": "needs_approval",
  "tool-approval-response": "running",
};
const SILENT = /^(start|finish|(start|finish)-step|message-metadata|(text|reasoning)-(start|end))$/;

const messageText = (message) =>
  [message?.parts ?? message?.content ?? []]
    .flat()
    .map((part) => textOf(part?.text ?? (part?.type ? `[${textOf(part.type)}]` : part)))
    .join("\n");

/** A user's turn has `text`, and an agent's has `parts`. */
export function turnsOf(records) {
  const [turns, tools, stepStarts] = [[], new Map(), new Map()];
  let [answer, texts] = [null, new Map()];

  function endAnswer() {
    [answer, texts] = [null, new Map()];
  }

  function add({ offset, writer }, part) {
    if (!answer) {
      answer = { role: "assistant", offset, parts: [] };
      turns.push(answer);
    }
    answer.parts.push(Object.assign(part, { offset, writer }));
    return part;
  }

  function addText(record, kind, id, text) {
    const key = `${record.writer} ${kind} ${textOf(id)}`;
    if (!texts.has(key)) texts.set(key, add(record, { kind, text: "" }));
    texts.get(key).text += textOf(text);
  }

  function addMessage({ offset }, message) {
    endAnswer();
    turns.push({ role: "user", offset, text: messageText(message) });
  }

  function addToolChunk(record, { type, toolCallId, approvalId, ...chunk }) {
    const tool =
      tools.get(toolCallId ?? approvalId) ?? add(record, { kind: "tool", status: "running" });
    for (const id of [toolCallId, approvalId].filter(Boolean)) tools.set(id, tool);
    Object.assign(tool, { chunk: { ...tool.chunk, ...chunk } });
    tool.status = TOOL_STATES[type] ?? tool.status;
    // Plain text that follows belongs after the call.
    texts.delete(`${record.writer} text ${textOf(record.topic)}`);
  }

  function addMark(record, { status, error }) {
    if (["failed", "canceled"].includes(status))
      add(record, { kind: "error", text: textOf(error ?? "") || `The answer was ${status}.` });
  }

  function resetStep({ writer }) {
    const start = stepStarts.get(writer) ?? 0;
    const isKept = (part) => part.writer !== writer || part.offset < start;
    if (answer) answer.parts = answer.parts.filter(isKept);
    for (const parts of [texts, tools])
      for (const [key, part] of parts) if (!isKept(part)) parts.delete(key);
  }

  for (const record of records) {
    const { body } = record;
    const type = typeof body?.type === "string" ? body.type : "";
    if (type === "start-step") stepStarts.set(record.writer, record.offset);
    if (/^(text|reasoning)-end$/.test(type))
      texts.delete(`${record.writer} ${type.split("-")[0]} ${textOf(body.id)}`);
    if (type === "finish") endAnswer();
    if (SILENT.test(type)) continue;
    if (typeof body === "string") addText(record, "text", record.topic, body);
    else if (/^(text|reasoning)-delta$/.test(type))
      addText(record, type.split("-")[0], body.id, body.delta ?? "");
    else if (type.startsWith("tool-")) addToolChunk(record, body);
    else if (type === "data-turn" && body.data) addMark(record, body.data);
    else if (type === "reset-step") resetStep(record);
    else if (type === "error") add(record, { kind: "error", text: textOf(body.errorText) });
    else if (type === "abort") add(record, { kind: "error", text: "The answer was stopped." });
    else if (type === "steering-message" || body?.role === "user") addMessage(record, body);
    else if (body?.message?.role === "user") addMessage(record, body.message);
    else if (body?.role === "assistant") add(record, { kind: "text", text: messageText(body) });
    else add(record, { kind: "data", name: type || record.topic || "Data", body });
  }
  return turns;
}
