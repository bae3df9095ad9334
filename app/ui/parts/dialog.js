// A modal form. It stays open, with the reason, if what it asks for is refused.

import { h } from "../lib/dom.js";

export const field = (label, control) => h("label.field", h("span", label), control);

/** `submit` gets the form's values by name. Without it there is only a button to close. */
export function openDialog({ title, text, content, action, isDangerous, submit }) {
  const refusal = h("p.refusal", { role: "alert" });
  const confirm = submit && h(`button.${isDangerous ? "danger" : "primary"}`, action);
  const close = h("button", { type: "button", onclick: () => dialog.close() }, "Close");

  async function onsubmit(event) {
    event.preventDefault();
    confirm.disabled = true;
    try {
      await submit(Object.fromEntries(new FormData(event.target)));
      dialog.close();
    } catch (error) {
      refusal.textContent = error.message;
    }
    confirm.disabled = false;
  }

  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h(
      "form",
      { onsubmit },
      h("h2", title),
      text && h("p.quiet", text),
      content,
      refusal,
      h("div.buttons", close, confirm),
    ),
  );
  document.querySelector("dialog")?.close();
  document.body.append(dialog);
  dialog.showModal();
}
