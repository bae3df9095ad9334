// A page that lists things: a filter, a table that keeps itself fresh, and links to more.

import { h, render } from "../lib/dom.js";
import { number, quoted } from "../lib/format.js";
import { choice, empty, heading, table } from "./blocks.js";

const PAGE_SIZE = 50;
// A count reads all that it counts, so it is asked for less often than a page.
const REFRESHES_PER_COUNT = 10;

function filterForm(page, { idField, example, presets }) {
  const current = page.query.query ?? "";
  const apply = (query) => location.assign(page.link(page.path, { query }));
  const input = h("input", {
    type: "search",
    value: current,
    placeholder: `The start of an id, or a filter: ${example}`,
    spellcheck: "false",
    "aria-label": "Filter",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    const text = input.value.trim();
    const isBareId = /^[^\s=<>]+$/.test(text);
    apply(isBareId ? `${idField} STARTS_WITH ${quoted(text)}` : text);
  };
  const chips = Object.entries({ All: "", ...presets }).map(([label, query]) =>
    choice(label, query === current, () => apply(query)),
  );
  return h(
    "form.filter",
    { role: "search", onsubmit },
    h("div.chips", chips),
    input,
    h("button", "Filter"),
  );
}

function pager(page, nextToken) {
  const { query, page: token } = page.query;
  return h(
    "nav.pager",
    token && h("a.button", { href: page.link(page.path, { query }) }, "First page"),
    nextToken &&
      h("a.button", { href: page.link(page.path, { query, page: nextToken }) }, "Next page"),
  );
}

/** `items` names the answer's list. `blank` is what to show when nothing exists yet. */
export function pagedList(page, { title, items, keyOf, columns, filter, blank, countPath, above }) {
  const { query, page: token } = page.query;
  const [total, results] = [h("span.total"), h("div.stack")];
  let refreshes = 0;

  async function load() {
    const request = { query, page_size: PAGE_SIZE, next_page_token: token };
    const { [items]: rows, next_page_token: next } = await page.api.get(page.path, request);
    const nothing = query || token ? empty("Nothing matches", "Try a wider filter.") : blank;
    render(
      results,
      above?.(rows),
      rows.length ? table(rows, keyOf, columns) : nothing,
      pager(page, next),
    );
    if (!next && !token) {
      render(total, rows.length > 0 && number(rows.length));
    } else if (countPath && refreshes++ % REFRESHES_PER_COUNT === 0) {
      // The list does not wait for its count, and stands without one.
      page.api.get(countPath, { query }).then(
        ({ count }) => render(total, number(count)),
        () => render(total),
      );
    }
  }

  page.keepFresh(() =>
    load().catch((error) => {
      if (error.code !== "invalid_argument") throw error;
      render(results, h("p.callout.bad", { role: "alert" }, error.message));
    }),
  );
  return [heading([], title, total), filter ? filterForm(page, filter) : "", results];
}
