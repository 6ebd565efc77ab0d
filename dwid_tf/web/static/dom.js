// Small helpers for the document. Strings go in as text, never as markup.

export const $ = (id) => document.getElementById(id);

/** A new element. Its properties may come before its children; a false or null child is skipped. */
export function element(name, ...children) {
  const properties = children[0]?.constructor === Object ? children.shift() : {};
  const made = Object.assign(document.createElement(name), properties);
  made.append(...children.filter((child) => child || child === 0));
  return made;
}

export function table(headings, rows) {
  const row = (name, cells) => element("tr", ...cells.map((cell) => element(name, cell)));
  const body = element("tbody", ...rows.map((cells) => row("td", cells)));
  return element("table", element("thead", row("th", headings)), body);
}

/** Unlike `disabled`, this lets a button keep the keyboard's focus. */
export function enable(button, isEnabled) {
  button.ariaDisabled = isEnabled ? null : "true";
}

export function download(blob, name) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
