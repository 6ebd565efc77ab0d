// An identification in plain words.

export const OBJECTIONS = {
  "too little ink": "That is too little writing to tell. Write a few more words.",
  scribble: "That looks like a scribble or a pattern. Write words in your usual hand.",
};
export const UNFAMILIAR =
  "This kind of writing is new here, so nobody can be named from it yet. Check that it is the right way up. " +
  "If it is another script, names become possible once ten people are enrolled in it.";

const NEAR_MISS = 1; // how far under the threshold a score may lie, as a power of ten

/** Its `title`, `text` and `tone`, and the `writer` whose ink is worth comparing, if there is one. */
export function verdictOf({ writer, reason, ranking: [best], threshold, replay, mixed }) {
  if (reason in OBJECTIONS) return { title: "Not enough to say", text: OBJECTIONS[reason], tone: "neutral" };
  if (replay) {
    const text = "It repeats ink that is already enrolled, so it does not show who handed it in.";
    return { title: writer ? `A copy of ${writer}’s writing` : "A copy of enrolled writing", text, tone: "doubt", writer };
  }
  if (mixed && (writer || reason === "unknown")) {
    const text = `${writer ? `As a whole it matches ${writer}, but some` : "Some"} lines seem to be by another hand than the rest.`;
    return { title: "More than one hand", text, tone: "doubt" };
  }
  if (writer) {
    const text = `The handwriting matches what ${writer} enrolled. This is good evidence, but not proof.`;
    return { title: `Written by ${writer}`, text, tone: "good", writer };
  }
  if (reason !== "unknown") return { title: "Unfamiliar writing", text: UNFAMILIAR, tone: "doubt" };
  if (best.score > Math.max(threshold - NEAR_MISS, 0)) {
    const text = "It is close, but not close enough to be sure. Another line or two would settle it.";
    return { title: `Probably ${best.writer}`, text, tone: "doubt", writer: best.writer };
  }
  const text = "It matches nobody who is enrolled. If you expected a name, try again with more writing.";
  return { title: "Nobody here", text, tone: "neutral" };
}

/** A function that writes scores with enough decimals to tell these two apart. */
export function scoreFormat(score, threshold) {
  const places = [1, 2, 3, 4].find((count) => score.toFixed(count) !== threshold.toFixed(count)) ?? 5;
  return (value) => value.toFixed(places).replace("-", "−");
}
