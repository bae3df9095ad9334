// Keeps the records that stand of one stream, or of several.

import { events, TailraceError } from "./sse.js";

/** @import * as api from "../index.js" */

// Not `new URL(…, import.meta.url)`, which bundlers take for a file to include.
const OWN_SERVER = /^(http.*)\/ui\/follow\.js$/.exec(import.meta.url)?.[1];
const DEFAULT_SERVER = OWN_SERVER ?? "http://127.0.0.1:7280";
const DEFAULT_MAX_RECORDS = 1_000_000;

class Stream {
  /** @type {api.DataRecord[]} */
  records = [];
  /** @type {api.StreamState} */
  state = "connecting";
  /** @type {api.CloseRecord | null} */
  close = null;
  /** @type {Error | null} */
  error = null;

  #options;
  #onOver;
  #settle = () => {};

  /**
   * @param {string} source
   * @param {api.FollowOptions} options
   * @param {() => void} onOver
   */
  constructor(source, options, onOver) {
    this.source = source;
    this.#options = options;
    this.#onOver = onOver;
    /** @type {Promise<api.CloseRecord | null>} */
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

  /**
   * Takes records and a new state together, so that a page draws once for a whole batch.
   * @param {api.StreamState} state
   * @param {api.StreamRecord[]} records
   * @param {Error | null} error
   */
  update(state, records = [], error = null) {
    if (this.isOver || (state === this.state && !records.length)) return;
    const { onRecord, onChange, maxRecords = DEFAULT_MAX_RECORDS } = this.#options;
    for (const record of records) {
      const withdrawn = record.kind === "superseded" ? this.#withdraw(record) : [];
      if (record.kind === "data") this.records.push(record);
      if (record.kind === "close") this.close = record;
      callPage(() => onRecord?.(record, withdrawn, this));
      if (this.isOver) return;
    }
    this.records.splice(0, this.records.length - maxRecords);
    this.state = this.close ? "ended" : state;
    this.error = error;
    if (this.isOver) {
      this.#settle();
      this.#onOver();
    }
    callPage(() => onChange?.(this));
  }

  /** @param {api.SupersededRecord} marker */
  #withdraw(marker) {
    const starts = new Map(marker.withdrawn.map((it) => [it.writer, it.from_offset]));
    const lowest = Math.min(...starts.values());
    const tail = this.records.splice(this.records.findLastIndex((it) => it.offset < lowest) + 1);
    /** @type {api.DataRecord[]} */
    const withdrawn = [];
    for (const record of tail) {
      const isWithdrawn = record.offset >= (starts.get(record.writer) ?? Infinity);
      (isWithdrawn ? withdrawn : this.records).push(record);
    }
    return withdrawn;
  }
}

/**
 * A mistake in the page's callback is reported as its own, and does not end the stream.
 * @param {() => void} callback
 */
function callPage(callback) {
  try {
    callback();
  } catch (error) {
    (globalThis.reportError ?? console.error)(error);
  }
}

/**
 * @param {string} path
 * @param {api.FollowOptions["query"]} query
 * @param {api.FollowOptions} options
 */
function urlOf(path, query, { server = DEFAULT_SERVER, namespace = "default" }) {
  const root = `${server.replace(/\/$/, "")}/api/v1/namespaces/${encodeURIComponent(namespace)}`;
  const url = new URL(`${root}/${path}/sse`, globalThis.location?.href);
  for (const [name, values] of Object.entries(query ?? {})) {
    for (const value of [values ?? []].flat()) url.searchParams.append(name, String(value));
  }
  return url;
}

/**
 * Serves all the sources from one connection.
 * @param {string[]} sources
 * @param {URL} url
 * @param {api.FollowOptions} options
 * @param {(items: any[], streams: Stream[]) => void} deliver Hands a batch's items to their streams.
 */
function open(sources, url, options, deliver) {
  const over = new AbortController();
  /** @type {Stream[]} */
  const streams = sources.map(
    (source) => new Stream(source, options, () => streams.every((it) => it.isOver) && over.abort()),
  );
  /** @type {(state: api.StreamState, error?: Error) => void} */
  const updateAll = (state, error) => {
    for (const stream of streams) stream.update(state, [], error);
  };
  const { token, pauseWhenHidden, signal, parse = JSON.parse } = options;

  async function read() {
    if (signal?.aborted) return updateAll("stopped");
    signal?.addEventListener("abort", () => updateAll("stopped"), { signal: over.signal });
    const connection = { token, pauseWhenHidden, signal: over.signal };
    for await (const { batch, trouble } of events(url, connection)) {
      const items = batch?.map((data) => parse(data));
      if (items) deliver(items, streams);
      else updateAll("reconnecting", trouble);
    }
    updateAll("ended");
  }

  read().catch((error) => updateAll("failed", error));
  return streams;
}

/** @type {typeof api.follow} */
export const follow = (source, options = {}) => {
  const url = urlOf(`${source}/records`, options.query, options);
  return open([source], url, options, (records, [stream]) => stream.update("live", records))[0];
};

/** @type {typeof api.followAll} */
export const followAll = (sources, options = {}) => {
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
};
