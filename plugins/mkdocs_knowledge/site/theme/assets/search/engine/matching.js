/** Looks up a query's words, typos, filters and phrases. The twin of search/matching.py. */

import { passagesIn, textsOf } from "./reader.js";
import {
  isUnspaced,
  lengthOf,
  MAX_TERM_LENGTH,
  normalize,
  parts,
  phraseKey,
  spellings,
  truncate,
} from "./tokens.js";

/**
 * @import {Phrase, QueryWord} from "./query.js"
 * @import {IndexReader, PostingList} from "./reader.js"
 */

const EXACT = 100;
const OTHER_FORM = 75;
const COMPLETION = 60;
const CORRECTION = 90;

const MAX_COMPLETION_SHARDS = 3;
const MIN_ROOT_LENGTH = 3;
const MAX_SUFFIX_LENGTH = 4;

const MIN_CORRECTED_LENGTH = 3;
const MIN_LENGTH_FOR_TWO_EDITS = 8;
const MAX_CORRECTIONS = 4;

/**
 * @typedef {PostingList & {boost: number}} BoostedRow
 * @typedef {{word: string, rows: BoostedRow[], correction?: string}} Expansion
 */

/**
 * Returns a word's expansion, or one for each part of an unknown compound word.
 * @param {IndexReader} index @param {QueryWord} word @returns {Promise<Expansion[]>}
 */
export async function expand(index, word) {
  const rows = await lookUp(index, word);
  if (rows.length || word.mode === "exact") return [{ word: word.text, rows }];
  const fuzzy = await expandUnknown(index, word.text);
  const pieces = parts(word.text);
  if (fuzzy.rows.length || !pieces.length) return [fuzzy];
  return Promise.all(
    pieces.map(async (text) => ({ word: text, rows: await lookUp(index, { ...word, text }) })),
  );
}

/** @param {IndexReader} index @param {QueryWord} word @returns {Promise<BoostedRow[]>} */
export async function lookUp(index, { text, mode }) {
  const completes = mode === "completions";
  const found = spellings(text).map(async (spelling) => {
    const rows = await index.rows(spelling, completes ? MAX_COMPLETION_SHARDS : 1);
    const stem = rows.find((row) => row.term === spelling)?.stem;
    return rows.flatMap((row) => {
      if (row.term === spelling) return { ...row, boost: EXACT };
      if (mode !== "exact" && row.stem === stem) return { ...row, boost: OTHER_FORM };
      return completes && row.term.startsWith(spelling) ? { ...row, boost: COMPLETION } : [];
    });
  });
  return (await Promise.all(found)).flat();
}

/**
 * Returns the titles that the query spells or begins, boosted by how much it covers.
 * @param {IndexReader} index @param {string[]} typed @param {Expansion[]} words
 * @returns {Promise<Expansion>}
 */
export async function expandTitle(index, typed, words) {
  const corrected = new Map(words.map(({ word, correction }) => [word, correction]));
  const spelt = typed.map((text) => corrected.get(text) || text).join("");
  const key = `=${truncate(normalize(spelt), MAX_TERM_LENGTH)}`;
  const rows = await index.rows(key, MAX_COMPLETION_SHARDS);
  const begun = rows.filter((row) => row.term.startsWith(key));
  return { word: key, rows: begun.map((row) => ({ ...row, boost: titleBoost(key, row.term) })) };
}

/** @param {string} key @param {string} title */
function titleBoost(key, title) {
  return key === title ? EXACT : Math.floor((COMPLETION * lengthOf(key)) / lengthOf(title));
}

/**
 * Expands a word that is not indexed as a prefix, an inflection and a typo.
 * @param {IndexReader} index @param {string} text @returns {Promise<Expansion>}
 */
async function expandUnknown(index, text) {
  const [completed, family, near] = await Promise.all([
    lookUp(index, { text, mode: "completions" }),
    inflected(index, normalize(text)),
    corrections(index, normalize(text)),
  ]);
  const found = await Promise.all(near.map((term) => lookUp(index, { text: term, mode: "forms" })));
  const corrected = found
    .flat()
    .map((row) => ({ ...row, boost: Math.floor((row.boost * CORRECTION) / EXACT) }));
  return { word: text, rows: [...completed, ...family, ...corrected], correction: near[0] };
}

/**
 * Returns the forms of the longest root that the word extends by a suffix.
 * @param {IndexReader} index @param {string} word
 */
async function inflected(index, word) {
  const rows = /[0-9]$/.test(word) ? [] : await index.rows(word);
  let shortest = Math.max(MIN_ROOT_LENGTH, word.length - MAX_SUFFIX_LENGTH);
  let best = "";
  for (const { term, stem } of rows) {
    const root = commonPrefix(term, stem);
    if (root.length >= shortest && word.startsWith(root))
      [best, shortest] = [stem, root.length + 1];
  }
  return rows.filter((row) => row.stem === best).map((row) => ({ ...row, boost: COMPLETION }));
}

/**
 * Returns the indexed words nearest to an unknown one, commonest first.
 * @param {IndexReader} index @param {string} word
 */
async function corrections(index, word) {
  const letters = [...word];
  if (letters.length < MIN_CORRECTED_LENGTH || /^\d/.test(word) || isUnspaced(word)) return [];
  const keys = [`<${letters[0]}${letters[1]}`, `>${letters.at(-2)}${letters.at(-1)}`];
  if (letters.length === 4) keys.push(`<${letters[0]}${letters[2]}`);
  const known = new Map((await Promise.all(keys.map((key) => index.spellingList(key)))).flat());
  for (const edits of letters.length >= MIN_LENGTH_FOR_TWO_EDITS ? [1, 2] : [1]) {
    const near = [...known].filter(([term]) => withinEdits(word, term, edits));
    near.sort((one, other) => other[1] - one[1] || (one[0] < other[0] ? -1 : 1));
    if (near.length) return near.slice(0, MAX_CORRECTIONS).map(([term]) => term);
  }
  return [];
}

/** @param {string} one @param {string} other */
function commonPrefix(one, other) {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return one.slice(0, length);
}

/**
 * Whether so many added, dropped, changed or swapped letters turn one word into the other.
 * @param {string} one @param {string} other @param {number} edits @returns {boolean}
 */
function withinEdits(one, other, edits) {
  if (one === other) return true;
  if (edits === 0 || Math.abs(one.length - other.length) > edits) return false;
  const at = commonPrefix(one, other).length;
  /** @param {number} ofOne @param {number} ofOther */
  const skip = (ofOne, ofOther) =>
    withinEdits(one.slice(at + ofOne), other.slice(at + ofOther), edits - 1);
  const swapped = one[at] === other[at + 1] && one[at + 1] === other[at];
  return skip(1, 0) || skip(0, 1) || skip(1, 1) || (swapped && skip(2, 2));
}

/** @param {IndexReader} index @param {import("./query.js").Filter} filter */
export async function matchingNotes(index, { field, value }) {
  if (field !== "path") return withKey(index, filterKey(field, value.replace(/^#/, "")));
  const folder = value.slice(0, value.lastIndexOf("/") + 1);
  const name = value.slice(folder.length);
  const [files, inFolder, folders] = await Promise.all([
    name ? withKeyPrefix(index, filterKey("file", name)) : [],
    folder ? withKey(index, filterKey("path", folder)) : null,
    withKeyPrefix(index, filterKey("path", value)),
  ]);
  return new Set([...folders, ...[...files].filter((note) => inFolder?.has(note) ?? true)]);
}

/** @param {string} field @param {string} value */
const filterKey = (field, value) => `:${field}:${normalize(value)}`;

/** @param {IndexReader} index @param {string} key */
async function withKey(index, key) {
  return index.notesIn((await index.rows(key)).filter((row) => row.term === key));
}

/** @param {IndexReader} index @param {string} prefix */
async function withKeyPrefix(index, prefix) {
  const rows = await index.rows(prefix, Infinity);
  return index.notesIn(rows.filter((row) => row.term.startsWith(prefix)));
}

/**
 * @typedef {Phrase & {candidates: Set<number>}} PhraseCheck
 */

/** @param {IndexReader} index @param {Phrase} phrase @returns {Promise<PhraseCheck>} */
export async function preparePhrase(index, phrase) {
  const rows = await Promise.all(phrase.words.map((word) => lookUp(index, word)));
  const [first, ...others] = rows.map((found) => new Set(passagesIn(found)));
  const candidates = [...first].filter((passage) => others.every((other) => other.has(passage)));
  return { ...phrase, candidates: new Set(candidates) };
}

/**
 * Chooses among a note's ranked passages. Returns nothing if a phrase rules it out.
 * @param {IndexReader} index @param {number[]} numbers @param {PhraseCheck[]} checks
 */
export async function passageToShow(index, numbers, checks) {
  let shown;
  for (const check of checks) {
    const found = await firstWithPhrase(index, numbers, check);
    if ((found !== undefined) === check.excluded) return undefined;
    shown ??= found;
  }
  return shown ?? numbers[0];
}

/** @param {IndexReader} index @param {number[]} numbers @param {PhraseCheck} check */
async function firstWithPhrase(index, numbers, { key, candidates }) {
  for (const number of numbers.filter((passage) => candidates.has(passage))) {
    const texts = textsOf(await index.passage(number));
    if (texts.some((text) => phraseKey(text).includes(key))) return number;
  }
}
