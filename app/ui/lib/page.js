// One visit to one address: `#/NAMESPACE/` and then the thing's own path in the API.

import { pause, untilVisible } from "../sse.js";
import { namespaceApi, queryString } from "./api.js";

const REFRESH_MS = 2000;
const LEVELS = ["read", "write", "admin"];

// By name. A new token reloads the tab, and so empties this.
const namespaces = new Map();

export function address(namespace, below, query) {
  return `#/${encodeURIComponent(namespace)}/${below}${queryString(query)}`;
}

function decoded(segment) {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

export class Page {
  #leaving = new AbortController();
  #napping = new AbortController();
  #report;

  /** `report` is told each refresh's error, or null when one went well. */
  constructor(hash, report) {
    const [, location = "", search = ""] = hash.match(/^#\/([^?]*)\??(.*)$/) ?? [];
    [this.namespace, ...this.segments] = location.split("/").map(decoded);
    this.path = this.segments.map(encodeURIComponent).join("/");
    this.query = Object.fromEntries(new URLSearchParams(search));
    this.hash = hash;
    this.signal = this.#leaving.signal;
    this.api = namespaceApi(this.namespace, this.signal);
    this.#report = (error) => this.signal.aborted || report(error);
  }

  link(below, query) {
    return address(this.namespace, below, query);
  }

  /** Puts a choice into the address, for a reload or a shared link, without leaving the page. */
  remember(choices) {
    Object.assign(this.query, choices);
    this.hash = this.link(this.path, this.query);
    history.replaceState(history.state, "", this.hash);
  }

  /** Whether the token has this level of access here. It is known by the time of a `load`. */
  may(level) {
    return LEVELS.indexOf(namespaces.get(this.namespace).access) >= LEVELS.indexOf(level);
  }

  get settings() {
    return namespaces.get(this.namespace).settings;
  }

  /** Makes a change, and shows it at once. */
  async write(method, below, query, body) {
    const answer = await this.api.send(method, below, query, body);
    this.#napping.abort();
    return answer;
  }

  /** After an action. A reader who has gone elsewhere meanwhile is left there. */
  goTo(hash) {
    if (!this.signal.aborted) location.assign(hash);
  }

  /**
   * Calls `load` again and again while the page is seen; it may return how long to wait. Short
   * requests hold no connection, and a browser has only six for all its tabs.
   */
  async keepFresh(load) {
    while (!this.signal.aborted) {
      this.#napping = new AbortController();
      let waitMs;
      try {
        if (this.namespace && !namespaces.has(this.namespace))
          namespaces.set(this.namespace, await this.api.describe());
        waitMs = await load();
        this.#report(null);
      } catch (error) {
        this.#report(error);
      }
      await pause(waitMs ?? REFRESH_MS, this.#napping.signal);
      await untilVisible(this.signal);
    }
  }

  leave() {
    this.#leaving.abort();
    this.#napping.abort();
  }
}
