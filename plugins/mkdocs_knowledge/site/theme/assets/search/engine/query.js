/** What was typed -> words, phrases, exclusions and filters. The twin of search/query.py. */

import * as analyser from "./analyser.js";

const MAX_QUERY_LENGTH = 256;
const MAX_WORDS = 32;
const CLAUSE = /(-(?!-))?(?:(tag|category|path):)?(?:"([^"]*)"|([^\s"]+))/gi;

/**
 * @typedef {"exact" | "forms" | "completions"} Reach
 * @typedef {{text: string, reach: Reach}} Word
 * @typedef {{key: string, words: Word[], excluded: boolean}} Phrase
 * @typedef {{field: string, value: string, excluded?: boolean}} Filter
 * @typedef {object} Query
 * @property {Word[]} words
 * @property {Word[]} excluded
 * @property {Phrase[]} phrases
 * @property {Filter[]} filters
 * @property {string[]} typed
 */

/** @param {string} text @returns {Query} */
export function parse(text) {
  /** @type {Query} */
  const query = { words: [], excluded: [], phrases: [], filters: [], typed: [] };
  const plain = analyser.truncate(text, MAX_QUERY_LENGTH).replace(/[“”„]/g, '"');
  for (const [, minus, field, quoted, bare = ""] of plain.matchAll(CLAUSE)) {
    const value = quoted || bare;
    if (field) query.filters.push({ field: field.toLowerCase(), value, excluded: !!minus });
    else addText(query, value, !!quoted, !!minus);
  }
  return { ...query, words: distinct(completeLast(query.words)).slice(0, MAX_WORDS) };
}

/** @param {Query} query @param {string} text @param {boolean} quoted @param {boolean} excluded */
function addText(query, text, quoted, excluded) {
  const typed = analyser.words(text);
  const isPhrase = quoted || (excluded && toWords(typed, "exact").length > 1);
  const words = toWords(typed, isPhrase ? "exact" : "forms");
  if (isPhrase && words.length) {
    query.phrases.push({ key: analyser.phraseKey(text), words, excluded });
  } else if (excluded) {
    query.excluded.push(...words);
  }
  if (!excluded) {
    query.words.push(...words);
    query.typed.push(...typed);
  }
}

/** @param {string[]} typed @param {Reach} reach @returns {Word[]} */
function toWords(typed, reach) {
  return typed.flatMap((text) => {
    if (!analyser.isUnspaced(text)) return [{ text, reach }];
    const pairs = analyser.pairs(text).slice(0, -1);
    if (!pairs.length) return [{ text, reach: "completions" }];
    return pairs.map((pair) => ({ text: pair, reach: "exact" }));
  });
}

/** @param {Word[]} words @returns {Word[]} */
function completeLast(words) {
  const last = words.at(-1);
  if (last?.reach !== "forms") return words;
  return [...words.slice(0, -1), { text: last.text, reach: "completions" }];
}

/** @param {Word[]} words */
function distinct(words) {
  const byKey = new Map(words.map((word) => [`${word.reach} ${analyser.fold(word.text)}`, word]));
  return [...byKey.values()];
}
