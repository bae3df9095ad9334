// The list of independent channels, and any one channel with the health of its listeners.

import { path } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { counted, number, preview } from "../lib/format.js";
import { badge, card, empty, facts, heading, link, relativeTime, table } from "../parts/blocks.js";
import { pagedList } from "../parts/paged-list.js";

const MAX_NOTIFICATIONS = 50;
const MAX_LISTENERS = 100;

export function channelsPage(page) {
  return pagedList(page, {
    title: "Channels",
    items: "channels",
    keyOf: ({ channel }) => channel,
    columns: {
      "Channel.main": ({ channel }) => link(page.link(path`channels/${channel}`), channel),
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

const runLink = (page, { workflow_id, run_id }) =>
  link(page.link(path`workflows/${workflow_id}`, { run_id }), workflow_id);

function healthOf({ kind, attempts, in_flight_counter, pending_counter }) {
  if (kind === "workflow") return "subscribed";
  if (attempts) return "failing";
  return (in_flight_counter ?? pending_counter) ? "delivering" : "healthy";
}

function trouble({ attempts, last_error, next_attempt_time }) {
  const next = next_attempt_time && [", next ", relativeTime(next_attempt_time)];
  return attempts > 0 && [last_error, " · ", counted(attempts, "attempt"), next];
}

function listenerTable(page, listeners) {
  const worstFirst = listeners.toSorted((a, b) => (b.attempts ?? -1) - (a.attempts ?? -1));
  return table(
    worstFirst.slice(0, MAX_LISTENERS),
    (it) => `${it.kind} ${it.listener_id ?? it.run_id}`,
    {
      "Listener.main": (it) => it.url ?? runLink(page, it),
      Health: (it) => badge(healthOf(it)),
      "Last error.wrap": trouble,
      "Delivered.right": (it) => it.delivered_counter,
    },
  );
}

function notificationTable(notifications) {
  return table(notifications.toReversed(), ({ counter }) => String(counter), {
    "Counter.main": (it) => it.counter,
    Position: (it) => it.position,
    Metadata: ({ metadata }) => Object.keys(metadata).length > 0 && h("code", preview(metadata)),
  });
}

function section(title, count, content, blank) {
  const head = h("div.title", h("h2", title), count > 0 && h("span.quiet", number(count)));
  return h("section.card.flush", { "aria-label": title }, head, content || h("p.blank", blank));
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
    const trail = linked_to ? runLink(page, linked_to) : link(page.link("channels"), "Channels");
    const details = facts({
      Kind: channel.kind,
      "Latest counter": latest?.counter,
      Position: latest?.position,
      Retained: number(channel.retained_count),
    });
    const sections = h(
      "div.stack",
      section(
        "Listeners",
        channel.listener_count,
        listeners.length > 0 && listenerTable(page, listeners),
        "No workflow or callback listens.",
      ),
      section(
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
