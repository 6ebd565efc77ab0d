// Identify: who wrote the ink on the pad.

import { call } from "./client.js";
import { $, element, table } from "./dom.js";
import { figure } from "./drawing.js";
import { linesByHand } from "./hands.js";
import { button, hush, onPress, say } from "./notice.js";
import { enrolledInk, roster } from "./roster.js";
import { sheet } from "./sheet.js";
import { OBJECTIONS, scoreFormat, verdictOf } from "./verdict.js";

function numbers({ ranking, threshold, advice }) {
  // The scores of unfamiliar ink give only the order, and would be taken for evidence.
  if (advice) return null;
  const shown = scoreFormat(ranking[0].score, threshold);
  const meaning =
    `It takes a score of ${shown(threshold)} to be named, which should let in at most one stranger in 100. ` +
    "A score of 2 means that such writing is 100 times likelier from that person than from someone else; " +
    "0 is no evidence either way.";
  const rows = ranking.map(({ writer, score }) => [element("bdi", writer), shown(score)]);
  return element("details", element("summary", "The numbers"), element("p", meaning), table(["Person", "Score"], rows));
}

async function identify() {
  const { strokes } = sheet;
  hush();
  $("answer").replaceChildren();
  const answer = await call("POST", "identify", { body: { strokes } });
  const { title, text, tone, writer } = verdictOf(answer);
  const known = writer && (await enrolledInk(writer));
  if (strokes !== sheet.strokes) return say("The writing changed meanwhile. Ask again when it is done.");
  if (answer.reason in OBJECTIONS) return say(text, "doubt");
  const byLine = answer.lines.length > 1 && button("Who wrote each line?", async () => {
    const hands = await linesByHand(strokes);
    byLine.replaceWith(hands);
    hands.focus();
  });
  const pair = known && element("div", { className: "pair" }, figure("This writing", strokes), known);
  const parts = [element("h2", title), element("p", text), pair, byLine, numbers(answer)];
  $("answer").replaceChildren(element("div", { className: `verdict ${tone}` }, ...parts));
  $("answer").closest(".panel").scrollTo(0, 0);
}

onPress($("ask"), identify);
for (const source of [sheet, roster]) source.addEventListener("change", () => $("answer").replaceChildren());
