// The writing surface: it turns pointers into the sheet's strokes, and draws the sheet.

import { Contacts } from "./contacts.js";
import { $ } from "./dom.js";
import { boundsOf, drawFitted, pathData, pathOf } from "./drawing.js";
import { hush, say } from "./notice.js";
import { sheet } from "./sheet.js";
import { counted } from "./words.js";

const PEN_TIP = 0;
const MARGIN = 8; // pixels
const svg = $("pad");
const contacts = new Contacts();
const paths = new WeakMap(); // of finished strokes, so that each is drawn once
const unfinished = new Set(); // the paths of contacts that are still down
let held = [];
let scale = 1; // screen pixels to one of the paper's

const rounded = (value, places) => Number(value.toFixed(places));

function draw() {
  const { file, strokes } = sheet;
  svg.classList.toggle("opened", Boolean(file));
  svg.ariaLabel = `${file ? `The ink of ${file.name}` : "Writing pad"}, with ${counted(strokes.length, "stroke")}`;
  if (file) return strokes.length ? drawFitted(svg, strokes) : svg.replaceChildren();
  for (const stroke of strokes) if (!paths.has(stroke)) paths.set(stroke, pathOf([stroke]));
  svg.replaceChildren(...strokes.map((stroke) => paths.get(stroke)), ...unfinished);
  if (!contacts.isWriting) frame();
}

/** Show the paper at its own size, or smaller if a turned device would cut some writing off. */
function frame() {
  const { width, height } = svg.getBoundingClientRect();
  if (sheet.file || !width) return;
  const { strokes, top } = sheet.written;
  // Strokes are judged by where they began, so one that runs off the edge does not move the paper.
  const starts = boundsOf(strokes.map((stroke) => stroke.slice(0, 1)));
  const fits = (size) => starts.right * size <= width && (starts.bottom - top) * size <= height;
  if (!strokes.length) scale = 1;
  if (!fits(scale)) refit(width, height);
  svg.setAttribute("viewBox", `0 ${top} ${width / scale} ${height / scale}`);
}

function refit(width, height) {
  const { strokes, top } = sheet.written;
  const { right, bottom } = boundsOf(strokes);
  scale = Math.min(1, width / Math.max(right + MARGIN, 1), height / Math.max(bottom - top + MARGIN, 1));
}

function begin(event) {
  if (event.button !== PEN_TIP) return;
  if (sheet.file) {
    const close = () => sheet.open(null);
    return say("This is an opened file, which cannot be written on.", "neutral", { "Close the file": close });
  }
  end(event); // in case this pointer's last lift was never reported
  const contact = Object.assign(contacts.begin(event), { points: [], path: pathOf([]) });
  unfinished.add(svg.appendChild(contact.path));
  record(contact, [event]);
}

function extend(event) {
  const contact = contacts.get(event.pointerId);
  if (!contact) return;
  const samples = event.getCoalescedEvents?.() ?? [];
  record(contact, samples.length ? samples : [event]);
}

function record(contact, samples) {
  const toPaper = svg.getScreenCTM().inverse();
  for (const sample of samples) {
    const { clientX, clientY, timeStamp, pointerType, pressure, tiltX, tiltY } = sample;
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toPaper);
    // The clock must run on across a reload. A mouse or a finger reports a made-up pressure.
    const t = rounded((performance.timeOrigin + timeStamp) / 1000, 4);
    const pen = pointerType === "pen" ? { pressure: rounded(pressure, 4), tiltX, tiltY } : {};
    contact.points.push({ x: rounded(x, 3), y: rounded(y, 3), t, ...pen });
    contacts.move(contact, sample);
  }
  contact.path.setAttribute("d", contacts.judge(contact) === "ink" ? pathData(contact.points) : "");
}

function end({ pointerId, type }) {
  const contact = contacts.get(pointerId);
  if (!contact) return;
  const isCancelled = type === "pointercancel";
  const kind = contacts.judge(contact, isCancelled);
  contacts.end(pointerId);
  unfinished.delete(contact.path);
  contact.path.remove();
  if (kind === "held") return hold(contact.points);
  if (kind !== "ink") return;
  sheet.write(contact.points);
  if (isCancelled) say("The device cut that stroke short. What it recorded is kept.", "doubt");
}

function hold(stroke) {
  held.push(stroke);
  say("Touches are ignored while a pen is in use, so that your hand can rest.", "doubt", {
    "Write with a finger"() {
      contacts.isPenOnly = false;
      for (const each of held.splice(0)) sheet.write(each);
      hush();
    },
  });
}

/** Move the paper up, so that the last line is at the top. */
export function makeRoom() {
  const lastLine = Math.min(60, svg.getBoundingClientRect().height / 4) / scale;
  const { strokes, top } = sheet.written;
  sheet.scrollTo(Math.max(boundsOf(strokes).bottom - lastLine, top));
}

sheet.addEventListener("change", () => {
  held = [];
  draw();
});
new ResizeObserver(([{ contentRect }]) => {
  if (contentRect.width) refit(contentRect.width, contentRect.height);
  frame();
}).observe(svg);

svg.addEventListener("pointerdown", begin);
// A stroke goes on past the pad's edge.
addEventListener("pointermove", extend);
addEventListener("pointerup", end);
addEventListener("pointercancel", end);
// Safari would take quick strokes for a selection, whatever touch-action says.
for (const name of ["touchstart", "mousedown", "contextmenu"]) {
  svg.addEventListener(name, (event) => event.preventDefault(), { passive: false });
}
// A hand that lands beside the pad in mid-stroke must neither scroll nor press anything.
$("desk").addEventListener("touchstart", (event) => contacts.isWriting && event.preventDefault(), { passive: false });
// A phone's keyboard would cover the pad.
svg.addEventListener("pointerdown", () => $("name").blur());
