// What is on the pad: handwriting, and perhaps an opened file that lies over it.
//
// Opening a file hides the handwriting and never replaces it. Each has its own name, so that neither
// is filed under the other's. Both outlast a reload, but not the tab.

const BLANK = { strokes: [], top: 0 }; // `top` is the height on the paper at which the view starts

class Sheet extends EventTarget {
  #history = [BLANK];
  #name = "";
  /** Its `name`, its `pages`, the index of the one `shown`, and a `state` while it has none. */
  file = null;

  get written() {
    return this.#history.at(-1);
  }

  /** The file's page on view: its `part`, `strokes`, own `label`, typed `name` and `addedTo`. */
  get page() {
    return this.file?.pages[this.file.shown];
  }

  get strokes() {
    return this.file ? (this.page?.strokes ?? BLANK.strokes) : this.written.strokes;
  }

  get name() {
    return this.page?.name ?? this.#name;
  }

  set name(typed) {
    if (this.page) this.page.name = typed;
    else this.#name = typed;
    this.dispatchEvent(new Event("name"));
  }

  get canUndo() {
    return this.#history.length > 1;
  }

  write(stroke) {
    this.#push({ ...this.written, strokes: [...this.written.strokes, stroke] });
  }

  scrollTo(top) {
    this.#push({ ...this.written, top });
  }

  clear() {
    this.#push(BLANK);
  }

  undo() {
    if (this.canUndo) this.#history.pop();
    this.#changed();
  }

  open(file) {
    this.file = file;
    this.#changed();
  }

  turnTo(index) {
    this.open({ ...this.file, shown: index });
  }

  /** What is on view, to be enrolled. The sheet may change while that is under way. */
  offer() {
    const { strokes, name, file, page, written } = this;
    return { strokes, name, file, page, top: written.top };
  }

  /** Take enrolled ink away for good, so that the next person cannot bring it back. */
  take({ strokes, page }, writer) {
    if (page) {
      page.addedTo = writer;
      if (page !== this.page) return this.#changed();
      const { pages, shown } = this.file;
      const next = [...pages.slice(shown), ...pages].find(({ addedTo }) => !addedTo);
      return next ? this.turnTo(pages.indexOf(next)) : this.open(null);
    }
    const taken = new Set(strokes);
    const rest = this.written.strokes.filter((stroke) => !taken.has(stroke));
    this.#restart(rest.length ? { ...this.written, strokes: rest } : BLANK);
  }

  /** Reverse `take`. Whatever has been written since is one undo away. */
  putBack({ strokes, name, file, page, top }) {
    this.file = file;
    if (page) page.addedTo = null;
    else [this.#name, this.#history] = [name, [...this.#history, { strokes, top }]];
    this.#changed();
  }

  /** Whether the handwriting could be kept. A file that does not fit can be opened again. */
  keep() {
    sessionStorage.removeItem("file");
    const isKept = store("sheet", { ...this.written, name: this.#name });
    if (this.page) store("file", this.file);
    return isKept;
  }

  restore() {
    const { name = "", ...written } = JSON.parse(sessionStorage.getItem("sheet")) ?? BLANK;
    [this.#name, this.file] = [name, JSON.parse(sessionStorage.getItem("file"))];
    this.#restart(written);
  }

  #restart({ strokes, top }) {
    this.#history = [BLANK, ...strokes.map((_, last) => ({ strokes: strokes.slice(0, last + 1), top }))];
    this.#changed();
  }

  #push(state) {
    this.#history.push(state);
    this.#changed();
  }

  #changed() {
    this.dispatchEvent(new Event("change"));
  }
}

function store(key, value) {
  try {
    sessionStorage.setItem(key, JSON.stringify(value));
    return true;
  } catch {
    sessionStorage.removeItem(key);
    return false;
  }
}

export const sheet = new Sheet();

// Phones give no other warning before they discard a tab.
document.addEventListener("visibilitychange", () => sheet.keep());
addEventListener("pagehide", () => sheet.keep());
addEventListener("beforeunload", (event) => sheet.keep() || event.preventDefault());
