// Calls to the public API, with the token that this tab was given.

import { TailraceError } from "../sse.js";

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

async function call(url, { signal, ...request }) {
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
