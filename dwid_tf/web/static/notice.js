// The page's one line of news, and the handlers that report their failures there.

import { $, element } from "./dom.js";
import { sentence } from "./words.js";

/** The tone is "good", "doubt", "fault" or "neutral". Actions are functions, by their labels. */
export function say(text, tone = "neutral", actions = {}) {
  // An undo that fails is offered again.
  const offer = ([label, action]) =>
    button(label, () => Promise.resolve(action()).catch((error) => say(sentence(error.message), "fault", { [label]: action })));
  const buttons = Object.entries(actions).map(offer);
  const offers = buttons.length > 0 && element("div", { className: "buttons" }, ...buttons);
  const dismiss = element("button", { className: "plain dismiss", ariaLabel: "Dismiss", onclick: hush }, "✕");
  $("notice").replaceChildren(element("div", { className: `notice ${tone}` }, element("p", text), offers, dismiss));
  $("notice").closest(".panel")?.scrollTo(0, 0);
}

export const hush = () => $("notice").replaceChildren();

/** Take away a complaint, but leave good news, which may offer an undo. */
export function hushFaults() {
  if (!$("notice").querySelector(".good")) hush();
}

/** The function, with any failure shown on the page. */
export const reporting = (action) => async (...given) => {
  try {
    await action(...given);
  } catch (error) {
    say(sentence(error.message), "fault");
  }
};

/** Run the action when the button is pressed. Until it ends, the button is busy and does nothing. */
export function onPress(button, action) {
  button.addEventListener("click", async (event) => {
    event.preventDefault();
    if (event.detail > 1 || button.ariaBusy || button.ariaDisabled) return;
    button.ariaBusy = "true";
    await reporting(action)();
    button.ariaBusy = null;
  });
}

export function button(label, action, properties = {}) {
  const made = element("button", { type: "button", ...properties }, label);
  onPress(made, action);
  return made;
}

/** Announce a long job once, and return a function that moves its bar. Without a total it has no end. */
export function sayProgress(doing, total, stop) {
  say(`${doing}…`, "", { Stop: stop });
  const bar = element("progress", { ariaLabel: doing, ...(total && { max: total, value: 0 }) });
  $("notice").querySelector("p").append(bar);
  return (done) => (bar.value = done);
}
