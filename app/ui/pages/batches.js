// Batches: one action on many runs, and how far each has come.

import { path } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { between, number, words } from "../lib/format.js";
import {
  badge,
  card,
  empty,
  facts,
  heading,
  link,
  listLink,
  runLink,
  section,
  table,
  time,
} from "../parts/blocks.js";
import { dialogButton } from "../parts/buttons.js";
import { pagedList } from "../parts/paged-list.js";

const RUNNING_REFRESH_MS = 500;

const status = (batch) =>
  badge(batch.status === "completed" && batch.failed ? "had_failures" : batch.status);

function progress({ count, done, failed, skipped }) {
  const value = done + failed + skipped;
  return [
    h("progress", { max: count || 1, value: count ? value : 1 }),
    ` ${number(value)} of ${number(count)}`,
  ];
}

export function batchesPage(page) {
  return pagedList(page, {
    title: "Batches",
    items: "batches",
    keyOf: ({ batch_id }) => batch_id,
    columns: {
      "Batch.main": ({ batch_id }) => link(page.link(path`batches/${batch_id}`), batch_id),
      Status: status,
      Action: (it) => words(it.action),
      Filter: (it) => h("code", { title: it.query }, it.query),
      Progress: progress,
      "Started.right": (it) => time(it.start_time),
    },
    blank: empty(
      "No batches yet",
      "A batch applies one action to many runs. Filter the workflows, and choose “Act on all matches”.",
    ),
  });
}

export function batchPage(page) {
  const content = h("div.stack");
  page.keepFresh(async () => {
    const batch = await page.api.get(page.path);
    const { batch_id, kind, query, failures } = batch;
    const isRunning = batch.status === "running";
    const stop = dialogButton(page, "Stop", { isPossible: isRunning }, () => ({
      subject: `The batch ${batch_id}`,
      text: "No more runs are acted on. What has been done stays done.",
      submit: () => page.write("POST", `${page.path}/stop`),
    }));
    const list = kind === "workflow" ? "workflows" : "activities";
    const details = facts({
      Action: words(batch.action),
      Filter: [h("code", query), link(page.link(list, { query }), "Show what matches now")],
      Signal: batch.signal_name,
      "Reset to": batch.reset_to && words(batch.reset_to),
      Build: batch.build_id,
      Reason: batch.reason,
      Progress: progress(batch),
      Done: number(batch.done),
      Failed: number(batch.failed),
      Skipped: number(batch.skipped),
      Started: time(batch.start_time),
      Duration: between(batch.start_time, batch.close_time),
    });
    const failed = table(failures, (it) => it.run_id, {
      "Run.main": ({ id, run_id }) => runLink(page, { [`${kind}_id`]: id, run_id }),
      "Why.wrap": (it) => it.message,
    });
    const shown = h("span.quiet", `${number(failures.length)} of ${number(batch.failed)}`);
    const trail = [listLink(page, "batches", "Batches")];
    render(
      content,
      heading(trail, batch_id, status(batch), h("div.buttons", stop)),
      card("Details", details),
      failures.length > 0 && section("Failures", shown, failed),
    );
    return isRunning ? RUNNING_REFRESH_MS : undefined;
  });
  return [content];
}
