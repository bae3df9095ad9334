// Server-sent events over fetch, which unlike EventSource can send a token and read a refusal.
// Nothing is skipped or repeated: each new connection starts after the last whole event.

/** @import { Problem, Token } from "../index.js" */

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;
// The server sends a comment every 15 s, so a connection this quiet is dead.
const SILENCE_MS = 45_000;
const TRANSIENT_CODES = ["unavailable", "resource_exhausted", "internal"];

/** What the server refused, with its `code`, `reason` and `details`. */
export class TailraceError extends Error {
  name = "TailraceError";

  /** @param {Problem} problem */
  constructor({ message, code, reason, details }) {
    super(message);
    this.code = code;
    this.reason = reason;
    this.details = details;
  }

  /** @param {Response} response */
  static async from(response) {
    const problem = await response.json().catch(() => null);
    if (problem?.code) return new TailraceError(problem);
    // A proxy's own page, most likely.
    const code = response.status >= 500 || response.status === 429 ? "unavailable" : "unknown";
    return new TailraceError({ message: `HTTP ${response.status}`, code, reason: code });
  }
}

/**
 * Whether trying again may help. Any error but a refusal is the network's.
 * @param {unknown} error
 */
export function isTransient(error) {
  return !(error instanceof TailraceError) || TRANSIENT_CODES.includes(error.code);
}

/**
 * Resolves after a time, or as soon as the signal aborts.
 * @param {number} milliseconds
 * @param {AbortSignal} signal
 * @returns {Promise<void>}
 */
export function pause(milliseconds, signal) {
  return new Promise((resolve) => {
    const wake = () => {
      clearTimeout(timer);
      signal.removeEventListener("abort", wake);
      resolve();
    };
    const timer = setTimeout(wake, signal.aborted ? 0 : milliseconds);
    signal.addEventListener("abort", wake);
  });
}

/**
 * The pause before the next try: longer after each failure in a row, up to a limit.
 * @param {number} failures
 * @param {AbortSignal} signal
 */
export function backOff(failures, signal) {
  const longest = Math.min(FIRST_RETRY_MS * 2 ** (failures - 1), LONGEST_RETRY_MS);
  return pause(longest * (0.5 + Math.random() / 2), signal);
}

/**
 * Resolves once the page can be seen, or the signal aborts.
 * @param {AbortSignal} signal
 */
export async function untilVisible(signal) {
  while (globalThis.document?.hidden && !signal.aborted) await pause(FIRST_RETRY_MS, signal);
}

/** @param {string} frame */
function fieldsOf(frame) {
  /** @type {{id?: string, event?: string, data?: string, [name: string]: string | undefined}} */
  const fields = {};
  for (const line of frame.split("\n")) {
    const colon = line.indexOf(": ");
    if (colon > 0) fields[line.slice(0, colon)] = line.slice(colon + 2);
  }
  return fields;
}

/** One request, which is dropped if it goes silent. */
export class Connection {
  #controller = new AbortController();
  signal = this.#controller.signal;
  drop = () => {
    clearTimeout(this.#watchdog);
    this.#controller.abort();
  };
  #watchdog = setTimeout(this.drop, SILENCE_MS);

  /**
   * Yields the fields of the response's events, a network read at a time, and never returns.
   * @param {Response} response
   */
  async *read(response) {
    const [reader, decoder] = [response.body?.getReader(), new TextDecoder()];
    for (let rest = ""; ; ) {
      const { value } = (await reader?.read()) ?? {};
      if (!value) throw new Error("The connection closed before the end.");
      clearTimeout(this.#watchdog);
      this.#watchdog = setTimeout(this.drop, SILENCE_MS);
      const frames = (rest + decoder.decode(value, { stream: true })).split("\n\n");
      rest = frames.pop() ?? "";
      yield frames.map(fieldsOf);
    }
  }
}

/**
 * Yields the data of one connection's events, a batch at a time, and returns at the end.
 * @param {URL | string} url
 * @param {{id?: string}} place
 * @param {{bearer?: string, signal: AbortSignal, pauseWhenHidden?: boolean}} options
 */
async function* connect(url, place, { bearer, signal, pauseWhenHidden }) {
  const connection = new Connection();
  const whileOpen = { signal: connection.signal };
  signal.addEventListener("abort", connection.drop, whileOpen);
  if (pauseWhenHidden) {
    globalThis.document?.addEventListener("visibilitychange", connection.drop, whileOpen);
  }
  try {
    signal.throwIfAborted();
    const headers = new Headers();
    if (bearer) headers.set("Authorization", `Bearer ${bearer}`);
    if (place.id) headers.set("Last-Event-ID", place.id);
    const response = await fetch(url, { headers, cache: "no-store", ...whileOpen });
    if (response.status === 204) return;
    if (!response.ok) throw await TailraceError.from(response);
    for await (const events of connection.read(response)) {
      const last = events.find(({ event }) => event === "end" || event === "problem");
      const batch = events.flatMap(({ event, data }) => (data && !event ? data : []));
      place.id = events.findLast(({ id }) => id)?.id ?? place.id;
      if (batch.length || !last) yield batch;
      if (last?.event === "end") return;
      if (last) throw new TailraceError(JSON.parse(last.data ?? "{}"));
    }
  } finally {
    connection.drop();
  }
}

/**
 * Yields `{batch}` while connected and `{trouble}` when it has to connect again. Returns at the
 * end or when `signal` aborts, and throws an error that waiting will not fix.
 * @param {URL | string} url
 * @param {{token?: Token, signal: AbortSignal, pauseWhenHidden?: boolean}} options
 * @returns {AsyncGenerator<{batch?: string[], trouble?: Error}>}
 */
export async function* events(url, { token, signal, pauseWhenHidden }) {
  const place = {};
  const canRenew = typeof token === "function";
  let bearer = canRenew ? undefined : token;
  let failures = 0;
  while (!signal.aborted) {
    if (pauseWhenHidden) await untilVisible(signal);
    let isUntried = canRenew && !bearer;
    try {
      if (canRenew && isUntried) bearer = await token();
      for await (const batch of connect(url, place, { bearer, signal, pauseWhenHidden })) {
        [isUntried, failures] = [false, 0];
        yield { batch };
      }
      return;
    } catch (error) {
      if (signal.aborted) return;
      const isRefused = error instanceof TailraceError && error.code === "unauthenticated";
      if (isRefused && canRenew && !isUntried) {
        bearer = undefined;
        continue;
      }
      if (!isTransient(error)) throw error;
      yield { trouble: /** @type {Error} */ (error) };
    }
    await backOff(++failures, signal);
  }
}
