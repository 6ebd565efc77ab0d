// Who wrote each line of a shared page, drawn with a colour for each hand.

import { call } from "./client.js";
import { element } from "./dom.js";
import { picture } from "./drawing.js";

const COLOURS = 5;

/** The class that colours a hand, which is counted from 1, or is null for ink that has none. */
export const colourOf = (hand) => (hand ? `hand-${hand % COLOURS}` : "neutral");

/** A figure of the ink, with a list that says the same in words. */
export async function linesByHand(strokes) {
  const { lines } = await call("POST", "attribute", { body: { strokes } });
  const drawing = picture("The page, coloured by hand", ...lines.map((line) => line.strokes.map((each) => strokes[each])));
  const hands = new Map();
  for (const [place, { hand, writer }] of lines.entries()) {
    drawing.children[place].classList.add(colourOf(hand));
    if (!hands.has(hand)) hands.set(hand, { name: writer ?? (hand ? `Hand ${hand}, not named` : "Not writing"), numbers: [] });
    hands.get(hand).numbers.push(place + 1);
  }
  const items = [...hands].map(([hand, { name, numbers }]) =>
    element("li", element("bdi", { className: `chip ${colourOf(hand)}` }, name), ` line${numbers[1] ? "s" : ""} ${numbers.join(", ")}`),
  );
  return element("figure", { className: "hands", tabIndex: -1 }, drawing, element("ul", ...items));
}
