// Keyboard shortcuts.

import { h } from "../lib/dom.js";
import { openDialog } from "./dialog.js";
import { switchTheme } from "./theme.js";

const HELP = [
  ["g o, g w, g a", "Go to the overview, workflows, activities"],
  ["g s, g c, g q", "Go to streams, channels, task queues"],
  ["g h, g b", "Go to schedules, batches"],
  ["g u, g l", "Go to builds, limits"],
  ["/", "Edit the filter, or search records"],
  ["j, k", "Next and previous row; Enter opens it"],
  ["↑, ↓, Home, End", "Move through a timeline, a history or records"],
  ["Esc", "Close a dialog or a row's details"],
  ["t", "Switch between light and dark"],
  ["?", "Show this list"],
];

export function showKeys() {
  const rows = HELP.map(([keys, effect]) =>
    h(
      "div",
      h(
        "dt",
        keys.split(", ").map((key) => h("kbd", key)),
      ),
      h("dd", effect),
    ),
  );
  openDialog({ title: "Keyboard", content: h("dl.keys", rows) });
}

function moveRow(step) {
  const rows = [...document.querySelectorAll("main tbody tr")];
  const at = rows.findIndex((row) => row.contains(document.activeElement));
  rows[Math.max(0, at + step)]?.querySelector("a")?.focus();
}

const ACTIONS = {
  "/": () => document.querySelector("input[type=search]")?.focus(),
  "?": showKeys,
  j: () => moveRow(1),
  k: () => moveRow(-1),
  t: switchTheme,
};

export function listenForKeys() {
  let previous;
  addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (key === "Escape" && target.matches("input[type=search]")) target.blur();
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target.closest("input, textarea, select, dialog")) return;
    const section = [...document.querySelectorAll("#bar [data-letter]")].find(
      (it) => previous === "g" && it.dataset.letter === key,
    );
    previous = key;
    if (!section && !ACTIONS[key]) return;
    event.preventDefault();
    if (section) section.click();
    else ACTIONS[key]();
  });
}
