// Reading ink files, and the options that the server's advice about them refers to.

import { call, checkSize, Refusal, serverLimits } from "./client.js";
import { ask, field } from "./dialog.js";
import { element } from "./dom.js";
import { sentence } from "./words.js";

const OPTIONS = {
  y_axis: { label: "Direction of y", values: ["", "down", "up"] },
  columns: { label: "Columns", example: "x,y,time" },
  encoding: { label: "Encoding", example: "cp1250" },
  pressure_max: { label: "Highest pressure", example: "1023" },
};
const FLAG = /(pass )?(?<![\w-])--(\w+)(?:=([\w.]+))?/g;

/** Advice that was written for the command line, in terms of the page's reading options. */
export function plain(advice) {
  const isOffered = (clause) => [...clause.matchAll(FLAG)].every(([, , name]) => name in OPTIONS);
  const inWords = (_, verb, name, value) =>
    `${verb ? "choose " : ""}the reading option “${OPTIONS[name].label}${value ? `: ${value}` : ""}”`;
  const [cause, ...rest] = advice.split("; ");
  const clauses = [isOffered(cause) ? cause : cause.replace(FLAG, "$2"), ...rest.filter(isOffered)];
  return sentence(clauses.join("; ").replace(FLAG, inWords));
}

export const needsOptions = (text) => text.includes("the reading option");

/** The file's pages, as `/inspect` gives them, with their notes in plain words. */
export async function readFile(file, options = {}) {
  checkSize(file.size, (await serverLimits()).max_body_bytes, file.name);
  const body = new FormData();
  try {
    body.append("file", new Blob([await file.arrayBuffer()]), file.name);
  } catch {
    throw new Refusal(`${file.name} cannot be read. It may have been moved or changed.`, 422);
  }
  try {
    const pages = await call("POST", "inspect", { query: options, body });
    return pages.map((page) => ({ ...page, notes: page.notes.map(plain) }));
  } catch (error) {
    throw new Refusal(plain(error.message), error.status);
  }
}

/** Resolves to the options for `readFile`, or to undefined. */
export function askForOptions(name, current = {}) {
  const controls = Object.entries(OPTIONS).map(([option, { label, values, example }]) => {
    const choices = values?.map((value) => element("option", { value }, value || "as the file says"));
    const control = choices ? element("select", ...choices) : element("input", { placeholder: `Such as ${example}` });
    control.value = current[option] ?? "";
    return { option, label, control };
  });
  const action = () => Object.fromEntries(controls.map(({ option, control }) => [option, control.value.trim()]));
  return ask(
    `How to read ${name}`,
    [element("p", "Fill in only what the message asked for."), ...controls.map((each) => field(each.label, each.control))],
    [{ label: "Read it again", action }],
  );
}
