// What Enrol and Identify share: the pad's tools, and the measure of how much is written.

import { call } from "./client.js";
import { $, enable } from "./dom.js";
import { hushFaults } from "./notice.js";
import { makeRoom } from "./pad.js";
import { ENOUGH_LETTERS, roster } from "./roster.js";
import { sheet } from "./sheet.js";

const ENOUGH_TO_ASK = 50; // letters: about two lines
const PAUSE = 300; // milliseconds without a stroke, after which the ink is measured
const NOTHING = { letters: 0, objection: "too little ink" };
let measured = NOTHING;
let pause;

/** The meter's share, words and tone. Ink that would be refused never shows as enough. */
function amount() {
  const { letters, objection } = measured;
  const isEnrolling = !$("add").hidden;
  const enrolled = isEnrolling ? (roster.find(sheet.name)?.letters ?? 0) : 0;
  const enough = isEnrolling ? ENOUGH_LETTERS : ENOUGH_TO_ASK;
  const share = (enrolled + (objection === "scribble" ? 0 : letters)) / enough;
  if (!sheet.strokes.length) {
    if (!enrolled) return [0, "Nothing written yet"];
    return share < 1 ? [share, "Enrolled; more is needed"] : [1, "Enough is enrolled", "good"];
  }
  if (objection === "scribble") return [Math.min(share, 0.9), "That looks like a scribble", "doubt"];
  if (objection) return [Math.min(share, 0.9), "Write a few more words"];
  return share < 1 ? [share, "Good; more would help"] : [1, "That is enough writing", "good"];
}

export function renderMeter() {
  const [share, words, tone = ""] = amount();
  Object.assign($("progress"), { value: share, className: tone });
  $("amount").textContent = words;
}

async function measure() {
  const { strokes } = sheet;
  // The meter is only a guide. If the server is down, the next button that is pressed says so.
  const [result] = await call("POST", "inspect", { body: { strokes } }).catch(() => [measured]);
  if (strokes !== sheet.strokes) return;
  measured = result;
  renderMeter();
}

function hint() {
  const { file, written } = sheet;
  if (file) return file.state ?? "";
  if (!written.strokes.length) return "Write here with a pen, a finger or the mouse";
  return written.top ? "The earlier lines are kept above" : "";
}

function render() {
  const { file, strokes, canUndo } = sheet;
  for (const id of ["undo", "clear", "more"]) $(id).hidden = Boolean(file);
  $("close").hidden = !file;
  for (const id of ["clear", "more", "save", "add", "ask"]) enable($(id), strokes.length);
  enable($("undo"), canUndo);
  $("pad-hint").textContent = hint();
  clearTimeout(pause);
  if (strokes.length) pause = setTimeout(measure, PAUSE);
  else measured = NOTHING;
  renderMeter();
}

function close() {
  sheet.open(null);
  $("open").focus();
}

const tools = { undo: () => sheet.undo(), clear: () => sheet.clear(), more: makeRoom, close };
for (const [id, action] of Object.entries(tools)) {
  $(id).addEventListener("click", () => $(id).ariaDisabled || action());
}
sheet.addEventListener("change", hushFaults);
sheet.addEventListener("change", render);
sheet.addEventListener("name", renderMeter);
roster.addEventListener("change", renderMeter);
