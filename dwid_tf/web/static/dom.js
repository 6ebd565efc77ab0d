// Small helpers for the document. Strings go in as text, never as markup.

export const $ = (id) => document.getElementById(id);

export function element(name, ...children) {
  const made = document.createElement(name);
  made.append(...children);
  return made;
}

export const row = (...cells) => element("tr", ...cells.map((cell) => element("td", cell)));
