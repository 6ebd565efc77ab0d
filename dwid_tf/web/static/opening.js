// One file on the pad: opening it, turning its pages, and saving ink as a file.

import { call } from "./client.js";
import { $, download, element } from "./dom.js";
import { hush, onPress, say } from "./notice.js";
import { askForOptions, needsOptions, readFile } from "./reading.js";
import { sheet } from "./sheet.js";
import { counted, tidied } from "./words.js";

export async function openOnPad(file, options = {}) {
  // The pad goes blank at once, so that earlier ink is never taken for this file's.
  const waiting = { name: file.name, pages: [], state: "Opening…" };
  sheet.open(waiting);
  hush();
  const outcome = await readFile(file, options).catch((error) => error);
  if (sheet.file !== waiting) return; // it was closed, or a later file has taken its place

  async function readAgain() {
    const chosen = await askForOptions(file.name, options);
    if (chosen) await openOnPad(file, chosen);
  }
  const report = (text, tone) => say(text, tone, needsOptions(text) ? { "Reading options": readAgain } : {});
  if (outcome instanceof Error) {
    sheet.open({ ...waiting, state: "This file could not be opened." });
    return report(outcome.message, "fault");
  }
  const pages = outcome.map(({ part, strokes, writer }) => ({ part, strokes, label: writer, name: writer }));
  sheet.open({ name: file.name, pages, shown: 0 });
  const size = pages.length > 1 ? `, which has ${counted(pages.length, "page")}` : "";
  report([`Opened ${file.name}${size}.`, ...outcome[0].notes].join(" "), "neutral");
}

function render() {
  const { file, page } = sheet;
  $("file-bar").hidden = !file;
  if (!file) return;
  const label = page?.label && element("span", { className: "quiet" }, " · labelled ", element("bdi", page.label));
  $("file-name").replaceChildren(element("b", file.name), label || "");
  $("file-name").title = $("file-name").textContent;
  const titled = ({ part, addedTo }) => element("option", addedTo ? `${part} (added to ${addedTo})` : part);
  $("parts").replaceChildren(...file.pages.map(titled));
  $("parts").selectedIndex = file.shown;
  $("parts").hidden = file.pages.length < 2;
}

async function save() {
  // Under Identify the name is out of sight, and may be that of whoever enrolled last.
  const name = $("name").checkVisibility() ? sheet.name : sheet.page?.label;
  const writer = tidied(name ?? "") || null;
  const content = await call("POST", "inkml", { body: { writer, strokes: sheet.strokes } });
  const fileName = `${writer ?? "ink"} ${new Date().toLocaleString("sv").replaceAll(":", ".")}.inkml`;
  download(content, fileName);
  say(`Saved as InkML, ${writer ? `labelled ${writer}` : "without a name"}.`);
}

sheet.addEventListener("change", render);
$("parts").addEventListener("change", ({ target }) => sheet.turnTo(target.selectedIndex));
onPress($("save"), save);
