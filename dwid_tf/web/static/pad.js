// The writing pad, and drawings of ink. A stroke is a list of points, as the API takes them.

const SVG = "http://www.w3.org/2000/svg";
const PEN_TIP = 0;

function pathOf(stroke) {
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", `M${stroke.map(({ x, y }) => `${x} ${y}`).join(" ")}h0`);
  return path;
}

function frameAround(strokes) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const { x, y } of strokes.flat()) {
    [left, right] = [Math.min(left, x), Math.max(right, x)];
    [top, bottom] = [Math.min(top, y), Math.max(bottom, y)];
  }
  const margin = 0.02 * Math.max(right - left, bottom - top) || 1;
  return [left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin];
}

export function draw(svg, strokes, frame = frameAround(strokes)) {
  if (strokes.length) svg.setAttribute("viewBox", frame.join(" "));
  svg.replaceChildren(...strokes.map(pathOf));
}

/** Fires "change" whenever its strokes have changed. */
export class Pad extends EventTarget {
  #svg;
  // Each state has its strokes, and the frame that they were written in; a file's has none.
  #states = [{ strokes: [] }];
  #writing = null;
  #hasSeenPen = false;

  constructor(svg) {
    super();
    this.#svg = svg;
    svg.addEventListener("pointerdown", (event) => this.#begin(event));
    svg.addEventListener("pointermove", (event) => this.#extend(event));
    for (const name of ["pointerup", "pointercancel"]) {
      svg.addEventListener(name, (event) => this.#end(event));
    }
    // Safari would take quick strokes for a selection, whatever touch-action says.
    for (const name of ["touchstart", "contextmenu"]) {
      svg.addEventListener(name, (event) => event.preventDefault(), { passive: false });
    }
  }

  get strokes() {
    return this.#states.at(-1).strokes;
  }

  get canUndo() {
    return this.#states.length > 1;
  }

  undo() {
    if (this.canUndo) this.#show(this.#states.slice(0, -1));
  }

  /** Replace the ink. This can be undone. */
  load(strokes) {
    this.#show([...this.#states, { strokes }]);
  }

  /** Clear for good, so that the next person cannot bring the ink back. */
  reset() {
    this.#show([{ strokes: [] }]);
  }

  #show(states) {
    this.#states = states;
    draw(this.#svg, this.strokes, states.at(-1).frame);
    this.dispatchEvent(new Event("change"));
  }

  #begin(event) {
    // Once there is a pen, a touch is the palm.
    this.#hasSeenPen ||= event.pointerType === "pen";
    const isPalm = event.pointerType === "touch" && (this.#hasSeenPen || this.#writing);
    if (isPalm || event.button !== PEN_TIP) return;
    const { width, height } = this.#svg.getBoundingClientRect();
    const last = this.#states.at(-1);
    const { strokes, frame } = last.frame ? last : { strokes: [], frame: [0, 0, width, height] };
    this.#writing = { pointer: event.pointerId, strokes, frame, points: [] };
    this.#svg.setPointerCapture(event.pointerId);
    draw(this.#svg, [...strokes, [{ x: -width, y: -height }]], frame);
    this.#add([event]);
  }

  #extend(event) {
    if (event.pointerId !== this.#writing?.pointer) return;
    const samples = event.getCoalescedEvents?.() ?? [];
    this.#add(samples.length ? samples : [event]);
  }

  #add(samples) {
    const toPad = this.#svg.getScreenCTM().inverse();
    for (const { clientX, clientY, timeStamp, pointerType, pressure, tiltX, tiltY } of samples) {
      const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(toPad);
      // A mouse or a finger reports a made-up pressure.
      const pen = pointerType === "pen" ? { pressure, tiltX, tiltY } : {};
      this.#writing.points.push({ x, y, t: timeStamp / 1000, ...pen });
    }
    this.#svg.lastChild.replaceWith(pathOf(this.#writing.points));
  }

  #end(event) {
    if (event.pointerId !== this.#writing?.pointer) return;
    const { strokes, frame, points } = this.#writing;
    this.#writing = null;
    const added = event.type === "pointerup" ? [{ strokes: [...strokes, points], frame }] : [];
    this.#show([...this.#states, ...added]);
  }
}
