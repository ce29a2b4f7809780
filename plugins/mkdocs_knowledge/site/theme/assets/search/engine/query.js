/** Parses a query into words, phrases, exclusions and filters. The twin of search/query.py. */

import * as tokens from "./tokens.js";

const MAX_QUERY_LENGTH = 256;
const MAX_WORDS = 32;
const CLAUSE = /(-(?!-))?(?:(tag|category|path):\s*)?(?:"([^"]*)"|([^\s"]+))/gi;

/**
 * @typedef {"exact" | "forms" | "completions"} MatchMode
 * @typedef {{text: string, mode: MatchMode}} QueryWord
 * @typedef {{key: string, words: QueryWord[], excluded: boolean}} Phrase
 * @typedef {{field: string, value: string, excluded?: boolean}} Filter
 * @typedef {object} Query
 * @property {QueryWord[]} words
 * @property {QueryWord[]} excluded
 * @property {Phrase[]} phrases
 * @property {Filter[]} filters
 * @property {string[]} typed
 */

/** @param {string} text @returns {Query} */
export function parse(text) {
  /** @type {Query} */
  const query = { words: [], excluded: [], phrases: [], filters: [], typed: [] };
  const plain = tokens.truncate(text, MAX_QUERY_LENGTH).replace(/[“”„]/g, '"');
  for (const [, minus, field, quoted, bare = ""] of plain.matchAll(CLAUSE)) {
    const value = quoted || bare;
    if (field) query.filters.push({ field: field.toLowerCase(), value, excluded: !!minus });
    else addText(query, value, !!quoted, !!minus);
  }
  return { ...query, words: distinct(completeLast(query.words)).slice(0, MAX_WORDS) };
}

/** @param {Query} query @param {string} text @param {boolean} quoted @param {boolean} excluded */
function addText(query, text, quoted, excluded) {
  const typed = tokens.words(text);
  const isPhrase = quoted || (excluded && toWords(typed, "exact").length > 1);
  const words = toWords(typed, isPhrase ? "exact" : "forms");
  if (isPhrase && words.length) {
    query.phrases.push({ key: tokens.phraseKey(text), words, excluded });
  } else if (excluded) {
    query.excluded.push(...words);
  }
  if (!excluded) {
    query.words.push(...words);
    query.typed.push(...typed);
  }
}

/** @param {string[]} typed @param {MatchMode} mode @returns {QueryWord[]} */
function toWords(typed, mode) {
  return typed.flatMap((text) => {
    if (!tokens.isUnspaced(text)) return [{ text, mode }];
    const pairs = tokens.pairs(text).slice(0, -1);
    if (!pairs.length) return [{ text, mode: "completions" }];
    return pairs.map((pair) => ({ text: pair, mode: "exact" }));
  });
}

/** @param {QueryWord[]} words @returns {QueryWord[]} */
function completeLast(words) {
  const last = words.at(-1);
  if (last?.mode !== "forms") return words;
  return [...words.slice(0, -1), { text: last.text, mode: "completions" }];
}

/** @param {QueryWord[]} words */
function distinct(words) {
  const byKey = new Map(words.map((word) => [`${word.mode} ${tokens.normalize(word.text)}`, word]));
  return [...byKey.values()];
}
