// Identifying and enrolling every page in the list. Each job takes the pages and a `Run`.

import { call } from "./client.js";
import { doubtsAbout, enrol, erase } from "./enrolment.js";
import { button, say } from "./notice.js";
import { roster } from "./roster.js";
import { OBJECTIONS, UNFAMILIAR, verdictOf } from "./verdict.js";
import { counted, sentence } from "./words.js";

export async function identifyAll(pages, run) {
  let named = 0;
  await run.each("Identifying", pages, async (page) => {
    const answer = await call("POST", "identify", { body: page.ink });
    const { title, text, tone } = verdictOf(answer);
    page.show(title, tone, ...(tone === "good" ? [] : [text]));
    named += tone === "good";
  });
  say(`Named the writer of ${named} of ${counted(pages.length, "page")}. Each answer is in the list.`);
}

export async function enrolAll(pages, run) {
  const added = new Map(); // the ids of the new samples, by their pages
  let doubtful = 0;

  async function add(page, writer) {
    const { samples, advice } = await enrol(writer, page.ink, page.file.name, page.part);
    if (!samples.length) return page.show(`${writer} has it already`, "neutral");
    added.set(page, samples[0]);
    const undo = button("Undo", () => takeBack([page]), { className: "plain", ariaLabel: `Undo adding ${page.title}` });
    page.show(`Added to ${writer}`, advice ? "doubt" : "good", ...(advice ? [UNFAMILIAR] : []), undo);
  }

  async function offer(page) {
    const writer = page.name;
    if (page.objection) return page.show("Not added", "doubt", OBJECTIONS[page.objection]);
    if (!writer) return page.show("Not added", "doubt", "It has no name.");
    const doubts = await doubtsAbout(writer, page.ink, page.label);
    if (!doubts.length) return add(page, writer);
    doubtful += 1;
    const anyway = button(`Yes, add to ${writer}`, () => add(page, writer));
    page.show(`Is it really ${writer}’s?`, "doubt", doubts.map(({ text }) => text).join(" "), anyway);
  }

  async function takeBack(some) {
    for (const page of some) {
      await erase(added.get(page));
      added.delete(page);
      page.show("Taken back", "neutral");
    }
    say(`Took back ${counted(some.length, "sample")}.`);
    await roster.catchUp();
  }

  const undoing = () => (added.size ? { "Undo all": () => takeBack([...added.keys()]) } : {});
  const summary = () => `Added ${added.size} of ${counted(pages.length, "page")}.`;
  try {
    await run.each("Enrolling", pages, offer);
  } catch (error) {
    return say(`${sentence(error.message)} ${summary()}`, "fault", undoing());
  }
  const rest = doubtful ? ` ${counted(doubtful, "page needs", "pages need")} your answer in the list.` : "";
  say(summary() + rest, added.size === pages.length ? "good" : "doubt", undoing());
  await roster.catchUp();
}
