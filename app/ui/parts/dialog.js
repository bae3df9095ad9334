// A modal form. It stays open, with the reason, if what it asks for is refused.

import { h } from "../lib/dom.js";

export const field = (label, control) => h("label.field", h("span", label), control);

export const textField = (label, name, more) =>
  field(label, h("input", { name, autocomplete: "off", spellcheck: "false", ...more }));

export const jsonField = () =>
  field(
    "Input, as JSON (optional)",
    h("textarea", { name: "input", rows: 5, spellcheck: "false" }),
  );

/** `options` is a list of values and their labels. */
export const selectField = (label, name, options) =>
  field(
    label,
    h(
      "select",
      { name },
      options.map(([value, text]) => h("option", { value }, text)),
    ),
  );

/** A message that stays, on every page, until it is dismissed. */
export function notice(tone, text) {
  const dismiss = h("button", { onclick: () => element.remove() }, "Dismiss");
  const role = tone === "bad" ? "alert" : "status";
  const element = h(`div.callout.${tone}`, { role }, h("span", text), dismiss);
  const notices = document.querySelector("#notices");
  notices.querySelector("[role=status]")?.remove();
  notices.append(element);
}

/** The form's values by name, without the spaces that pasting leaves around them. */
function valuesOf(form) {
  const values = Object.fromEntries([...new FormData(form)].map(([key, it]) => [key, it.trim()]));
  const blank = [...form.elements].find((it) => it.required && !values[it.name]);
  if (blank) throw new Error(`${blank.labels[0].textContent} must not be blank.`);
  return values;
}

/**
 * `subject` names what the action touches. `submit` gets the form's values, and may give an element
 * to show in the dialog, which then stays open. Without `submit` there is only a button to close.
 */
export function openDialog({ title, subject, text, content, action, isDangerous, submit }) {
  const [refusal, answer] = [h("p.refusal", { role: "alert" }), h("div.stack")];
  const confirm = submit && h(`button.${isDangerous ? "danger" : "primary"}`, action);
  const close = h("button", { type: "button", onclick: () => dialog.close() }, "Close");

  async function onsubmit(event) {
    event.preventDefault();
    confirm.disabled = true;
    refusal.textContent = "";
    answer.replaceChildren();
    try {
      const outcome = await submit(valuesOf(event.target));
      if (outcome instanceof Node) answer.append(outcome);
      else dialog.close();
    } catch (error) {
      if (dialog.open) refusal.textContent = error.message;
      else notice("bad", `${title}${subject ? ` (${subject})` : ""} failed. ${error.message}`);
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
      subject && h("p.subject", subject),
      text && h("p.quiet", text),
      content,
      refusal,
      answer,
      h("div.buttons", close, confirm),
    ),
  );
  document.querySelector("dialog")?.close();
  document.body.append(dialog);
  dialog.showModal();
}
