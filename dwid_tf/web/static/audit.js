// Auditing and grouping: the jobs that send all the pages in one request.

import { batch } from "./batch.js";
import { call, checkSize, serverLimits } from "./client.js";
import { $, download, element } from "./dom.js";
import { colourOf } from "./hands.js";
import { button, say } from "./notice.js";
import { OBJECTIONS } from "./verdict.js";
import { counted } from "./words.js";

const REASONS = {
  ...OBJECTIONS,
  "weak evidence": "The evidence is too weak either way.",
  "nothing to compare": "This person has no other page to compare it with.",
  "several hands": "This person’s pages disagree, and nothing says which are theirs.",
  "unfamiliar ink": "This kind of writing is new here.",
};

async function sendAll(route, pages, { signal }, query) {
  const bytes = pages.reduce((sum, { ink }) => sum + ink.size, 0);
  checkSize(bytes, (await serverLimits()).max_folder_bytes, "The ink of these pages");
  const body = new FormData();
  for (const { name, title, ink } of pages) {
    body.append("writer", name);
    body.append("source", title);
    body.append("file", ink, "strokes.json");
  }
  return call("POST", route, { query, body, signal });
}

/** Its title, tone and details. */
function findingOf({ decision, reason, writer, likelier, mixed, copies }) {
  const copied = copies.length ? ["It shares ink with another page."] : [];
  if (mixed) return ["Partly by another hand", "fault", ...copied];
  if (decision === "different") return ["By another hand", "fault", ...(likelier ? [`${likelier} is likelier.`] : []), ...copied];
  if (decision === "same") return [`Like ${writer}’s other pages`, copies.length ? "doubt" : "good", ...copied];
  return ["Not enough to say", copies.length ? "doubt" : "neutral", REASONS[reason] ?? "", ...copied];
}

function showReport({ html, csv }) {
  const report = new Blob([html], { type: "text/html;charset=utf-8" });
  URL.revokeObjectURL($("report").querySelector("iframe")?.src);
  const frame = element("iframe", { title: "Audit report", sandbox: "allow-same-origin", src: URL.createObjectURL(report) });
  const bar = element(
    "div",
    { className: "bar" },
    element("h2", "Report"),
    // The mark tells a spreadsheet program that the names are in UTF-8.
    button("Download the table", () => download(new Blob(["\ufeff", csv], { type: "text/csv" }), "audit.csv")),
    button("Download the report", () => download(report, "report.html"), { className: "primary" }),
  );
  $("report").replaceChildren(bar, frame);
  $("report").hidden = false;
  $("report").scrollIntoView();
}

export async function auditAll(pages, run) {
  const unnamed = pages.filter(({ name }) => !name);
  for (const page of unnamed) page.show("Needs a name", "doubt");
  if (unnamed.length) {
    return say(`An audit needs to know whose each page is meant to be. ${counted(unnamed.length, "page has", "pages have")} no name.`, "doubt");
  }
  run.announce(`Auditing ${counted(pages.length, "page")}`);
  const audit = await sendAll("audit", pages, run, { report: true });
  const tones = new Map();
  for (const [place, page] of pages.entries()) {
    const finding = findingOf(audit.documents[place]);
    page.show(...finding);
    tones.set(page, finding[1]);
  }
  batch.arrange((page) => ["fault", "doubt", "neutral", "good"].indexOf(tones.get(page)));
  showReport(audit);
  say(audit.summary);
}

export async function groupAll(pages, run) {
  run.announce(`Grouping ${counted(pages.length, "page")}`);
  const { documents } = await sendAll("group", pages, run);
  const groups = new Map(pages.map((page, place) => [page, documents[place].group]));
  for (const [place, { group, reason }] of documents.entries()) {
    const details = reason ? [REASONS[reason]] : [];
    pages[place].show(group ? `Hand ${group}` : "Not grouped", colourOf(group), ...details);
  }
  batch.arrange((page) => groups.get(page) ?? pages.length + 1);
  const hands = new Set([...groups.values()].filter(Boolean)).size;
  say(`These pages seem to be by ${counted(hands, "hand")}. Each hand’s pages now stand together.`);
}
