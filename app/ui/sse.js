// Server-sent events over fetch, which unlike EventSource can send a token and read a refusal.
// Nothing is skipped or repeated: each new connection starts after the last whole event.

const FIRST_RETRY_MS = 250;
const LONGEST_RETRY_MS = 3000;
// The server sends a comment every 15 s, so a connection this quiet is dead.
const SILENCE_MS = 45_000;
const PASSING_CODES = ["unavailable", "resource_exhausted", "internal"];

/** What the server refused, with its `code`, `reason` and `details`. */
export class TailraceError extends Error {
  name = "TailraceError";

  constructor({ message, code, reason, details }) {
    super(message);
    Object.assign(this, { code, reason, details });
  }

  static async from(response) {
    const problem = await response.json().catch(() => null);
    if (problem?.code) return new TailraceError(problem);
    // A proxy's own page, most likely.
    const code = response.status >= 500 || response.status === 429 ? "unavailable" : "unknown";
    return new TailraceError({ message: `HTTP ${response.status}`, code, reason: code });
  }
}

/** Whether trying again may help. Any error but a refusal is the network's. */
export function isPassing(error) {
  return !(error instanceof TailraceError) || PASSING_CODES.includes(error.code);
}

/** Resolves after a time, or as soon as the signal aborts. */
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

/** Resolves once the page can be seen, or the signal aborts. */
export async function untilVisible(signal) {
  while (document.hidden && !signal.aborted) await pause(FIRST_RETRY_MS, signal);
}

function fieldsOf(frame) {
  const fields = {};
  for (const line of frame.split("\n")) {
    const colon = line.indexOf(": ");
    if (colon > 0) fields[line.slice(0, colon)] = line.slice(colon + 2);
  }
  return fields;
}

/** Yields the data of one connection's events, a batch at a time, and returns at the end. */
async function* connect(url, place, { bearer, signal, pauseWhenHidden }) {
  const connection = new AbortController();
  const drop = () => connection.abort();
  const whileOpen = { signal: connection.signal };
  signal.addEventListener("abort", drop, whileOpen);
  if (pauseWhenHidden) document.addEventListener("visibilitychange", drop, whileOpen);
  let watchdog = setTimeout(drop, SILENCE_MS);
  try {
    signal.throwIfAborted();
    const headers = {};
    if (bearer) headers.Authorization = `Bearer ${bearer}`;
    if (place.id) headers["Last-Event-ID"] = place.id;
    const response = await fetch(url, { headers, cache: "no-store", ...whileOpen });
    if (response.status === 204) return;
    if (!response.ok) throw await TailraceError.from(response);

    const [reader, decoder] = [response.body.getReader(), new TextDecoder()];
    for (let rest = ""; ;) {
      const { value, done } = await reader.read();
      if (done) throw new Error("The connection closed before the end.");
      clearTimeout(watchdog);
      watchdog = setTimeout(drop, SILENCE_MS);
      const frames = (rest + decoder.decode(value, { stream: true })).split("\n\n");
      rest = frames.pop();
      const events = frames.map(fieldsOf);
      const last = events.find(({ event }) => event === "end" || event === "problem");
      const batch = events.filter(({ event, data }) => data && !event).map(({ data }) => data);
      place.id = events.findLast(({ id }) => id)?.id ?? place.id;
      if (batch.length || !last) yield batch;
      if (last?.event === "end") return;
      if (last) throw new TailraceError(JSON.parse(last.data));
    }
  } finally {
    clearTimeout(watchdog);
    drop();
  }
}

/**
 * Yields `{batch}` while connected and `{trouble}` when it has to connect again. Returns at the
 * end or when `signal` aborts, and throws an error that waiting will not mend.
 */
export async function* events(url, { token, signal, pauseWhenHidden }) {
  const place = { id: null };
  const canRenew = typeof token === "function";
  let bearer = canRenew ? null : token;
  let retryMs = FIRST_RETRY_MS;
  while (!signal.aborted) {
    if (pauseWhenHidden) await untilVisible(signal);
    let isUntried = canRenew && !bearer;
    try {
      if (isUntried) bearer = await token();
      for await (const batch of connect(url, place, { bearer, signal, pauseWhenHidden })) {
        [isUntried, retryMs] = [false, FIRST_RETRY_MS];
        yield { batch };
      }
      return;
    } catch (error) {
      if (signal.aborted) return;
      if (error?.code === "unauthenticated" && canRenew && !isUntried) {
        bearer = null;
        continue;
      }
      if (!isPassing(error)) throw error;
      yield { trouble: error };
    }
    await pause(retryMs * (0.5 + Math.random() / 2), signal);
    retryMs = Math.min(retryMs * 2, LONGEST_RETRY_MS);
  }
}
