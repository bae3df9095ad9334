// Follows Tailrace streams from a web page, through restarts, retries and expiring tokens.
//
//   import { follow } from "http://127.0.0.1:7280/ui/tailrace.js";
//
//   const stream = follow("workflows/chat-1/streams/output", {
//     onChange: ({ records }) => (answer.textContent = records.map((it) => it.body).join("")),
//   });
//   const { status, result } = await stream.done;

import { events, TailraceError } from "./sse.js";

export { TailraceError };

const OWN_SERVER = new URL("..", import.meta.url).href;
const DEFAULT_MAX_RECORDS = 1_000_000;

class Stream {
  /** The data records that stand: those that a `superseded` record withdrew are gone. */
  records = [];
  /** connecting, live, reconnecting, and at last ended, failed or stopped. */
  state = "connecting";
  /** The close record, once it has come. */
  close = null;
  /** Why it is reconnecting, or failed. */
  error = null;

  #options;
  #settle;
  #onOver;

  constructor(source, options, onOver) {
    this.source = source;
    this.#options = options;
    this.#onOver = onOver;
    /** Resolves with the close record, or null if it stopped short of one. Rejects if it fails. */
    this.done = new Promise((resolve, reject) => {
      this.#settle = () => (this.state === "failed" ? reject(this.error) : resolve(this.close));
    });
    // A page that shows `error` from onChange need not also await this.
    this.done.catch(() => {});
  }

  get isOver() {
    return ["ended", "failed", "stopped"].includes(this.state);
  }

  stop() {
    this.update("stopped");
  }

  /** Takes records and a new state together, so that a page draws once for a whole batch. */
  update(state, records = [], error = null) {
    if (this.isOver || (state === this.state && !records.length)) return;
    const { onRecord, onChange, maxRecords = DEFAULT_MAX_RECORDS } = this.#options;
    for (const record of records) {
      const withdrawn = record.kind === "superseded" ? this.#withdraw(record.withdrawn) : [];
      if (record.kind === "data") this.records.push(record);
      if (record.kind === "close") this.close = record;
      tell(onRecord, record, withdrawn, this);
      if (this.isOver) return;
    }
    this.records.splice(0, this.records.length - maxRecords);
    this.state = this.close ? "ended" : state;
    this.error = error;
    if (this.isOver) {
      this.#settle();
      this.#onOver();
    }
    tell(onChange, this);
  }

  #withdraw(writers) {
    const starts = new Map(writers.map((it) => [it.writer, it.from_offset]));
    const lowest = Math.min(...starts.values());
    const tail = this.records.splice(this.records.findLastIndex((it) => it.offset < lowest) + 1);
    const withdrawn = [];
    for (const record of tail) {
      (record.offset >= starts.get(record.writer) ? withdrawn : this.records).push(record);
    }
    return withdrawn;
  }
}

/** A mistake in the page's callback is reported as its own, and does not end the stream. */
function tell(callback, ...values) {
  try {
    callback?.(...values);
  } catch (error) {
    reportError(error);
  }
}

function urlOf(path, query, { server = OWN_SERVER, namespace = "default" }) {
  const root = `${server.replace(/\/$/, "")}/api/v1/namespaces/${encodeURIComponent(namespace)}`;
  const url = new URL(`${root}/${path}/sse`, location.href);
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values ?? []].flat()) url.searchParams.append(name, value);
  }
  return url;
}

/** Serves all the sources from one connection. `deliver` hands a batch's items to their streams. */
function open(sources, url, options, deliver) {
  const over = new AbortController();
  const streams = sources.map(
    (source) => new Stream(source, options, () => streams.every((it) => it.isOver) && over.abort()),
  );
  const updateAll = (state, error) => streams.forEach((it) => it.update(state, [], error));
  const { token, pauseWhenHidden, signal, parse = JSON.parse } = options;

  async function read() {
    if (signal?.aborted) return updateAll("stopped");
    signal?.addEventListener("abort", () => updateAll("stopped"), { signal: over.signal });
    const connection = { token, pauseWhenHidden, signal: over.signal };
    for await (const { batch, trouble } of events(url, connection)) {
      if (batch)
        deliver(
          batch.map((data) => parse(data)),
          streams,
        );
      else updateAll("reconnecting", trouble);
    }
    updateAll("ended");
  }

  read().catch((error) => updateAll("failed", error));
  return streams;
}

/** Follows one stream. `source` is its path below the namespace, with ids percent-encoded. */
export function follow(source, options = {}) {
  const url = urlOf(`${source}/records`, options.query ?? {}, options);
  return open([source], url, options, (records, [stream]) => stream.update("live", records))[0];
}

/** Follows up to 100 streams on one connection, and gives them in the order of `sources`. */
export function followAll(sources, options = {}) {
  const url = urlOf("feed", { ...options.query, source: sources }, options);
  return open(sources, url, options, (items, streams) => {
    for (const stream of streams) {
      const own = items.filter(({ source }) => source === stream.source);
      const problem = own.find(({ error }) => error)?.error;
      const records = own.flatMap(({ record }) => record ?? []);
      if (problem) stream.update("failed", records, new TailraceError(problem));
      else stream.update("live", records);
    }
  });
}
