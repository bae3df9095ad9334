// Calls to the public API, with the token that this tab was given.

import { isTransient, TailraceError } from "../sse.js";

const NAMESPACES = new URL("../../api/v1/namespaces", import.meta.url).href;
const TOKEN_KEY = "tailrace.token";
const TIMEOUT_MS = 20_000;

export const token = {
  get: () => sessionStorage.getItem(TOKEN_KEY),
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
  const text = new URLSearchParams(Object.entries(query).filter(([, value]) => value)).toString();
  return text && `?${text}`;
}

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
    post: (below, query, json) =>
      call(`${url}/${below}${queryString(query)}`, { method: "POST", body: json }),
  };
}
