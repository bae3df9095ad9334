// Concurrency and rate limits: how full each is, and overriding it.

import { bodyOf, path } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { number, numberFrom, period } from "../lib/format.js";
import { limitHealth } from "../lib/health.js";
import { badge, card, empty, facts, heading, link, listLink, time } from "../parts/blocks.js";
import { dialogButton } from "../parts/buttons.js";
import { textField } from "../parts/dialog.js";
import { pagedList } from "../parts/paged-list.js";

const running = (it) =>
  `${number(it.running)}${it.concurrency === null ? "" : ` of ${number(it.concurrency)}`}`;
const starts = (it) =>
  it.rate !== null && `${number(it.recent_starts)} of ${number(it.rate)} per ${period(it.period)}`;

export function limitColumns(page) {
  return {
    "Limit.main": ({ key }) => link(page.link(path`limits/${key}`), key),
    Status: (it) => [badge(limitHealth(it)), it.overridden && " overridden"],
    "Running.right": running,
    "Starts.right": starts,
    "Waiting.right": (it) => number(it.waiting),
  };
}

export function limitsPage(page) {
  return pagedList(page, {
    title: "Limits",
    items: "limits",
    keyOf: ({ key }) => key,
    columns: limitColumns(page),
    blank: empty(
      "No limit is in use",
      "A limit caps how many tasks run at once, or start in a period. It appears here when work names it.",
      h("pre", 'limits=[Limit("provider", concurrency=8)]'),
    ),
  });
}

function overrideDialog(page, limit) {
  return {
    subject: `The limit ${limit.key}`,
    text: "What is left blank stays as it is. Lowering a number stops nothing that is running.",
    content: [
      textField("Concurrency", "concurrency", { placeholder: limit.concurrency }),
      textField("Rate", "rate", { placeholder: limit.rate }),
      textField("Period of the rate", "period", { placeholder: limit.period ?? "Such as 1m" }),
      textField("Pause for this many minutes", "minutes"),
    ],
    submit({ concurrency, rate, period, minutes }) {
      const fields = {};
      if (concurrency) fields.concurrency = numberFrom(concurrency, "The concurrency");
      if (rate || period) {
        fields.rate = rate ? numberFrom(rate, "The rate") : limit.rate;
        fields.period = period || limit.period;
      }
      if (minutes)
        fields.paused_until = new Date(Date.now() + numberFrom(minutes, "The pause") * 60_000);
      return page.write("POST", page.path, {}, bodyOf(fields));
    },
  };
}

export function limitPage(page) {
  const content = h("div.stack");
  page.keepFresh(async () => {
    const limit = await page.api.get(page.path);
    const buttons = h(
      "div.buttons",
      dialogButton(page, "Override", { needs: "admin" }, () => overrideDialog(page, limit)),
      dialogButton(
        page,
        "Remove override",
        { needs: "admin", isPossible: limit.overridden },
        () => ({
          subject: `The limit ${limit.key}`,
          text: "The numbers that the work itself names apply again, and any pause ends.",
          submit: () => page.write("DELETE", page.path),
        }),
      ),
    );
    const details = facts({
      Running: running(limit),
      Starts: starts(limit),
      Waiting: number(limit.waiting),
      "Paused until": time(limit.paused_until),
      "Numbers from": limit.overridden ? "An override" : "The work that names it",
    });
    render(
      content,
      heading([listLink(page, "limits", "Limits")], limit.key, badge(limitHealth(limit)), buttons),
      card("Details", details),
    );
  });
  return [content];
}
