// Enrol: adding the ink on the pad to a person, with a question first if it may not be theirs.

import { call } from "./client.js";
import { ask } from "./dialog.js";
import { $, element } from "./dom.js";
import { figure } from "./drawing.js";
import { doubtsAbout, enrol, erase } from "./enrolment.js";
import { hush, hushFaults, onPress, say } from "./notice.js";
import { ENOUGH_LETTERS, enrolledInk, roster } from "./roster.js";
import { sheet } from "./sheet.js";
import { OBJECTIONS, UNFAMILIAR } from "./verdict.js";
import { tidied } from "./words.js";

const SENTENCES = [
  "The quick brown fox jumps over the lazy dog.",
  "Pack my box with five dozen liquor jugs.",
  "We walked by the river until the light faded.",
  "Bring a jacket, as the evening may be cold.",
  "Six heavy crates of grapes arrived at noon.",
  "The five boxing wizards jump quickly.",
];
let sentences = 0;

function nextSentence() {
  $("sentence").textContent = SENTENCES[sentences++ % SENTENCES.length];
}

/** The name to enrol under, or undefined if the user would rather not. */
async function confirmed(writer, { strokes, page }) {
  const doubts = await doubtsAbout(writer, { strokes }, page?.label);
  if (!doubts.length) return writer;
  const likelier = doubts.find((doubt) => doubt.likelier)?.likelier;
  const known = await Promise.all([roster.find(writer)?.name, likelier].filter(Boolean).map(enrolledInk));
  return ask(
    `Is this really ${writer}’s writing?`,
    [
      element("p", doubts.map(({ text }) => text).join(" ")),
      element("div", { className: "pair" }, figure("This writing", strokes), ...known),
    ],
    [
      { label: "No, change the name", action: () => undefined },
      ...(likelier ? [{ label: `Add to ${likelier}`, action: () => likelier }] : []),
      { label: `Yes, add to ${writer}`, action: () => writer },
    ],
    null,
  );
}

function askForName(text) {
  say(text, "doubt");
  $("name").focus();
  $("name").select();
}

async function add() {
  const offer = sheet.offer();
  const { strokes, file, page } = offer;
  if (!tidied(offer.name)) return askForName("Enter the writer’s name first.");
  hush();
  const [{ objection }] = await call("POST", "inspect", { body: { strokes } });
  if (objection) return say(OBJECTIONS[objection], "doubt");
  const writer = await confirmed(tidied(offer.name), offer);
  if (!writer) return askForName("Nothing was added. The writing is still on the pad.");

  const { samples, advice } = await enrol(writer, { strokes }, file?.name, page?.part);
  // The name may have changed in the dialog, and further writing belongs with this sample.
  if (sheet.name === offer.name && sheet.page === page) sheet.name = writer;
  sheet.take(offer, writer);
  nextSentence();
  await roster.catchUp();
  if (!samples.length) return say(`${writer} has that sample already.`);

  const actions = { "Undo adding": () => undo(samples[0], writer, offer), "Next person": nextPerson };
  if (advice) return say(`Added to ${writer}. ${UNFAMILIAR}`, "doubt", actions);
  const isEnough = roster.find(writer)?.letters >= ENOUGH_LETTERS;
  say(`Added to ${writer}. ${isEnough ? "That is enough to recognise them." : "Please write some more."}`, "good", actions);
}

async function undo(sample, writer, offer) {
  await erase(sample);
  const wasWrittenOn = !offer.page && sheet.written.strokes.length;
  sheet.putBack(offer);
  const later = wasWrittenOn ? " Undo brings back what was written since." : "";
  say(`That sample is no longer ${writer}’s, and is back on the pad.${later}`);
  await roster.catchUp();
}

function nextPerson() {
  sheet.name = "";
  hush();
  $("name").focus();
}

for (const event of ["change", "name"]) {
  sheet.addEventListener(event, () => $("name").value === sheet.name || ($("name").value = sheet.name));
}
$("name").addEventListener("input", ({ target }) => {
  sheet.name = target.value;
  hushFaults();
});
onPress($("add"), add);
$("next-sentence").addEventListener("click", nextSentence);
nextSentence();
