// Numbers, times and values as short text.

const MAX_PREVIEW_CHARACTERS = 300;
const UNITS = [
  ["d", 86_400_000],
  ["h", 3_600_000],
  ["m", 60_000],
  ["s", 1000],
];

const numbers = new Intl.NumberFormat();
const CLOCK = { hour: "2-digit", minute: "2-digit", second: "2-digit", hourCycle: "h23" };
const clocks = new Intl.DateTimeFormat([], { ...CLOCK, fractionalSecondDigits: 3 });
const DATE = { ...CLOCK, month: "short", day: "numeric" };
const dates = new Intl.DateTimeFormat([], DATE);
const datesWithYear = new Intl.DateTimeFormat([], { ...DATE, year: "numeric" });

export const number = (value) => numbers.format(value);
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const clock = (time) => clocks.format(new Date(time));
export const words = (name) => name.replaceAll("_", " ");

export function dateTime(time) {
  const date = new Date(time);
  return (date.getFullYear() === new Date().getFullYear() ? dates : datesWithYear).format(date);
}

/** A failure's message, and those of its causes. */
export const failureText = ({ message, cause }) =>
  cause ? `${message} Caused by: ${failureText(cause)}` : message;

/** Milliseconds, in their two largest units. */
export function duration(milliseconds) {
  if (milliseconds < 1000) return `${Math.max(0, Math.round(milliseconds))}ms`;
  if (milliseconds < 10_000) return `${Number((milliseconds / 1000).toFixed(1))}s`;
  const first = UNITS.findIndex(([, size]) => milliseconds >= size);
  const [[unit, size], smaller] = UNITS.slice(first);
  const rest = smaller ? Math.floor((milliseconds % size) / smaller[1]) : 0;
  return `${Math.floor(milliseconds / size)}${unit}${rest ? ` ${rest}${smaller[0]}` : ""}`;
}

/** A duration as the API gives it, such as "90s". */
export const period = (text) => text && duration(parseFloat(text) * 1000);

export const between = (start, end) =>
  duration((end ? Date.parse(end) : Date.now()) - Date.parse(start));

export function fromNow(time) {
  const ahead = Date.parse(time) - Date.now();
  if (Math.abs(ahead) < 1000) return "now";
  return ahead > 0 ? `in ${duration(ahead)}` : `${duration(-ahead)} ago`;
}

export function bytes(count) {
  const power = Math.min(3, Math.floor(Math.log2(count || 1) / 10));
  return `${Number((count / 1024 ** power).toFixed(1))} ${["B", "KiB", "MiB", "GiB"][power]}`;
}

export const textOf = (value) =>
  typeof value === "string" ? value : (JSON.stringify(value) ?? "");

/** The start of a text, with a mark if there is more. */
export const shortened = (text, length) =>
  text.length > length ? `${text.slice(0, length).toWellFormed()}…` : text;

/** The start of a value, for one line. */
export const preview = (value) => shortened(textOf(value), MAX_PREVIEW_CHARACTERS);

/** A number that was typed. "1,000" and "1.000" are refused, since each has two readings. */
export function numberFrom(text, name) {
  if (/^\d+(\.\d{1,2})?$/.test(text)) return Number(text);
  throw new Error(`${name} must be a number with no separators, such as 1000 or 2.5.`);
}
