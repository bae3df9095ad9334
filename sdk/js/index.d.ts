// biome-ignore-all lint/suspicious/noExplicitAny: bodies and messages are the application's JSON.

export interface DataRecord<Body = any> {
  kind: "data";
  offset: number;
  time: string;
  body: Body;
  topic: string | null;
  metadata: Record<string, any> | null;
  producer_id: string | null;
  attempt: number;
  /** A small number for one producer in one attempt. */
  writer: number;
}

/** Takes back each earlier record of a listed writer, at or after its `from_offset`. */
export interface SupersededRecord {
  kind: "superseded";
  offset: number;
  time: string;
  cause: "activity_retry" | "task_failed" | "run_retry" | "reset";
  withdrawn: { writer: number; from_offset: number }[];
}

export interface Failure {
  message: string;
  type?: string | null;
  details?: any;
  cause?: Failure | null;
}

/** The last record: how the stream ended. */
export interface CloseRecord {
  kind: "close";
  offset: number;
  time: string;
  status: "completed" | "failed" | "canceled" | "terminated" | "timed_out";
  result?: any;
  failure?: Failure | null;
}

export type StreamRecord<Body = any> = DataRecord<Body> | SupersededRecord | CloseRecord;

export type StreamState = "connecting" | "live" | "reconnecting" | "ended" | "failed" | "stopped";

export interface Stream<Body = any> {
  readonly source: string;
  /** The data records that stand: those that were withdrawn are gone. */
  readonly records: DataRecord<Body>[];
  readonly state: StreamState;
  /** Whether the state is `ended`, `failed` or `stopped`. */
  readonly isOver: boolean;
  readonly close: CloseRecord | null;
  /** Why it is reconnecting, or has failed. */
  readonly error: Error | null;
  /** Resolves with the close, or null if it stopped short of one. Rejects if it fails. */
  readonly done: Promise<CloseRecord | null>;
  stop(): void;
}

/** A token, or a function that fetches one. That is called again when its token expires. */
export type Token = string | (() => string | Promise<string>);

type QueryValue = string | number | boolean;

export interface FollowOptions<Body = any> {
  /** By default the server that this module came from, or else `http://127.0.0.1:7280`. */
  server?: string;
  /** By default `default`. */
  namespace?: string;
  token?: Token;
  /** The read's parameters, such as `topic`, `last_n`, `from_offset` or `create_wait`. */
  query?: Record<string, QueryValue | QueryValue[] | null | undefined>;
  /** Called after each batch of records, and when the state changes. */
  onChange?(stream: Stream<Body>): void;
  /** Called for each record. `withdrawn` lists the records that a `superseded` one took back. */
  onRecord?(record: StreamRecord<Body>, withdrawn: DataRecord<Body>[], stream: Stream<Body>): void;
  /** How many of the newest records to keep: 1,000,000 by default. */
  maxRecords?: number;
  /** Gives up the connection while the tab is hidden, and catches up afterwards. */
  pauseWhenHidden?: boolean;
  /** Stops following. */
  signal?: AbortSignal;
  /** A replacement for `JSON.parse`. */
  parse?(text: string): any;
}

/** Follows one stream. `source` is its path below the namespace, with ids percent-encoded. */
export function follow<Body = any>(source: string, options?: FollowOptions<Body>): Stream<Body>;

/** Follows up to 100 streams on one connection, and gives them in the order of `sources`. */
export function followAll<Body = any>(
  sources: string[],
  options?: FollowOptions<Body>,
): Stream<Body>[];

export interface Problem {
  message: string;
  code: string;
  reason: string;
  details?: any;
}

/** What the server refused. Branch on `reason`, such as `stream_expired`. */
export class TailraceError extends Error {
  constructor(problem: Problem);
  code: string;
  reason: string;
  details?: any;
}

type Resolvable<T> = T | (() => T | Promise<T>);

/** What the transport uses of `useChat`'s result, or of a `Chat`. */
export interface ChatHandle {
  readonly id: string;
  messages: any[];
  setMessages?(change: (messages: any[]) => any[]): void;
  resumeStream(options?: { metadata?: unknown }): Promise<void>;
}

export interface ChatTransportOptions {
  /**
   * Gives the chat that uses this transport, since only that can start a message over. It may be
   * left out only to call `transcript` or `stop`. Its result is a `ChatHandle`: typed so, it would
   * make the type of `const chat = useChat(…)` depend on itself.
   */
  chat?(): any;
  /** Where `chat_router` is: `/api/chat` by default. */
  api?: string;
  /** The major version of `ai`. By default it is the router's `ai_sdk_version`. */
  version?: 6 | 7;
  /**
   * For a backend without `chat_router`: the URL of the `/records/ai-sdk` route that holds the
   * chat's answer. Your `api` then starts the work, and redirects there with a 303.
   */
  streamUrl?(chatId: string): string | Promise<string>;
  headers?: Resolvable<HeadersInit>;
  /** More fields for each POST. The workflow finds them in `turn.data`. */
  body?: Resolvable<object>;
  credentials?: RequestCredentials;
  fetch?: typeof fetch;
  /** How long to go on trying while the backend is unreachable: 120,000 by default. */
  retryTimeoutMs?: number;
}

export interface ChatCall {
  chatId: string;
  abortSignal?: AbortSignal | undefined;
  headers?: HeadersInit | undefined;
  body?: object | undefined;
  metadata?: unknown;
}

export interface ChatPost extends ChatCall {
  messages: unknown[];
  trigger: "submit-message" | "regenerate-message";
  messageId: string | undefined;
}

export interface Transcript<Message = any> {
  messages: Message[];
  /** While it is `running`, give `useChat` the option `resume: true`. */
  status: "idle" | "running" | "waiting" | "ended";
  /** Whether there are turns before these. */
  hasEarlier: boolean;
}

/** A transport for `useChat` that reads an answer again after a withdrawal or a lost connection. */
export class ChatTransport {
  constructor(options?: ChatTransportOptions);
  readonly resumeStreamIsReplay: boolean;
  sendMessages(post: ChatPost): Promise<ReadableStream<any>>;
  reconnectToStream(call: ChatCall): Promise<ReadableStream<any> | null>;
  /** The last `turns` of a chat, 200 by default, or those `before` one of the person's messages. */
  transcript<Message = any>(
    chatId: string,
    page?: { turns?: number; before?: string },
  ): Promise<Transcript<Message>>;
  /** Stops the answer itself. `useChat`'s own `stop` only stops listening to it. */
  stop(chatId: string): Promise<void>;
}
