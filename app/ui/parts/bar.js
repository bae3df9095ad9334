// The bar at the top: sections, the namespace picker and the token.

import { namespaceNames, token } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { address } from "../lib/page.js";
import { field, openDialog } from "./dialog.js";
import { showKeys } from "./keys.js";
import { switchTheme } from "./theme.js";

const SECTIONS = [
  ["overview", "Overview", "o"],
  ["workflows", "Workflows", "w"],
  ["activities", "Activities", "a"],
  ["schedules", "Schedules", "h"],
  ["streams", "Streams", "s"],
  ["channels", "Channels", "c"],
  ["task-queues", "Task queues", "q"],
  ["builds", "Builds", "u"],
  ["limits", "Limits", "l"],
  ["batches", "Batches", "b"],
];

let knownNames = [];

export function askForToken() {
  const input = h("input", { name: "text", type: "password", autocomplete: "off" });
  openDialog({
    title: "Token",
    text: [
      "It is kept for this tab only. With the server's secret, make one with ",
      h("code", "tailrace-server token --permission default:write"),
    ],
    content: field("Bearer token", input),
    action: "Use token",
    async submit({ text }) {
      if (/[^ -~]/.test(text)) throw new Error("A token has only ASCII characters: copy it again.");
      const before = token.get();
      token.set(text.replace(/^Bearer /i, ""));
      try {
        if (token.get()) await namespaceNames();
      } catch (error) {
        token.set(before ?? "");
        throw error;
      }
      location.reload();
    },
  });
}

function signOut() {
  token.clear();
  location.reload();
}

function draw(page) {
  const namespace = page.namespace || "default";
  const section = SECTIONS.find(([name]) => name === page.segments[0])?.[0];
  const onchange = ({ target }) => location.assign(address(target.value, section ?? "overview"));
  const sections = SECTIONS.map(([name, label, letter]) => {
    const state = { "aria-current": name === section && "page", "data-letter": letter };
    return h("a", { href: address(namespace, name), ...state }, label);
  });
  const options = [...new Set([...knownNames, namespace])].map((name) =>
    h("option", { value: name, "data-key": name }, name),
  );
  const bar = document.querySelector("#bar");
  render(
    bar,
    h(
      "a.brand",
      { href: address(namespace, "overview") },
      h("img", { src: "ui/icon.svg", alt: "" }),
      "Tailrace",
    ),
    h("select", { "aria-label": "Namespace", title: "Namespace", onchange }, options),
    h("nav", { "aria-label": "Sections" }, sections),
    h(
      "div.tools",
      h("a", { href: "docs" }, "API"),
      h("button", { onclick: askForToken }, "Token"),
      token.get() && h("button", { onclick: signOut }, "Sign out"),
      h("button", { onclick: switchTheme }, "Theme"),
      h("button.for-keyboards", { onclick: showKeys }, "Keys"),
    ),
  );
  bar.querySelector("select").value = namespace;
  const [nav, current] = [bar.querySelector("nav"), bar.querySelector("[aria-current]")];
  if (current) nav.scrollLeft = current.offsetLeft - nav.clientWidth / 2;
}

export async function drawBar(page) {
  draw(page);
  // Whatever stops this stops the page too, and the page says why.
  knownNames = await namespaceNames().catch(() => knownNames);
  if (!page.signal.aborted) draw(page);
}
