// The people who are enrolled, as the server last listed them.

import { call } from "./client.js";
import { $, element } from "./dom.js";
import { figure } from "./drawing.js";
import { counted, tidied } from "./words.js";

export const ENOUGH_LETTERS = 200; // about eight lines: see docs/results.md
const MAX_SUGGESTED = 2000;

class Roster extends EventTarget {
  writers = [];
  #requests = 0;

  async refresh() {
    const request = ++this.#requests;
    const writers = await call("GET", "writers");
    if (request !== this.#requests) return;
    this.writers = writers.sort((one, other) => one.name.localeCompare(other.name, undefined, { numeric: true }));
    $("names").replaceChildren(...writers.slice(0, MAX_SUGGESTED).map(({ name }) => element("option", { value: name })));
    this.dispatchEvent(new Event("change"));
  }

  /** After a change. If this fails, the change was still made, so its news must stand. */
  catchUp() {
    return this.refresh().catch(() => {});
  }

  find(typed) {
    const wanted = tidied(typed);
    return this.writers.find(({ name }) => name === wanted);
  }

  get census() {
    const count = this.writers.length;
    return count ? `${counted(count, "person is", "people are")} enrolled.` : "Nobody is enrolled yet.";
  }
}

export const roster = new Roster();

/** A figure of the writer's first sample, which is the least likely to have been misfiled. */
export async function enrolledInk(writer) {
  const [first] = await call("GET", "samples", { query: { writer } });
  return figure(`${writer}’s enrolled writing`, await call("GET", `samples/${first.id}`));
}
