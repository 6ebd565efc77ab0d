// People: everyone who is enrolled, with their samples.

import { call } from "./client.js";
import { $, element } from "./dom.js";
import { drawExcerpt, picture } from "./drawing.js";
import { button, reporting } from "./notice.js";
import { ENOUGH_LETTERS, roster } from "./roster.js";
import { merge, move, removePerson, removeSample, rename } from "./upkeep.js";
import { counted, folded } from "./words.js";

const MAX_LISTED = 200;
const NO_FILE = new Map([["the strokes", "Written on the pad"], ["the body", "No file name"], [null, "No file name"]]);
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });
const opened = new Set(); // of names, so that a change does not fold the list up

// A person may have hundreds of samples, so each is fetched as it comes into view.
const loaders = new WeakMap();
const watcher = new IntersectionObserver((entries) => {
  for (const { target } of entries.filter(({ isIntersecting }) => isIntersecting)) {
    watcher.unobserve(target);
    loaders.get(target)();
  }
});

function sampleItem(sample) {
  const source = NO_FILE.get(sample.source) ?? sample.source;
  const date = DATE.format(new Date(sample.enrolled));
  const drawing = picture(`Ink of ${sample.writer}: ${source}`);
  const caption = element("figcaption", element("bdi", source), element("small", `${date} · ${counted(sample.lines, "line")}`));
  const shown = element("figure", drawing, caption);
  const about = `${source}, ${date}`;
  const actions = [
    button("Move", () => move(sample, shown.cloneNode(true)), { className: "plain", ariaLabel: `Move ${about}` }),
    button("Remove", () => removeSample(sample, shown.cloneNode(true)), { className: "plain fault", ariaLabel: `Remove ${about}` }),
  ];
  loaders.set(shown, reporting(async () => drawExcerpt(drawing, await call("GET", `samples/${sample.id}`))));
  watcher.observe(shown);
  return element("li", shown, element("div", { className: "buttons" }, ...actions));
}

async function personContent(name) {
  const samples = await call("GET", "samples", { query: { writer: name } });
  const actions = [
    button("Rename", () => rename(name), { ariaLabel: `Rename ${name}` }),
    roster.writers.length > 1 && button("Merge", () => merge(name), { ariaLabel: `Merge ${name} with someone` }),
    button("Remove person", () => removePerson(name, samples.length), { className: "plain fault", ariaLabel: `Remove person ${name}` }),
  ];
  return [element("div", { className: "buttons" }, ...actions), element("ul", { className: "samples" }, ...samples.map(sampleItem))];
}

function personItem({ name, lines, letters }) {
  const lacking = letters < ENOUGH_LETTERS && element("span", { className: "chip doubt" }, "Needs more");
  const summary = element("summary", element("b", element("bdi", name)), lacking, element("small", counted(lines, "line")));
  const content = element("div", { className: "person" }, "Loading…");
  const details = element("details", { open: opened.has(name) }, summary, content);
  details.addEventListener("toggle", async () => {
    if (!details.open) return opened.delete(name);
    opened.add(name);
    const failure = (error) => [element("p", { className: "notice fault", role: "alert" }, error.message)];
    content.replaceChildren(...(await personContent(name).catch(failure)));
  });
  return element("li", details);
}

function render() {
  if (!$("filter").checkVisibility()) return;
  const wanted = $("filter").value.split(/\s+/).map(folded).filter(Boolean);
  const found = roster.writers.filter(({ name }) => wanted.every((word) => folded(name).includes(word)));
  const matching = wanted.length ? ` ${counted(found.length, "name matches", "names match")}.` : "";
  const cut = found.length > MAX_LISTED ? ` The first ${MAX_LISTED} are shown; use Find for the others.` : "";
  $("count").textContent = roster.census + matching + cut;
  watcher.disconnect();
  $("writers").replaceChildren(...found.slice(0, MAX_LISTED).map(personItem));
}

$("filter").addEventListener("input", render);
roster.addEventListener("change", render);
