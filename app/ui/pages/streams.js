// The list of standalone streams, and the page of any one stream.

import { path } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { bytes, number, period } from "../lib/format.js";
import {
  badge,
  card,
  empty,
  facts,
  heading,
  link,
  listLink,
  relativeTime,
  runLink,
  time,
} from "../parts/blocks.js";
import { pagedList } from "../parts/paged-list.js";
import { streamView } from "../parts/stream-view.js";

const ROWS = 22;
const MAX_SHOWN = 20;

/** By its run, because the id alone may have come to mean an unrelated workflow. */
const ownerLink = (page, owner) => owner && runLink(page, { ...owner, run_id: owner.first_run_id });

export function streamsPage(page) {
  const url = `${page.api.url}/streams/news`;
  return pagedList(page, {
    title: "Standalone streams",
    items: "streams",
    keyOf: (stream) => stream.incarnation,
    filter: {
      presets: { Open: "Status = 'open'", Closed: "Status = 'closed'" },
      idField: "StreamId",
      example: "Status = 'open' AND CreateTime > '2025-01-31'",
    },
    columns: {
      "Stream.main": ({ stream_id }) => link(page.link(path`streams/${stream_id}`), stream_id),
      Status: (stream) => badge(stream.status),
      Owner: (stream) => ownerLink(page, stream.owner) ?? "clients",
      Created: (stream) => time(stream.create_time),
      "Records.right": (stream) => number(stream.record_count),
      "Size.right": (stream) => bytes(stream.stored_bytes),
    },
    blank: empty(
      "No standalone streams yet",
      "Create one and append to it. A workflow's own streams are on its page.",
      h("pre", `curl -X POST ${url}\ncurl ${url}/records -d '{"records": [{"body": "hello"}]}'`),
    ),
  });
}

function sideCards(page, stream) {
  const { lifecycle } = stream;
  const listCard = (title, all, draw) =>
    all.length > 0 &&
    card(
      title,
      h(
        "ul.pending",
        all.slice(0, MAX_SHOWN).map((it) => h("li", draw(it))),
        all.length > MAX_SHOWN && h("li.quiet", "and more"),
      ),
    );
  const details = facts({
    Owner: ownerLink(page, stream.owner) ?? "clients",
    Records: number(stream.record_count),
    Offsets:
      stream.head_offset > stream.base_offset &&
      `${number(stream.base_offset)} to ${number(stream.head_offset - 1)}`,
    Size: bytes(stream.stored_bytes),
    Created: time(stream.create_time),
    Closed: time(stream.close_time),
    Expires: relativeTime(stream.expire_time),
    "Most records": lifecycle.max_items && number(lifecycle.max_items),
    "Most bytes": lifecycle.max_bytes && bytes(lifecycle.max_bytes),
    "Oldest kept": period(lifecycle.max_age),
  });
  return [
    card("Details", details),
    listCard("Producers", stream.producers.toReversed(), (it) => [
      h(
        "div.line",
        h("span.name", { title: it.producer_id }, it.producer_id ?? "anonymous"),
        it.withdrawn_from !== null && badge("withdrawn"),
      ),
      h(
        "p.quiet",
        `attempt ${it.attempt}`,
        it.last_append_time && [" · wrote ", relativeTime(it.last_append_time)],
      ),
    ]),
    listCard("Consumers", stream.consumers, (it) => [
      runLink(page, it),
      h("p.quiet", `holds records from offset ${number(it.floor)}`),
    ]),
  ];
}

export function streamPage(page) {
  const [top, body, side] = [h("div"), h("section.card.flush"), h("aside.stack")];
  const runId = page.query.run_id;
  let view = null;
  page.keepFresh(async () => {
    const stream = await page.api.get(page.path, { run_id: runId });
    if (!view?.accepts(stream)) {
      view?.stop();
      view = streamView(page, page.path, stream, { runId, maxRows: ROWS });
      body.replaceChildren(view.element);
    }
    const trail = [
      stream.stream_id
        ? listLink(page, "streams", "Standalone streams")
        : ownerLink(page, stream.owner),
    ];
    render(top, heading(trail, stream.stream_id ?? stream.stream_name));
    render(side, sideCards(page, stream));
  });
  return [top, h("div.columns", body, side)];
}
