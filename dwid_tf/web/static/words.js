// Small helpers for text.

/** Such as "1 page" or "1,200 pages". */
export const counted = (count, one, many = `${one}s`) =>
  `${count.toLocaleString("en")} ${count === 1 ? one : many}`;

/** The server's clause as a sentence. A file's name at its start keeps its case. */
export function sentence(clause) {
  const text = clause.replace(/^[a-z]+ /, (word) => word[0].toUpperCase() + word.slice(1));
  return /[.?!]$/.test(text) ? text : `${text}.`;
}

/** A name as the gallery keeps it. */
export const tidied = (name) => name.normalize().trim().replace(/\s+/g, " ");

// These letters have no decomposition into a plain letter and an accent.
const PLAIN = { ø: "o", ł: "l", đ: "d", ı: "i", ß: "ss", æ: "ae", œ: "oe", ς: "σ", ي: "ی", ك: "ک", "’": "'" };

/** A key for searching, without case, accents or spaces. */
export const folded = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/[\p{M}\p{Cf}\s]/gu, "")
    .replace(/./gu, (letter) => PLAIN[letter] ?? letter);
