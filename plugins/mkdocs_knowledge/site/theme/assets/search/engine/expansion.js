/** A word of a query -> the terms that may stand for it. The twin of search/expansion.py. */

import { fold, lengthOf, MAX_TERM_LENGTH, parts, spellings, truncate } from "./analyser.js";
import { corrections, sharedStart } from "./spelling.js";

const EXACT = 100;
const OTHER_FORM = 75;
const COMPLETION = 60;
const CORRECTION = 90;

const MAX_COMPLETION_SHARDS = 3;
const SHORTEST_ROOT = 3;
const LONGEST_ENDING = 4;

/**
 * @import {Word} from "./query.js"
 * @import {Row, StoredIndex} from "./stored.js"
 * @typedef {Row & {worth: number}} FoundRow
 * @typedef {{word: string, rows: FoundRow[], correction?: string}} Expansion
 */

/**
 * One expansion; or, for an unknown compound word, one for each of its parts.
 * @param {StoredIndex} index @param {Word} word @returns {Promise<Expansion[]>}
 */
export async function expand(index, word) {
  const rows = await lookUp(index, word);
  if (rows.length || word.reach === "exact") return [{ word: word.text, rows }];
  const guessed = await guess(index, word.text);
  const pieces = parts(word.text);
  if (guessed.rows.length || !pieces.length) return [guessed];
  return Promise.all(
    pieces.map(async (text) => ({ word: text, rows: await lookUp(index, { ...word, text }) })),
  );
}

/** @param {StoredIndex} index @param {Word} word @returns {Promise<FoundRow[]>} */
export async function lookUp(index, { text, reach }) {
  const completes = reach === "completions";
  const found = spellings(text).map(async (spelling) => {
    const rows = await index.rows(spelling, completes ? MAX_COMPLETION_SHARDS : 1);
    const stem = rows.find((row) => row.term === spelling)?.stem;
    return rows.flatMap((row) => {
      if (row.term === spelling) return { ...row, worth: EXACT };
      if (reach !== "exact" && row.stem === stem) return { ...row, worth: OTHER_FORM };
      return completes && row.term.startsWith(spelling) ? { ...row, worth: COMPLETION } : [];
    });
  });
  return (await Promise.all(found)).flat();
}

/**
 * The titles that the whole query spells, or begins: the more of one, the better.
 * @param {StoredIndex} index @param {string[]} typed @param {Expansion[]} words
 * @returns {Promise<Expansion>}
 */
export async function expandTitle(index, typed, words) {
  const corrected = new Map(words.map(({ word, correction }) => [word, correction]));
  const spelt = typed.map((text) => corrected.get(text) || text).join("");
  const key = `=${truncate(fold(spelt), MAX_TERM_LENGTH)}`;
  const rows = await index.rows(key, MAX_COMPLETION_SHARDS);
  const begun = rows.filter((row) => row.term.startsWith(key));
  return { word: key, rows: begun.map((row) => ({ ...row, worth: titleWorth(key, row.term) })) };
}

/** @param {string} key @param {string} title */
function titleWorth(key, title) {
  return key === title ? EXACT : Math.floor((COMPLETION * lengthOf(key)) / lengthOf(title));
}

/**
 * A word that no note holds may be a typo, an unfinished word, or another form of one.
 * @param {StoredIndex} index @param {string} text @returns {Promise<Expansion>}
 */
async function guess(index, text) {
  const [completed, family, near] = await Promise.all([
    lookUp(index, { text, reach: "completions" }),
    inflected(index, fold(text)),
    corrections(index, fold(text)),
  ]);
  const found = await Promise.all(
    near.map((term) => lookUp(index, { text: term, reach: "forms" })),
  );
  const corrected = found
    .flat()
    .map((row) => ({ ...row, worth: Math.floor((row.worth * CORRECTION) / EXACT) }));
  return { word: text, rows: [...completed, ...family, ...corrected], correction: near[0] };
}

/**
 * The family whose root the word extends by an ending; the longest, if there are several.
 * @param {StoredIndex} index @param {string} word
 */
async function inflected(index, word) {
  const rows = /[0-9]$/.test(word) ? [] : await index.rows(word);
  let shortest = Math.max(SHORTEST_ROOT, word.length - LONGEST_ENDING);
  let best = "";
  for (const { term, stem } of rows) {
    const root = sharedStart(term, stem);
    if (root.length >= shortest && word.startsWith(root))
      [best, shortest] = [stem, root.length + 1];
  }
  return rows.filter((row) => row.stem === best).map((row) => ({ ...row, worth: COMPLETION }));
}
