// A list of any length: only the rows in sight exist. A chosen row's details show below it.

import { h, oncePerFrame, render } from "../lib/dom.js";

const SPARE_ROWS = 8;

let listCount = 0;

/**
 * `row(item)` gives a row's cells, and `classOf(item)` its class. The list is as tall as its rows,
 * up to `maxRows`.
 */
export function longList({ label, maxRows, row, classOf, details }) {
  const id = `list-${++listCount}`;
  const rows = h("div.rows");
  const viewport = h("div.viewport", { role: "listbox", tabindex: 0, "aria-label": label }, rows);
  const below = h("div.details");
  let [items, chosen, isAtEnd, drawnTop] = [[], null, true, 0];
  let [followsEnd, rowPixels] = [false, 0];

  function drawRow(item, index) {
    const attributes = {
      id: `${id}-${index}`,
      class: classOf?.(item),
      role: "option",
      style: { top: `${index * rowPixels}px` },
      onclick: () => reveal(item === chosen ? null : item),
      "data-key": String(index),
      "aria-selected": String(item === chosen),
      "aria-posinset": index + 1,
      "aria-setsize": items.length,
    };
    return h("div.row", attributes, row(item));
  }

  const draw = oncePerFrame(() => {
    rowPixels = parseFloat(getComputedStyle(document.body).getPropertyValue("--row-height"));
    viewport.style.maxHeight = `${maxRows * rowPixels}px`;
    if (viewport.scrollTop !== drawnTop) {
      isAtEnd = viewport.scrollHeight - viewport.scrollTop - viewport.clientHeight < rowPixels;
    }
    rows.style.height = `${items.length * rowPixels}px`;
    if (followsEnd && isAtEnd && !chosen) viewport.scrollTop = viewport.scrollHeight;
    drawnTop = viewport.scrollTop;
    const first = Math.max(0, Math.floor(drawnTop / rowPixels) - SPARE_ROWS);
    const inSight = items.slice(first, first + maxRows + 2 * SPARE_ROWS);
    render(
      rows,
      inSight.map((item, index) => drawRow(item, first + index)),
    );
    const active = rows.querySelector("[aria-selected=true]");
    viewport.setAttribute("aria-activedescendant", active?.id ?? "");
  });

  function choose(item) {
    chosen = item;
    render(below, item && details(item));
    draw();
  }

  function reveal(item) {
    choose(item);
    if (item) below.scrollIntoView({ block: "nearest" });
  }

  viewport.onscroll = draw;
  viewport.onkeydown = (event) => {
    if (event.key === "Escape") return choose(null);
    const steps = { ArrowDown: 1, ArrowUp: -1, PageDown: maxRows, PageUp: -maxRows };
    const step = { ...steps, Home: -Infinity, End: Infinity }[event.key];
    if (!step || !items.length) return;
    event.preventDefault();
    const from = chosen ? items.indexOf(chosen) : Math.ceil(viewport.scrollTop / rowPixels) - 1;
    const index = Math.max(0, Math.min(items.length - 1, from + step));
    const [highest, lowest] = [index * rowPixels, (index + 1 - maxRows) * rowPixels];
    viewport.scrollTop = Math.max(lowest, Math.min(highest, viewport.scrollTop));
    reveal(items[index]);
  };
  // A list that was hidden when it was drawn could not scroll.
  new ResizeObserver(draw).observe(viewport);

  return {
    element: h("div.long-list", viewport, below),
    choose,
    /**
     * Call it with the same array again after adding to it. With `followsEnd` the list scrolls on as
     * items come, while it is at its end.
     */
    show(newItems, options) {
      followsEnd = options.followsEnd;
      if (newItems !== items && !followsEnd) viewport.scrollTop = 0;
      if (newItems !== items) [isAtEnd, drawnTop] = [true, viewport.scrollTop];
      items = newItems;
      choose(chosen && items.includes(chosen) ? chosen : null);
    },
  };
}
