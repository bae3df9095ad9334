// The streams of a workflow or an activity. One is followed at a time, so there is one connection.

import { path } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { choice } from "./blocks.js";
import { streamView } from "./stream-view.js";

const MAX_STREAMS = 100;
const ROWS = 12;

export function ownedStreams(page) {
  const [title, body] = [h("div.title"), h("div")];
  const element = h("section.card.flush", { "aria-label": "Streams", hidden: true }, title, body);
  const sourceOf = ({ stream_id, stream_name }) =>
    stream_id ? path`streams/${stream_id}` : `${page.path}/${path`streams/${stream_name}`}`;
  const nameOf = (summary) => summary.stream_name ?? summary.stream_id;
  let view = null;

  function draw(streams, runId) {
    const named = (name) => streams.find((it) => nameOf(it) === name);
    const current = streams.find((it) => it.incarnation === view?.incarnation);
    const chosen = named(page.query.stream) ?? named("output") ?? current ?? streams[0];
    element.hidden = !chosen;
    if (!chosen) return;
    const [source, ownRunId] = [sourceOf(chosen), chosen.stream_id ? null : runId];
    if (!view?.accepts(chosen)) {
      view?.stop();
      view = streamView(page, source, chosen, { runId: ownRunId, maxRows: ROWS });
      body.replaceChildren(view.element);
    }
    const pick = (summary) => () => {
      page.remember({ stream: nameOf(summary), topic: null, find: null, at: null });
      draw(streams, runId);
    };
    render(
      title,
      h("h2", "Streams"),
      h(
        "div.chips",
        streams.map((it) => choice(nameOf(it), it === chosen, pick(it))),
      ),
      h("a", { href: page.link(source, { run_id: ownRunId }) }, "Open"),
    );
  }

  return {
    element,
    async refresh(runId) {
      try {
        const query = { run_id: runId, page_size: MAX_STREAMS };
        draw((await page.api.get(`${page.path}/streams`, query)).streams, runId);
      } catch (error) {
        if (error.reason !== "stream_disabled") throw error;
      }
    },
  };
}
