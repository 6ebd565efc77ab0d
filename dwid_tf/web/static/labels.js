// Guessing whose each page in a list is. The user sees every guess, and can change it.

const foldersOf = ({ path }) => path.split("/").slice(0, -1);

/** Each page's folder, at the first level where the paths differ. */
function byFolder(pages) {
  const paths = pages.map(foldersOf);
  let shared = 0;
  while (paths.every((path) => shared < path.length && path[shared] === paths[0][shared])) shared += 1;
  const level = paths.some((path) => path.length > shared) ? shared : shared - 1;
  return paths.map((path) => path[level] ?? "");
}

/** "Ann_Lee-2.pdf" is Ann Lee's. */
const byFileName = ({ file }) => file.name.replace(/[\s_.()\d-]*\.[^.]*$/, "").replaceAll("_", " ");

/** The names of these pages, from one of the sources that the "Names from" list offers. */
export function namesFrom(source, pages, oneName) {
  if (source === "folder") return pages.length ? byFolder(pages) : [];
  return pages.map({ label: (page) => page.label ?? "", file: byFileName, one: () => oneName }[source]);
}

/** Several folders are people. A single one may be a whole class, so the files' labels come first. */
export function likeliestSource(pages) {
  const folders = new Set(namesFrom("folder", pages).filter(Boolean));
  if (folders.size > 1) return "folder";
  if (pages.some(({ label }) => label)) return "label";
  return folders.size ? "folder" : "one";
}
