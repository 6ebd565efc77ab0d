// Changing the gallery: each change is asked about in a dialog, which also shows why it failed.

import { call } from "./client.js";
import { ask, field } from "./dialog.js";
import { $, element } from "./dom.js";
import { erase } from "./enrolment.js";
import { say } from "./notice.js";
import { roster } from "./roster.js";
import { counted, tidied } from "./words.js";

function nameInput(value, suggests) {
  const input = element("input", { value, required: true, pattern: ".*\\S.*", maxLength: 200, autocomplete: "off", dir: "auto" });
  if (suggests) input.setAttribute("list", "names");
  return input;
}

async function finish(news, actions) {
  say(news, "good", actions);
  await roster.catchUp();
  $("people-title").focus({ preventScroll: true }); // the button that had the focus is gone
}

export async function rename(writer) {
  const input = nameInput(writer);
  async function action() {
    const to = tidied(input.value);
    const isTaken = to !== writer && roster.find(to);
    if (!isTaken) await call("POST", "rename", { query: { writer, to } });
    return { to, isTaken };
  }
  const asking = ask(`Rename ${writer}`, [field("New name", input)], [{ label: "Rename", action }]);
  input.select();
  const { to, isTaken } = (await asking) ?? {};
  if (isTaken) await merge(writer, to);
  else if (to) await finish(`${writer} is now ${to}.`);
}

export async function merge(writer, taken) {
  const others = roster.writers.filter(({ name }) => name !== writer);
  const options = others.map(({ name }) => element("option", { value: name }, name));
  const choice = element("select", { required: true }, element("option", { value: "" }, "Choose a person"), ...options);
  choice.value = taken ?? "";
  const text = `${taken ? `${taken} is already enrolled. ` : ""}If both are one person, all of ${writer}’s samples go to the name below.`;
  const action = () => call("POST", "rename", { query: { writer, to: choice.value, merge: true } });
  const moved = await ask(`Merge ${writer}`, [element("p", text), field("Merge into", choice)], [{ label: "Merge", action }]);
  if (moved) await finish(`Merged ${writer} into ${choice.value}.`, { Undo: () => moveBack(moved, writer) });
}

export async function move(sample, figure) {
  const input = nameInput("", true);
  const action = () => call("POST", "move", { query: { sample: sample.id, to: tidied(input.value) } });
  const moved = await ask(`Move this sample from ${sample.writer}`, [figure, field("Move to", input)], [{ label: "Move", action }]);
  if (moved) await finish(`Moved the sample to ${moved.writer}.`, { Undo: () => moveBack([moved], sample.writer) });
}

async function moveBack(samples, to) {
  for (const { id } of samples) await call("POST", "move", { query: { sample: id, to } });
  await finish(`${to} has ${counted(samples.length, "sample")} back.`);
}

export async function removeSample({ id, writer }, figure) {
  const action = () => erase(id).then(() => true);
  const content = [figure, element("p", "Its ink is erased for good. This cannot be undone.")];
  if (await ask(`Remove this sample of ${writer}?`, content, [{ label: "Remove", tone: "fault", action }])) {
    await finish(`Removed a sample of ${writer}.`);
  }
}

export async function removePerson(writer, samples) {
  const action = () => call("DELETE", "samples", { query: { writer } });
  const content = [element("p", `This erases ${counted(samples, "sample")} for good, and cannot be undone.`)];
  if (await ask(`Remove ${writer}?`, content, [{ label: "Remove", tone: "fault", action }])) {
    await finish(`Removed ${writer}.`);
  }
}
