// Drawings of ink. A stroke is a list of points, as the API takes them.

import { element } from "./dom.js";

const SVG = "http://www.w3.org/2000/svg";
const GRID = 1000; // a picture's longer side, in the whole numbers that its paths are written in
const MIN_PAGE_STROKES = 60;
const MIN_PAGE_ASPECT = 0.6; // height over width

/** "h0" makes a stroke of one point show as a dot. */
export const pathData = (stroke) => `M${stroke.map(({ x, y }) => `${x} ${y}`).join(" ")}h0`;

export function pathOf(strokes) {
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", strokes.map(pathData).join(""));
  return path;
}

export function boundsOf(strokes) {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (const stroke of strokes) {
    for (const { x, y } of stroke) {
      [left, right] = [Math.min(left, x), Math.max(right, x)];
      [top, bottom] = [Math.min(top, y), Math.max(bottom, y)];
    }
  }
  return { left, top, right, bottom };
}

/** Fill a drawing with ink of any unit. Each layer is a list of strokes, and becomes one path. */
export function drawFitted(svg, ...layers) {
  const { left, top, right, bottom } = boundsOf(layers.flat());
  const scale = GRID / (Math.max(right - left, bottom - top) || 1);
  const placed = ({ x, y }) => ({ x: Math.round((x - left) * scale), y: Math.round((y - top) * scale) });
  const corner = placed({ x: right, y: bottom });
  svg.setAttribute("viewBox", `-10 -10 ${corner.x + 20} ${corner.y + 20}`);
  svg.replaceChildren(...layers.map((strokes) => pathOf(strokes.map((stroke) => stroke.map(placed)))));
}

/** A drawing with a label for screen readers. Without layers it is blank, to be filled later. */
export function picture(label, ...layers) {
  const svg = Object.assign(document.createElementNS(SVG, "svg"), { role: "img", ariaLabel: label });
  svg.classList.add("ink");
  if (layers.length) drawFitted(svg, ...layers);
  return svg;
}

/** A whole page would be too small to read in a figure, so only its top is shown. */
export function drawExcerpt(svg, strokes) {
  drawFitted(svg, strokes);
  const { width, height } = svg.viewBox.baseVal;
  const isPage = strokes.length > MIN_PAGE_STROKES && height > MIN_PAGE_ASPECT * width;
  if (isPage) svg.setAttribute("preserveAspectRatio", "xMidYMin slice");
  return svg;
}

export const figure = (caption, strokes) =>
  element("figure", element("figcaption", caption), drawExcerpt(picture(caption), strokes));
