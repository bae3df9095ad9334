// Writing filters in the API's language.

const RUN_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i;
const OPERATOR = /[=<>]|\s(IN\s*\(|IS\s+(NOT\s+)?NULL|STARTS_WITH|BETWEEN\s)|^ORDER\s+BY/i;
const ORDER = /\s*\bORDER\s+BY\s+StartTime(\s+DESC)?\s*$/i;

export const RUNNING = "ExecutionStatus = 'Running'";
export const FAILED = "ExecutionStatus IN ('Failed', 'TimedOut')";
export const HAS_PROBLEM = "TailraceProblem IS NOT NULL";
export const PAUSED = "TailracePaused = true";

export const quoted = (text) => `'${text.replace(/['\\]/g, "\\$&")}'`;

export const equals = (field, text) => `${field} = ${quoted(text)}`;

/** What passes every one of these filters. Empty ones are left out. */
export function allOf(...filters) {
  const given = filters.map((it) => (it ?? "").replace(ORDER, "").trim()).filter(Boolean);
  const needsBrackets = (it) => given.length > 1 && /\bOR\b|\|\|/i.test(it);
  return given.map((it) => (needsBrackets(it) ? `(${it})` : it)).join(" AND ");
}

/** What was typed in a search box, as a filter. Text with no operator is an id or its start. */
export function filterOf(typed, idField, hasRuns) {
  const text = typed.trim();
  if (!text || OPERATOR.test(text)) return text;
  const id = text.replace(/^(["'])(.+)\1$/, "$2");
  const byId = `${idField} STARTS_WITH ${quoted(id)}`;
  return hasRuns && RUN_ID.test(id) ? `${equals("RunId", id.toLowerCase())} OR ${byId}` : byId;
}

/** The preset that a filter begins with, or "", and the rest of the filter. */
export function splitPreset(filter, presets) {
  const preset = presets.find((it) => filter === it || filter.startsWith(`${it} AND `)) ?? "";
  return [preset, preset ? filter.slice(`${preset} AND `.length) : filter];
}
