// Calls to the public API, with the token that this tab was given.

import { isTransient, TailraceError } from "../sse.js";

const NAMESPACES = new URL("../../api/v1/namespaces", import.meta.url).href;
const TOKEN_KEY = "tailrace.token";
const TIMEOUT_MS = 20_000;

export const token = {
  get: () => sessionStorage.getItem(TOKEN_KEY),
  clear: () => sessionStorage.removeItem(TOKEN_KEY),
  set: (text) => sessionStorage.setItem(TOKEN_KEY, text),
};

/** Reads JSON, keeping the digits of integers that a double would round. */
export function parseExactly(text) {
  if (!JSON.rawJSON || !/[:,[]-?\d{16}/.test(text)) return JSON.parse(text);
  return JSON.parse(text, (_, value, { source }) =>
    Number.isInteger(value) && !Number.isSafeInteger(value) ? JSON.rawJSON(source) : value,
  );
}

/** A template tag that percent-encodes what is put in: path`workflows/${id}`. */
export function path(parts, ...ids) {
  return String.raw({ raw: parts }, ...ids.map(encodeURIComponent));
}

export function queryString(query = {}) {
  const given = Object.entries(query).filter(([, value]) => value || value === 0);
  const text = new URLSearchParams(given).toString();
  return text && `?${text}`;
}

export const newRequestId = () =>
  [...crypto.getRandomValues(new Uint32Array(2))].map((it) => it.toString(36)).join("");

/** A request's body. `input` is JSON, and goes as it was typed, so that integers keep their digits. */
export function bodyOf(fields = {}, input = "") {
  if (!input) return JSON.stringify(fields);
  try {
    JSON.parse(input);
  } catch (error) {
    throw new Error(`The input must be JSON, with text in double quotes. ${error.message}`);
  }
  return `${JSON.stringify(fields).slice(0, -1)},"input":${input}}`;
}

/** A read's answer, or null if there is no such thing. */
export const orNull = (read) =>
  read.catch((error) => (error.code === "not_found" ? null : Promise.reject(error)));

function unreachable() {
  throw new TailraceError({ message: "The server cannot be reached.", code: "unavailable" });
}

// No route has this path. It becomes one if a proxy decodes it.
const DECODING_PROBE = NAMESPACES.replace(/\/namespaces$/, "%2Fnamespaces?page_size=1");
let keepsSlashes = false;

/** Behind a proxy that decodes paths, a call for the stream `v/close` would close `v`. */
async function checkSlashes(signal) {
  try {
    await send(DECODING_PROBE, { signal });
  } catch (error) {
    if (isTransient(error) || error.code === "unauthenticated") throw error;
    keepsSlashes = true;
    return;
  }
  throw new TailraceError({
    code: "failed_precondition",
    reason: "proxy_decodes_path",
    message:
      "A proxy turns %2F into /, so an id with a slash would name something else. Make it pass " +
      "the path on unchanged, as docs/proxies.md shows for nginx.",
  });
}

async function call(url, request) {
  if (!keepsSlashes && new URL(url).pathname.includes("%2F")) await checkSlashes(request.signal);
  return send(url, request);
}

async function send(url, { signal, ...request }) {
  const response = await fetch(url, {
    ...request,
    headers: token.get() ? { Authorization: `Bearer ${token.get()}` } : {},
    signal: AbortSignal.any([AbortSignal.timeout(TIMEOUT_MS), signal ?? []].flat()),
    cache: "no-store",
  }).catch(unreachable);
  if (!response.ok) throw await TailraceError.from(response);
  return parseExactly(await response.text().catch(unreachable));
}

export async function namespaceNames() {
  const { namespaces } = await call(`${NAMESPACES}?page_size=1000`, {});
  return namespaces.map(({ name }) => name);
}

/** One namespace's calls. Its reads end when `signal` aborts; its writes are seen through. */
export function namespaceApi(namespace, signal) {
  const url = `${NAMESPACES}/${encodeURIComponent(namespace)}`;
  return {
    url,
    get: (below, query) => call(`${url}/${below}${queryString(query)}`, { signal }),
    describe: () => call(url, { signal }),
    send: (method, below, query, body) =>
      call(`${url}/${below}${queryString(query)}`, { method, body }),
  };
}
