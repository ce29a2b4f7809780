/** Splits text into terms. The twin of text/tokens.py; shared test vectors bind the two. */

export const MAX_TERM_LENGTH = 48;

const UNSPACED =
  "\\u0e01-\\u0eff\\u1000-\\u1049\\u1100-\\u11ff\\u1780-\\u17d3\\u3005\\u3041-\\u30fa" +
  "\\u30fc-\\u30ff\\u3131-\\u318e\\u3400-\\u9fff\\uac00-\\ud7a3\\uf900-\\ufaff\\uff66-\\uff9f" +
  "\\u{20000}-\\u{323af}";
const INVISIBLE = /\u00ad|\u200d|\u2060/g;
const INSIDE_WORD =
  `(?![${UNSPACED}])[\\p{L}\\p{N}_]|(?=[\\u0300-\\ufe2f])\\p{M}|` +
  `${INVISIBLE.source}|(?<=\\d)\\.(?=\\d)`;
const WORD = new RegExp(
  `[${UNSPACED}]+|[\\p{L}\\p{N}](?:${INSIDE_WORD})*(?:(?:\\+\\+|#)(?![a-zA-Z0-9]))?`,
  "gu",
);
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const PART_BOUNDARY = /[_+#.]+|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})/;
const ACCENTS = /\u0640|[\u0300-\u036f]|[\u0591-\u05c7]|[\u064b-\u065f]|[\ufe00-\ufe0f]/g;
const LETTERS = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ı: "i", ς: "σ" };
const UMLAUTS = { ä: "ae", ö: "oe", ü: "ue" };

/** @typedef {{start: number, end: number, terms: string[]}} Token */

/** @param {string} text @returns {string[]} */
export const words = (text) => text.match(WORD) ?? [];

/** @param {string} word */
export const isUnspaced = (word) => STARTS_UNSPACED.test(word);

/** Counts characters as Python does, not UTF-16 units. @param {string} text */
export const lengthOf = (text) => [...text].length;

/** @param {string} text @param {number} length */
export const truncate = (text, length) => [...text].slice(0, length).join("");

/** @param {string} text */
export const lower = (text) => text.replace(INVISIBLE, "").normalize("NFKC").toLowerCase();

/** @param {string} text @param {Record<string, string>} table */
const translate = (text, table) => text.replace(/[ß-ς]/g, (letter) => table[letter] ?? letter);

/** Remove the differences of case, accent and width. @param {string} text */
export function normalize(text) {
  return translate(lower(text).normalize("NFD").replace(ACCENTS, "").normalize("NFC"), LETTERS);
}

/** @param {string} word */
const bareVersion = (word) => word.replace(/^v(?=\d+\.)/i, "");

/** Returns the normalized word, and its German spelling without umlauts. @param {string} word */
export function spellings(word) {
  const bare = bareVersion(word);
  const both = [normalize(bare), normalize(translate(lower(bare), UMLAUTS))];
  return [...new Set(both.filter(Boolean).map((one) => truncate(one, MAX_TERM_LENGTH)))];
}

/** Splits a `snake_case`, `camelCase` or dotted word, or gives nothing. @param {string} word */
export function parts(word) {
  const bare = bareVersion(word);
  const versions = (word.match(/\d+(?:\.\d+)+/g) ?? []).filter((version) => version !== bare);
  const pieces = [...word.split(PART_BOUNDARY), ...versions];
  return pieces.length > 1 ? pieces.filter(Boolean) : [];
}

/** Returns overlapping pairs of characters, and the last one alone. @param {string} run */
export function pairs(run) {
  return [...normalize(run)].map((character, at, all) => character + (all[at + 1] ?? ""));
}

/** @param {string} text @returns {Generator<Token>} */
export function* tokenize(text) {
  for (const { 0: word, index } of text.matchAll(WORD)) {
    const end = index + word.length;
    if (!isUnspaced(word)) {
      yield { start: index, end, terms: [word, ...parts(word)].flatMap(spellings) };
      continue;
    }
    let start = index;
    for (const pair of pairs(word)) {
      const stop = Math.min(start + pair.length, end);
      yield { start: Math.min(start, end - 1), end: stop, terms: [pair] };
      start += truncate(pair, 1).length;
    }
  }
}

/** One text's key holds another's when it holds its words in order. @param {string} text */
export function phraseKey(text) {
  const units = words(text).flatMap((word) =>
    isUnspaced(word) ? [...normalize(word)] : normalize(bareVersion(word)),
  );
  return ` ${units.join(" ")} `;
}
