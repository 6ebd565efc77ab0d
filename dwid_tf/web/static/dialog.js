// Questions that need an answer before anything else can happen.

import { element } from "./dom.js";
import { onPress } from "./notice.js";
import { sentence } from "./words.js";

let dialogs = 0;

export const field = (label, control) => element("label", { className: "field" }, label, control);

/**
 * Show a dialog, and resolve to what the chosen action returns, or to undefined if it is dismissed.
 *
 * Each choice has a `label`, an `action` and perhaps a `tone`; the first is the main one. An action
 * that fails leaves the dialog open, with the cause.
 */
export function ask(title, content, choices, dismissal = "Cancel") {
  const heading = element("h2", { id: `dialog-${++dialogs}` }, title);
  const fault = element("p", { role: "alert" });
  const buttons = element("div", { className: "buttons" });
  const form = element("form", { onsubmit: (event) => event.preventDefault() }, heading, ...content, fault, buttons);
  const dialog = element("dialog", form);
  dialog.setAttribute("aria-labelledby", heading.id);
  let result;
  let acting = null;

  async function choose(action) {
    fault.textContent = "";
    try {
      result = await action();
      dialog.close();
    } catch (error) {
      fault.textContent = sentence(error.message);
    }
  }

  for (const [place, { label, action, tone = "" }] of choices.entries()) {
    const kind = place ? { type: "button" } : { className: `primary ${tone}` };
    const button = element("button", kind, label);
    onPress(button, async () => {
      if (acting || !form.reportValidity()) return;
      await (acting = choose(action));
      acting = null;
    });
    buttons.prepend(button);
  }
  if (dismissal) buttons.prepend(element("button", { type: "button", onclick: () => dialog.close() }, dismissal));
  // The second half of a double click must not answer a question that nobody has read.
  dialog.addEventListener("click", (event) => event.detail > 1 && event.stopPropagation(), true);
  document.body.append(dialog);
  dialog.showModal();
  // Enter must give the safe answer: Cancel if there is one, and else the main choice.
  if (!dismissal) buttons.lastChild.focus();
  return new Promise((resolve) => {
    dialog.onclose = async () => {
      dialog.remove();
      await acting; // what was set going before Escape still happens
      resolve(result);
    };
  });
}
