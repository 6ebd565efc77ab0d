// Files: taking in many files, and running one job at a time on their pages.

import { auditAll, groupAll } from "./audit.js";
import { batch } from "./batch.js";
import { $, enable } from "./dom.js";
import { onChoice } from "./dropping.js";
import { enrolAll, identifyAll } from "./jobs.js";
import { hush, onPress, reporting, say, sayProgress } from "./notice.js";
import { counted, sentence } from "./words.js";

const JOBS = { "audit-all": auditAll, "group-all": groupAll, "identify-all": identifyAll, "enrol-all": enrolAll };
let queue = Promise.resolve();
let waiting = 0;

/** One job's progress, and its Stop button. */
class Run {
  #stopping = new AbortController();
  signal = this.#stopping.signal;

  /** Returns a function that takes how many of `total` are done. */
  announce(doing, total) {
    return sayProgress(doing, total, () => this.#stopping.abort(new DOMException("Stopped.", "AbortError")));
  }

  /** A page that the server refuses says so in its row. Any other failure ends the job. */
  async each(doing, items, step) {
    const report = this.announce(doing, items.length);
    for (const [done, item] of items.entries()) {
      this.signal.throwIfAborted();
      report(done);
      await step(item).catch((error) => {
        if (!error.isAboutInput) throw error;
        item.show("Refused", "fault", sentence(error.message));
      });
    }
  }
}

function render() {
  for (const id of Object.keys(JOBS)) enable($(id), batch.pages.length && !waiting);
  enable($("empty-batch"), !waiting);
  $("batch").inert = waiting > 0;
}

/** Files that arrive during a job wait for it. */
function inTurn(job) {
  waiting += 1;
  render();
  queue = queue.then(reporting(() => job(new Run()))).then(() => {
    waiting -= 1;
    render();
  });
  return queue;
}

export const addFiles = (sources) =>
  inTurn(async (run) => {
    const [pages, unread] = [batch.pages.length, $("unread").children.length];
    try {
      await run.each("Reading", await batch.sift(sources), (source) => batch.add(source));
    } finally {
      batch.settle();
    }
    const rest = $("unread").children.length > unread ? " Some files were not read; the list says why." : "";
    say(`Added ${counted(batch.pages.length - pages, "page")} to the list.${rest}`, rest ? "doubt" : "neutral");
  });

for (const [id, job] of Object.entries(JOBS)) {
  onPress($(id), () =>
    inTurn((run) => {
      $("report").hidden = true;
      for (const page of batch.pages) page.show();
      batch.arrange();
      return job([...batch.pages], run);
    }),
  );
}
onPress($("empty-batch"), () => {
  batch.empty();
  $("report").hidden = true;
  hush();
  $("choose-folder").focus();
});
onChoice($("choose-files"), $("many"), addFiles);
onChoice($("choose-folder"), $("folder"), addFiles);
batch.addEventListener("change", render);
render();
