// A transport for the AI SDK's useChat that resumes by itself.
//
// A response can only add to its message. So when text is withdrawn beyond the reach of
// `reset-step`, or the connection breaks, the transport opens a replay of the answer and hands it
// to the chat's `resumeStream()`, which builds the message anew. The first response stays open
// until the answer is over: ending it sooner would show the chat as ready, or as failed.

import { backOff, Connection, isTransient, TailraceError } from "./sse.js";

/** @import * as api from "../index.js" */
/** @typedef {{type: string, messageId?: string, errorText?: string}} Chunk */
/** @typedef {{connection: Connection, start: Chunk, rest: AsyncGenerator<Chunk>}} Opened */

// The server's words, in tailrace/contrib/ui/translation.py.
const REPLAY = "This answer has changed or was interrupted. Reload to see the rest.";
const UNREACHABLE = "The chat cannot be reached. Please try again.";
const DEFAULT_RETRY_TIMEOUT_MS = 120_000;
// A connection that lasted this long ends an outage.
const STEADY_MS = 1000;
const UNREACHABLE_STATUSES = [502, 503, 504];
const LAST_CHUNKS = ["finish", "error", "abort"];

/** One answer, across all the responses that show it. */
class Answer {
  /** @type {Opened | null} */
  replay = null;
  /** @type {Error | null} */
  error = null;
  failures = 0;
  lastSteadyTime = Date.now();
  end = () => {};
  over = new Promise((resolve) => {
    this.end = () => resolve(null);
  });

  /** @param {api.ChatCall} call */
  constructor({ chatId, headers }) {
    this.call = { chatId, headers };
  }
}

export class ChatTransport {
  resumeStreamIsReplay = true;
  #options;

  /** @param {api.ChatTransportOptions} [options] */
  constructor(options = {}) {
    this.#options = options;
  }

  /** @returns {api.ChatHandle} */
  #chat() {
    const chat = this.#options.chat?.();
    if (chat) return chat;
    throw new TypeError("ChatTransport needs `chat`: a function that gives useChat's result.");
  }

  /** @param {api.ChatPost} post */
  async sendMessages(post) {
    // Now, and not at the first withdrawal.
    this.#chat();
    const { chatId: id, messages, trigger, messageId } = post;
    // The id makes a repeat harmless. The router has the earlier messages.
    const own = { requestId: randomId(), messages: messages.slice(-1) };
    const extra = { ...(await resolved(this.#options.body)), ...post.body };
    const isRouter = !this.#options.streamUrl;
    const fields = { ...extra, id, trigger, messageId, ...(isRouter ? own : { messages }) };
    const answer = new Answer(post);
    const send = () => this.#open(this.#url(""), post, JSON.stringify(fields));
    const opened = await (isRouter ? this.#retry(answer, post.abortSignal, send) : send());
    if (!opened) throw new Error("The chat's backend sent no answer.");
    return this.#stream(answer, opened, post.abortSignal);
  }

  /** @param {api.ChatCall} call */
  async reconnectToStream(call) {
    const answer = call.metadata instanceof Answer ? call.metadata : new Answer(call);
    // By its id, because it may have ended since the transcript was read.
    const last = this.#chat().messages.at(-1);
    const runningId = last?.metadata?.status === "running" ? last.id : undefined;
    const opened = answer.replay ?? (await this.#reopen(answer, runningId, call.abortSignal));
    if (!opened) return null;
    this.#clear(opened.start.messageId);
    return this.#stream(answer, opened, call.abortSignal);
  }

  /** @type {api.ChatTransport["transcript"]} */
  transcript = async (chatId, page = {}) => {
    const url = this.#url(`/${encodeURIComponent(chatId)}`, page);
    return (await this.#fetch(url, { chatId }, { cache: "no-store" })).json();
  };

  /** @param {string} chatId */
  async stop(chatId) {
    const url = this.#url(`/${encodeURIComponent(chatId)}/stop`);
    await this.#fetch(url, { chatId }, { method: "POST" });
  }

  /**
   * @param {Answer} answer
   * @param {Opened} opened
   * @param {AbortSignal} [signal]
   */
  #stream(answer, opened, signal) {
    const canceled = new AbortController();
    const unwanted = AbortSignal.any(signal ? [signal, canceled.signal] : [canceled.signal]);
    if (unwanted.aborted) opened.connection.drop();
    unwanted.addEventListener("abort", opened.connection.drop);
    const chunks = this.#chunks(answer, opened, unwanted);
    /** @type {UnderlyingDefaultSource<Chunk>} */
    const source = {
      async pull(controller) {
        const { value, done } = await chunks.next();
        if (done) controller.close();
        else controller.enqueue(value);
      },
      cancel(reason) {
        // The chat could not take a chunk, or it was an error.
        if (!signal?.aborted) answer.error ??= reason;
        canceled.abort();
      },
    };
    return new ReadableStream(source, { highWaterMark: 0 });
  }

  /**
   * @param {Answer} answer
   * @param {Opened} opened
   * @param {AbortSignal} [signal]
   */
  async *#chunks(answer, { connection, start, rest }, signal) {
    const openTime = Date.now();
    try {
      yield start;
      for await (const chunk of rest) {
        if (chunk.errorText === REPLAY) break;
        if (chunk.type === "error") answer.error = new Error(chunk.errorText);
        yield chunk;
        if (LAST_CHUNKS.includes(chunk.type)) return;
      }
    } catch {
      // The connection broke, and a replay follows.
    } finally {
      connection.drop();
    }
    if (Date.now() - openTime > STEADY_MS)
      [answer.failures, answer.lastSteadyTime] = [0, Date.now()];
    await this.#handOver(answer, start.messageId, signal);
    await answer.over;
    throw answer.error ?? new DOMException("A replay took this response's place.", "AbortError");
  }

  /**
   * @param {Answer} answer
   * @param {string | undefined} messageId
   * @param {AbortSignal} [signal]
   */
  async #handOver(answer, messageId, signal) {
    try {
      const replay = await this.#reopen(answer, messageId, signal);
      if (!replay) throw new Error(REPLAY);
      const chat = this.#chat();
      if (chat.id !== answer.call.chatId) {
        replay.connection.drop();
        return answer.end();
      }
      answer.replay = replay;
      const endIfLast = () => answer.replay === replay && answer.end();
      chat.resumeStream({ metadata: answer }).then(endIfLast, endIfLast);
    } catch (error) {
      if (!signal?.aborted) answer.error = /** @type {Error} */ (error);
      throw error;
    }
  }

  /**
   * Some versions of useChat would go on from the parts that the message has.
   * @param {string | undefined} messageId
   */
  #clear(messageId) {
    const chat = this.#chat();
    /** @param {{id: string}[]} messages */
    const cleared = (messages) =>
      messages.map((it) => (it.id === messageId ? { ...it, parts: [] } : it));
    if (chat.setMessages) chat.setMessages(cleared);
    else chat.messages = cleared(chat.messages);
  }

  /**
   * @param {Answer} answer
   * @param {string | undefined} message
   * @param {AbortSignal} [abortSignal]
   */
  #reopen(answer, message, abortSignal) {
    const { chatId } = answer.call;
    return this.#retry(answer, abortSignal, async () => {
      const given = await this.#options.streamUrl?.(chatId);
      const url = given ?? this.#url(`/${encodeURIComponent(chatId)}/stream`, { message });
      return this.#open(url, { ...answer.call, abortSignal });
    });
  }

  /**
   * @param {Answer} answer
   * @param {AbortSignal | undefined} abortSignal
   * @param {() => Promise<Opened | null>} attempt
   */
  async #retry(answer, abortSignal, attempt) {
    const signal = abortSignal ?? new AbortController().signal;
    const { retryTimeoutMs = DEFAULT_RETRY_TIMEOUT_MS } = this.#options;
    for (let cause; ; ) {
      signal.throwIfAborted();
      if (answer.failures && Date.now() - answer.lastSteadyTime > retryTimeoutMs) {
        throw new Error(UNREACHABLE, { cause });
      }
      if (answer.failures++) await backOff(answer.failures - 1, signal);
      try {
        return await attempt();
      } catch (error) {
        if (!isTransient(error)) throw error;
        cause = error;
      }
    }
  }

  /**
   * Resolves once the first chunk has come, or with null if no answer is running.
   * @param {string} url
   * @param {api.ChatCall} call
   * @param {string} [body]
   * @returns {Promise<Opened | null>}
   */
  async #open(url, call, body) {
    call.abortSignal?.throwIfAborted();
    const connection = new Connection();
    call.abortSignal?.addEventListener("abort", connection.drop);
    try {
      const method = body ? "POST" : "GET";
      const response = await this.#fetch(url, call, { method, body, signal: connection.signal });
      if (response.status === 204) {
        connection.drop();
        return null;
      }
      const rest = chunksOf(connection, response);
      const { value: start } = await rest.next();
      if (start?.type !== "start") throw new Error(UNREACHABLE);
      return { connection, start, rest };
    } catch (error) {
      connection.drop();
      throw error;
    } finally {
      call.abortSignal?.removeEventListener("abort", connection.drop);
    }
  }

  /**
   * @param {string} url
   * @param {api.ChatCall} call
   * @param {RequestInit} init
   */
  async #fetch(url, call, init) {
    const { credentials, fetch = globalThis.fetch } = this.#options;
    const headers = new Headers(await resolved(this.#options.headers));
    for (const [name, value] of new Headers(call.headers)) headers.set(name, value);
    if (init.body) headers.set("Content-Type", "application/json");
    const response = await fetch(url, { ...init, headers, credentials });
    if (!response.ok) throw await refusalOf(response);
    return response;
  }

  /**
   * @param {string} path
   * @param {Record<string, string | number | undefined>} query
   */
  #url(path, query = {}) {
    const { api = "/api/chat", version } = this.#options;
    const [root, given] = api.split("?");
    const parameters = new URLSearchParams(given);
    for (const [name, value] of Object.entries({ version, ...query })) {
      if (value !== undefined) parameters.set(name, String(value));
    }
    return `${root.replace(/\/$/, "")}${path}?${parameters}`.replace(/\?$/, "");
  }
}

/**
 * @param {Connection} connection
 * @param {Response} response
 * @returns {AsyncGenerator<Chunk>}
 */
async function* chunksOf(connection, response) {
  for await (const events of connection.read(response)) {
    for (const { data } of events) if (data) yield JSON.parse(data);
  }
}

/**
 * An error whose message a person can read: never JSON, or a proxy's page.
 * @param {Response} response
 */
async function refusalOf(response) {
  const { status, headers } = response;
  const isPlain = headers.get("Content-Type")?.startsWith("text/plain");
  const problem = isPlain
    ? { message: await response.text() }
    : await response.json().catch(() => {});
  const message = problem?.message || `The chat's backend answered with HTTP ${status}.`;
  const code = UNREACHABLE_STATUSES.includes(status) ? "unavailable" : "unknown";
  return new TailraceError({ message, code, reason: problem?.reason ?? code, details: { status } });
}

/**
 * @template {object} T
 * @param {T | (() => T | Promise<T>) | undefined} value
 * @returns {Promise<T | undefined>}
 */
async function resolved(value) {
  return typeof value === "function" ? /** @type {() => T} */ (value)() : value;
}

/** `crypto.randomUUID` is missing from pages that are served over plain HTTP. */
function randomId() {
  return crypto.getRandomValues(new Uint32Array(4)).join("-");
}
