// The list under Files: the pages of many files, each with its ink, its name and its latest outcome.

import { asJson, serverLimits } from "./client.js";
import { $, element } from "./dom.js";
import { drawExcerpt, picture } from "./drawing.js";
import { likeliestSource, namesFrom } from "./labels.js";
import { button } from "./notice.js";
import { askForOptions, needsOptions, readFile } from "./reading.js";
import { counted, tidied } from "./words.js";

const IS_CLUTTER = /(^|\/)(\.|~\$|__MACOSX\/|Thumbs\.db$|desktop\.ini$)/;
let isSourceChosen = false;

class Page {
  #outcome = element("div", { className: "outcome" });

  constructor({ file, path }, { part, strokes, writer, objection, notes }, readAgain) {
    Object.assign(this, { file, path, part, objection, label: writer });
    this.title = part ? `${path}, ${part}` : path;
    this.ink = asJson({ strokes }); // as objects, a class's points would fill the memory
    this.input = element("input", { ariaLabel: `Owner of ${this.title}`, placeholder: "Name", maxLength: 200, dir: "auto" });
    this.input.setAttribute("list", "names");
    this.input.addEventListener("input", () => {
      this.isNameTyped = true;
      this.show();
    });
    const drop = button("✕", () => batch.drop([this]), { className: "plain", ariaLabel: `Take ${this.title} off the list` });
    const options = notes.some(needsOptions) && button("Reading options", readAgain, { className: "plain" });
    const about = [element("bdi", this.title), this.#outcome, ...notes.map((note) => element("small", note)), options];
    const drawing = drawExcerpt(picture(`The ink of ${this.title}`), strokes);
    this.row = element("li", drawing, element("div", { className: "about" }, ...about), this.input, drop);
  }

  get name() {
    return tidied(this.input.value);
  }

  /** Show an outcome under the page's title, or none. */
  show(title, tone, ...details) {
    const parts = details.map((each) => (typeof each === "string" ? element("small", each) : each));
    this.#outcome.replaceChildren(...(title ? [element("span", { className: `chip ${tone}` }, title), ...parts] : []));
  }
}

class Batch extends EventTarget {
  pages = [];

  /** Read one file into the list. A file that is refused is listed too, with the cause. */
  async add(source, options = {}) {
    const { file, path } = source;
    const isSame = (page) => page.path === path && page.file.size === file.size && page.file.lastModified === file.lastModified;
    const readAgain = async () => {
      const chosen = await askForOptions(file.name, options);
      if (!chosen) return;
      unread?.remove();
      this.drop(this.pages.filter(isSame));
      await this.add(source, chosen);
      this.settle();
    };
    let unread;
    if (this.pages.some(isSame)) return;
    try {
      const pages = (await readFile(file, options)).map((read) => new Page(source, read, readAgain));
      this.pages.push(...pages);
      $("pages").append(...pages.map(({ row }) => row));
    } catch (error) {
      if (!error.isAboutInput) throw error;
      const again = needsOptions(error.message) && button("Reading options", readAgain);
      unread = listUnread("Not read", error.message.replace(file.name, () => path), again);
    }
    this.#changed();
  }

  /** The sources that are worth reading. Those in folders must be named like ink; the rest are listed. */
  async sift(sources) {
    const { extensions } = await serverLimits();
    const isInk = ({ path }) => !path.includes("/") || extensions.some((each) => path.toLowerCase().endsWith(each));
    const given = sources.filter(({ path }) => !IS_CLUTTER.test(path));
    given.sort((one, other) => one.path.localeCompare(other.path, undefined, { numeric: true }));
    const others = given.filter((source) => !isInk(source)).map(({ path }) => path);
    const some = others.slice(0, 3).join(", ") + (others.length > 3 ? " and others" : "");
    if (others.length) listUnread("Passed over", `${counted(others.length, "file")} not named like pen ink: ${some}.`);
    this.#changed();
    return given.filter(isInk);
  }

  /** Guess the names that have not been typed. */
  settle() {
    if (!isSourceChosen) $("naming").value = likeliestSource(this.pages);
    $("one-name").hidden = $("naming").value !== "one";
    const names = namesFrom($("naming").value, this.pages, $("one-name").value);
    for (const [place, page] of this.pages.entries()) {
      if (page.isNameTyped || page.input.value === names[place]) continue;
      page.input.value = names[place];
      page.show();
    }
  }

  drop(pages) {
    const dropped = new Set(pages);
    for (const { row } of pages) row.remove();
    this.pages = this.pages.filter((page) => !dropped.has(page));
    this.#changed();
  }

  empty() {
    $("unread").replaceChildren();
    isSourceChosen = false;
    $("one-name").value = "";
    this.drop(this.pages);
  }

  /** Show the pages by this number of theirs, and otherwise as they were added. */
  arrange(rank = () => 0) {
    $("pages").append(...this.pages.toSorted((one, other) => rank(one) - rank(other)).map(({ row }) => row));
  }

  #changed() {
    $("batch").hidden = !this.pages.length && !$("unread").children.length;
    $("batch-count").textContent = counted(this.pages.length, "page");
    this.dispatchEvent(new Event("change"));
  }
}

function listUnread(title, cause, action) {
  const chip = element("span", { className: "chip fault" }, title);
  return $("unread").appendChild(element("li", chip, element("p", cause), action));
}

export const batch = new Batch();

for (const [id, event] of [["naming", "change"], ["one-name", "input"]]) {
  $(id).addEventListener(event, () => {
    isSourceChosen = true;
    batch.settle();
  });
}
// The files stay on the disk, but names that were typed would be lost.
addEventListener("beforeunload", (event) => batch.pages.some((page) => page.isNameTyped) && event.preventDefault());
