// The page's start: it shows the view that the address names, and sends files where they belong.

import { renderMeter } from "./desk.js";
import { $ } from "./dom.js";
import { onChoice, onDrop } from "./dropping.js";
import "./enrol.js";
import { addFiles } from "./files.js";
import "./identify.js";
import { hush, reporting, say } from "./notice.js";
import { openOnPad } from "./opening.js";
import "./people.js";
import { roster } from "./roster.js";
import { sheet } from "./sheet.js";

const TITLES = { start: "Start", enrol: "Enrol", identify: "Identify", files: "Files", people: "People" };
const currentView = () => Object.keys(TITLES).find((view) => location.hash === `#${view}`) ?? "start";
const visible = (selector) => [...document.querySelectorAll(selector)].find((each) => each.checkVisibility());

function showView() {
  const view = currentView();
  for (const part of document.querySelectorAll("[data-view]")) part.hidden = !part.dataset.view.includes(view);
  for (const link of document.querySelectorAll("nav a")) link.ariaCurrent = link.hash === `#${view}` ? "page" : null;
  document.title = `${TITLES[view]} · Who wrote this?`;
  // A job that is still running keeps its Stop button.
  if (!$("notice").querySelector("progress")) hush();
  visible("[data-notice]").append($("notice"));
  renderMeter();
  return refresh();
}

async function refresh() {
  try {
    await roster.refresh();
  } catch (error) {
    say(error.message, "fault", { "Try again": showView });
  }
}

function goTo(view) {
  history.pushState(null, "", `#${view}`);
  showView();
}

/** One file goes on the pad if that is on view. Anything else joins the list under Files. */
async function take(arriving) {
  const sources = await arriving;
  if (document.querySelector("dialog")) return say("Answer the question first, then drop the files again.", "doubt");
  const isSingle = sources.length === 1 && !sources[0].path.includes("/");
  if (isSingle && !$("desk").hidden) return openOnPad(sources[0].file);
  if (currentView() !== "files") goTo("files");
  await addFiles(sources);
}

onDrop(reporting(take));
onChoice($("open"), $("file"), reporting(take));
roster.addEventListener("change", () => ($("census").textContent = roster.census));
addEventListener("hashchange", () => {
  showView();
  visible("h1").focus({ preventScroll: true });
  document.querySelector("main").scrollTo(0, 0);
});
sheet.restore();
showView();
