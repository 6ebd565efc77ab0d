// Files that are dropped on the page or chosen in a dialog, each with its path from the folder given.

const pathOf = (entry) => entry.fullPath.slice(1);

async function filesUnder(entry) {
  if (entry.isFile) return [{ file: await new Promise(entry.file.bind(entry)), path: pathOf(entry) }];
  const reader = entry.createReader();
  const found = [];
  // A folder's entries come in lots, and an empty lot is the last.
  for (let lot; (lot = await new Promise(reader.readEntries.bind(reader))).length; ) {
    for (const child of lot) found.push(...(await filesUnder(child)));
  }
  return found;
}

async function droppedFiles({ items }) {
  // The browser empties the list as soon as this function first waits.
  const dropped = [...items].filter(({ kind }) => kind === "file").map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  const lists = dropped.map(([entry, file]) => (entry?.isDirectory ? filesUnder(entry) : [{ file, path: file.name }]));
  return (await Promise.all(lists)).flat();
}

/** Call `take` with a promise of whatever files are dropped anywhere on the page. */
export function onDrop(take) {
  const carriesFiles = ({ dataTransfer }) => dataTransfer.types.includes("Files");
  const mark = (isOver) => document.body.classList.toggle("dragging", isOver);
  addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    mark(true);
  });
  addEventListener("dragleave", () => mark(false));
  addEventListener("drop", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    mark(false);
    take(droppedFiles(event.dataTransfer));
  });
}

/** Make a button open a hidden file input, and call `take` with what is chosen. */
export function onChoice(button, input, take) {
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    const chosen = [...input.files].map((file) => ({ file, path: file.webkitRelativePath || file.name }));
    input.value = ""; // so that the same file can be chosen again
    if (chosen.length) take(chosen);
  });
}
