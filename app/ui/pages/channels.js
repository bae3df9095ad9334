// The list of independent channels, and any one channel with the health of its listeners.

import { path } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { counted, number, preview } from "../lib/format.js";
import { listenerHealth } from "../lib/health.js";
import {
  badge,
  card,
  channelLink,
  channelPath,
  empty,
  facts,
  heading,
  listLink,
  relativeTime,
  runLink,
  section,
  table,
} from "../parts/blocks.js";
import { actionButton } from "../parts/buttons.js";
import { pagedList } from "../parts/paged-list.js";

const MAX_NOTIFICATIONS = 50;
const MAX_LISTENERS = 100;

export function channelsPage(page) {
  return pagedList(page, {
    title: "Channels",
    items: "channels",
    keyOf: ({ channel }) => channel,
    buttons: () => h("a.button", { href: page.link("webhooks") }, "Failing webhooks"),
    columns: {
      "Channel.main": (it) => channelLink(page, it),
      Webhooks: (it) =>
        it.failing_count > 0 && h("span.badge.bad", `${number(it.failing_count)} failing`),
      "Latest position": ({ latest }) => latest?.position,
      "Latest counter.right": ({ latest }) => latest && String(latest.counter),
      "Listeners.right": (it) => number(it.listener_count),
      "Retained.right": (it) => number(it.retained_count),
    },
    blank: empty(
      "No channels yet",
      "A channel carries hints that something has moved on. Its first notification creates it.",
      h("pre", `curl ${page.api.url}/channels/orders/notify -d '{"position": "page-7"}'`),
    ),
  });
}

function trouble({ attempts, last_error, in_flight_counter, next_attempt_time }) {
  if (!last_error) return null;
  if (!in_flight_counter) return `${last_error} · the server gave up after a day`;
  const next = next_attempt_time && [", next ", relativeTime(next_attempt_time)];
  return [last_error, attempts > 0 && ` · ${counted(attempts, "attempt")}`, next];
}

function retryButton(page, listener) {
  const below = `${channelPath(listener)}/${path`listeners/${listener.listener_id}`}/retry-now`;
  const retry = () => page.write("POST", below, { run_id: listener.linked_to?.run_id });
  return listener.last_error && !listener.has_ended && actionButton(page, "Retry now", retry);
}

/** For listeners that also have their `channel` and its `linked_to`. */
export function listenerColumns(page) {
  return {
    "Listener.wrap": (it) => it.url ?? runLink(page, it),
    Health: (it) => badge(listenerHealth(it)),
    "Last error.wrap": trouble,
    "Delivered.right": (it) => it.delivered_counter,
    ".right": (it) => retryButton(page, it),
  };
}

export function webhooksPage(page) {
  return pagedList(page, {
    title: "Failing webhooks",
    source: "failing-callbacks",
    items: "callbacks",
    keyOf: (it) => JSON.stringify([it.linked_to, it.channel, it.listener_id]),
    columns: { "Channel.main": (it) => channelLink(page, it), ...listenerColumns(page) },
    blank: empty(
      "No webhook is failing",
      "One is listed from a failed post until one is delivered.",
    ),
  });
}

function listenerTable(page, { listeners, channel, linked_to }) {
  const worstFirst = listeners.toSorted((a, b) => Boolean(b.last_error) - Boolean(a.last_error));
  const shown = worstFirst.slice(0, MAX_LISTENERS).map((it) => ({ ...it, channel, linked_to }));
  const left = listeners.length - shown.length;
  return [
    table(shown, (it) => `${it.kind} ${it.listener_id ?? it.run_id}`, listenerColumns(page)),
    left > 0 && h("p.blank", `and ${number(left)} more`),
  ];
}

function notificationTable(notifications) {
  return table(notifications.toReversed(), ({ counter }) => String(counter), {
    "Counter.main": (it) => it.counter,
    Position: (it) => it.position,
    Metadata: ({ metadata }) => Object.keys(metadata).length > 0 && h("code", preview(metadata)),
  });
}

function countedSection(title, count, content, blank) {
  return section(
    title,
    count > 0 && h("span.quiet", number(count)),
    content || h("p.blank", blank),
  );
}

export function channelPage(page) {
  const content = h("div.stack");
  const { run_id } = page.query;
  let [seen, seenIncarnation] = [[], null];

  page.keepFresh(async () => {
    const channel = await page.api.get(page.path, { run_id });
    const { listeners, linked_to, latest, incarnation } = channel;
    if (incarnation !== seenIncarnation) [seen, seenIncarnation] = [[], incarnation];
    const after_counter = seen.at(-1)?.counter ?? 0;
    if (latest?.counter > after_counter) {
      const news = await page.api.get(`${page.path}/notifications`, { run_id, after_counter });
      seen = [...seen, ...news.notifications].slice(-MAX_NOTIFICATIONS);
    }
    const trail = linked_to ? runLink(page, linked_to) : listLink(page, "channels", "Channels");
    const details = facts({
      Kind: channel.kind,
      "Latest counter": latest?.counter,
      Position: latest?.position,
      Retained: number(channel.retained_count),
    });
    const sections = h(
      "div.stack",
      countedSection(
        "Listeners",
        channel.listener_count,
        listeners.length > 0 && listenerTable(page, channel),
        "No workflow or callback listens.",
      ),
      countedSection(
        "Latest notifications",
        seen.length,
        seen.length > 0 && notificationTable(seen),
        "None so far.",
      ),
    );
    render(
      content,
      heading([trail], channel.channel),
      h("div.columns", sections, card("Details", details)),
    );
  });
  return [content];
}
