// Buttons that act. One that the token may not use is not shown.

import { h } from "../lib/dom.js";
import { notice, openDialog } from "./dialog.js";

addEventListener("click", ({ target }) => {
  for (const menu of document.querySelectorAll("details.menu[open]"))
    if (!menu.firstChild.contains(target)) menu.open = false;
});

/** `onPress` may be async. If it fails, a notice says why. */
export function actionButton(page, label, onPress, { needs = "write", isPossible = true } = {}) {
  async function onclick() {
    try {
      await onPress();
    } catch (error) {
      if (!page.signal.aborted) notice("bad", `${label} failed. ${error.message}`);
    }
  }
  return page.may(needs) && h("button", { type: "button", disabled: !isPossible, onclick }, label);
}

/** A button that opens a dialog, whose title and confirming button are the label by default. */
export function dialogButton(page, label, options, dialog) {
  const open = async () => {
    const settings = await dialog();
    if (!page.signal.aborted) openDialog({ title: label, action: label, ...settings });
  };
  return actionButton(page, label, open, options);
}

export function menu(label, ...buttons) {
  return (
    buttons.some(Boolean) && h("details.menu", h("summary.button", label), h("div.items", buttons))
  );
}
