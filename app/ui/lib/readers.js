// Three ways to fill a stream view: follow the end, read a page at an offset, or search.
// Each holds a bounded part of the stream, however long that is.

import { isTransient, pause } from "../sse.js";
import { follow } from "../tailrace.js";
import { parseExactly, token } from "./api.js";
import { number, textOf } from "./format.js";
import { Log, MAX_RECORDS } from "./log.js";

export const PAGE_RECORDS = 1000;
const NEWEST_RECORDS = 5000;
const MAX_MATCHES = 200;
const RETRY_MS = 1000;

export class Reader {
  /** One of connecting, live, reconnecting, reading, ended and failed. */
  state = "connecting";
  close = null;
  error = null;
  /** The first offset that a page or a search has not read. */
  next = null;
  #stopping = new AbortController();

  /** `query` goes with every read. `summary` is the stream as the API last described it. */
  constructor(page, source, summary, query, onChange) {
    Object.assign(this, { page, source, summary, onChange });
    this.query = { ...query, incarnation: summary.incarnation };
    this.signal = AbortSignal.any([page.signal, this.#stopping.signal]);
    this.log = new Log(summary.base_offset);
  }

  stop() {
    this.#stopping.abort();
  }

  followNewest() {
    this.#run(async () => {
      const from = await this.#startOfNewest();
      const log = Object.assign(this.log, { from });
      follow(this.source, {
        namespace: this.page.namespace,
        // With no offset, trimming cannot get ahead of a stream that is read from its start.
        query: { ...this.query, from_offset: from > this.summary.base_offset ? from : null },
        token: token.get(),
        signal: this.signal,
        pauseWhenHidden: true,
        maxRecords: 2 * MAX_RECORDS,
        parse: parseExactly,
        onRecord: (record, withdrawn) => {
          log.add(record);
          log.withdraw(withdrawn);
          const sawAll = record.withdrawn?.every((it) => it.from_offset >= log.from);
          if (sawAll && !this.query.topic) log.countsWithdrawn.set(record, withdrawn.length);
        },
        onChange: ({ state, close, error }) => this.#update({ state, close, error }),
      });
    });
  }

  readPage(from) {
    this.#run(async () => {
      const { base_offset, head_offset } = await this.#describe();
      if (from < base_offset || from >= head_offset) {
        const kept = `${number(base_offset)} to ${number(head_offset - 1)}`;
        const has = head_offset > base_offset ? `has the offsets ${kept}` : "keeps no records";
        throw new Error(`There is no record at offset ${number(from)}. The stream ${has}.`);
      }
      const { records, next_offset } = await this.#read({ from_offset: from });
      this.log.from = from;
      await this.#keep(records);
      this.#update({ state: "ended", next: next_offset });
    });
  }

  /** Reads on until it has a page of records that hold `text`, in any case, or is at the end. */
  search(text, from) {
    const needle = text.toLowerCase();
    // A body is compared as compact JSON, and may have been copied from where it is indented.
    const compact = needle.replace(/([:,[{])\s+|\s+(?=[\]}])/g, "$1");
    const matches = ({ kind, topic, body }) => {
      const whole = kind === "data" ? `${topic ?? ""}\n${textOf(body)}`.toLowerCase() : "";
      return whole.includes(needle) || (typeof body !== "string" && whole.includes(compact));
    };
    this.#run(async () => {
      const { base_offset, head_offset } = await this.#describe();
      this.log.from = this.next = Math.max(from ?? 0, base_offset);
      while (this.next < head_offset && this.log.dataCount < MAX_MATCHES) {
        const { records, next_offset } = await this.#read({ from_offset: this.next });
        await this.#keep(records.filter(matches));
        this.#update({ state: "reading", next: next_offset });
      }
      this.#update({ state: "ended" });
    });
  }

  async #describe() {
    this.summary = await this.#get(this.source, { run_id: this.query.run_id });
    return this.summary;
  }

  async #startOfNewest() {
    const { base_offset, head_offset } = this.summary;
    const from = Math.max(base_offset, head_offset - NEWEST_RECORDS);
    if (from === base_offset || !this.query.topic) return from;
    const { records } = await this.#read({ last_n: NEWEST_RECORDS, max_records: 1 });
    return Math.min(from, records[0]?.offset ?? from);
  }

  /** The marker that withdrew a record may be far ahead, so the server is asked which stand. */
  async #keep(records) {
    if (!records.length) return;
    const range = { from_offset: records[0].offset, to_offset: records.at(-1).offset + 1 };
    const standing = await this.#read({ ...range, skip_withdrawn: true });
    const offsets = new Set(standing.records.map(({ offset }) => offset));
    for (const record of records) this.log.add(record);
    this.log.withdraw(records.filter((it) => it.kind === "data" && !offsets.has(it.offset)));
  }

  #read(query) {
    return this.#get(`${this.source}/records`, { ...this.query, ...query });
  }

  async #get(below, query) {
    for (;;) {
      this.signal.throwIfAborted();
      try {
        return await this.page.api.get(below, query);
      } catch (error) {
        if (!isTransient(error)) throw error;
        this.#update({ state: "reconnecting" });
        await pause(RETRY_MS, this.signal);
      }
    }
  }

  #run(read) {
    read().catch((error) => this.#update({ state: "failed", error }));
  }

  #update(fields) {
    if (this.signal.aborted) return;
    Object.assign(this, fields);
    this.onChange();
  }
}
