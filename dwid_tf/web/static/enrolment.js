// The steps of an enrolment, which the pad and the list of files share.

import { call } from "./client.js";
import { folded } from "./words.js";

const WORDS = {
  "like another": (writer) => `It looks like the writing of ${writer}, who is already enrolled.`,
  "unlike earlier": (writer) => `It does not look like ${writer}’s earlier writing.`,
  copy: (writer) => `It repeats ink that is already enrolled for ${writer}.`,
};

/** What speaks against this name. Each doubt has a `text`, and perhaps the `likelier` writer. */
export async function doubtsAbout(writer, body, label) {
  const found = await call("POST", "doubts", { query: { writer }, body });
  const doubts = found.map((doubt) => ({
    text: WORDS[doubt.reason](doubt.writer),
    likelier: doubt.reason === "like another" ? doubt.writer : null,
  }));
  const isMislabelled = label && folded(label) !== folded(writer);
  return isMislabelled ? [...doubts, { text: `The file says that it is by ${label}.` }] : doubts;
}

/** The gallery keeps the name of the file, if there is one, and of its page. */
export function enrol(writer, body, fileName, part) {
  const source = part ? `${fileName} (${part.replaceAll("/", " ")})` : fileName;
  return call("POST", "enroll", { query: { writer, source }, body });
}

/** A sample that has gone already counts as erased. */
export async function erase(sample) {
  try {
    await call("DELETE", "samples", { query: { sample } });
  } catch (error) {
    if (error.status !== 404) throw error;
  }
}
