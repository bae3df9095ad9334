// A page that lists things: a filter, a table that keeps itself fresh, and links to more.

import { h, render } from "../lib/dom.js";
import { allOf, filterOf, splitPreset } from "../lib/filters.js";
import { number } from "../lib/format.js";
import { previousPageToken, rememberList, rememberNextPage } from "../lib/place.js";
import { choice, empty, heading, table } from "./blocks.js";

const PAGE_SIZE = 50;
// A count reads all that it counts, so it is asked for less often than a page.
const REFRESHES_PER_COUNT = 10;

function filterForm(page, { idField, example, presets, hasRuns }) {
  const current = page.query.query ?? "";
  const apply = (query) => location.assign(page.link(page.path, { query }));
  const input = h("input", {
    type: "search",
    value: current,
    placeholder: `The start of an id, ${hasRuns ? "a run id, " : ""}or a filter: ${example}`,
    spellcheck: "false",
    "aria-label": "Filter",
  });
  const onsubmit = (event) => {
    event.preventDefault();
    apply(filterOf(input.value, idField, hasRuns));
  };
  const [preset, rest] = splitPreset(current, Object.values(presets));
  const chips = Object.entries({ All: "", ...presets }).map(([label, query]) =>
    choice(label, query === preset, () => apply(allOf(query, rest))),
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
  const to = (label, target) =>
    h("a.button", { href: page.link(page.path, { query, page: target }) }, label);
  const previous = token && previousPageToken(page);
  if (nextToken) rememberNextPage(page, nextToken);
  return h(
    "nav.pager",
    token && to("First page", null),
    token && previous !== undefined && to("Previous page", previous),
    nextToken && to("Next page", nextToken),
  );
}

/**
 * `source` is the list's path in the API, and `items` names the list in its answer. `blank` is what
 * to show when nothing exists yet. `buttons(rows)` go in the heading, and `above(rows)` below it.
 */
export function pagedList(page, options) {
  const { title, items, keyOf, columns, filter, blank, countPath, above, buttons } = options;
  const { source = page.path, rowsOf = (found) => found } = options;
  const { query, page: token } = page.query;
  const [total, tools, results] = [h("span.total"), h("div.buttons"), h("div.stack")];
  let refreshes = 0;
  rememberList(page);

  async function load() {
    const request = { query, page_size: PAGE_SIZE, next_page_token: token };
    const { [items]: found, next_page_token: next } = await page.api.get(source, request);
    const rows = rowsOf(found);
    const nothing = query ? empty("Nothing matches", "Try a wider filter.") : blank;
    render(tools, buttons?.(rows));
    render(
      results,
      above?.(rows),
      rows.length ? table(rows, keyOf, columns) : token ? h("p.blank", "No more.") : nothing,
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
  return [heading([], title, total, tools), filter ? filterForm(page, filter) : "", results];
}
