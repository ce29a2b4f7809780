/** Looks up a query's words, typos, filters and phrases. The twin of search/matching.py. */

import { matching } from "./lunr.js";
import { passagesIn, textsOf } from "./reader.js";
import {
  isUnspaced,
  lengthOf,
  lower,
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
const COMPOUND = 50;
const GUESSED_FORM = 80;
const RARE_AS_TYPED = 400;

const MAX_COMPLETION_SHARDS = 3;
const MIN_ROOT_LENGTH = 3;
const MAX_SUFFIX_LENGTH = 4;

const MIN_CORRECTED_LENGTH = 3;
const MIN_LENGTH_FOR_TWO_EDITS = 8;
const MAX_CORRECTIONS = 4;

const COMPOUND_MARK = "-";
const MIN_HEAD_LENGTH = 3;
const MIN_TAIL_LENGTH = 4;
const MAX_COMPOUNDS = 8;

const MAX_RARE_NOTES = 3;
const MIN_RARE_LENGTH = 5;
const FAR_COMMONER = 5;

/**
 * @typedef {PostingList & {boost: number}} BoostedRow
 * @typedef {{word: string, rows: BoostedRow[], correction?: string}} Expansion
 */

/**
 * Returns a word's expansion, or one for each part of an unknown word that has parts.
 * @param {IndexReader} index @param {QueryWord} word @returns {Promise<Expansion[]>}
 */
export async function expand(index, word) {
  const { text, mode } = word;
  const found = await lookUp(index, word);
  const isKnown = found.some(({ boost }) => boost === EXACT || boost === COMPLETION);
  if (mode === "exact" || (isKnown && index.notesIn(found).size > MAX_RARE_NOTES)) {
    return [{ word: text, rows: found }];
  }
  const folded = normalize(text);
  const [near, own, ends] = await Promise.all([
    corrections(index, folded, found),
    isKnown ? found : all([lookUp(index, { text, mode: "completions" }), inflected(index, folded)]),
    compounds(index, folded),
  ]);
  const corrected = await all(near.map((term) => lookUp(index, { text: term, mode: "forms" })));
  const rows = [
    ...boosted(own, isKnown && near.length ? RARE_AS_TYPED : EXACT),
    ...boosted(corrected, CORRECTION),
  ];
  const stems = rows.length ? [] : await queryStems(index, text);
  rows.push(...ends, ...(await all(stems.map((stem) => compounds(index, stem)))));
  const pieces = parts(text);
  if (rows.length || !pieces.length) return [{ word: text, rows, correction: near[0] }];
  return Promise.all(
    pieces.map(async (text) => ({ word: text, rows: await lookUp(index, { mode, text }) })),
  );
}

/** @template Item @param {Promise<Item[]>[]} lists */
const all = async (lists) => (await Promise.all(lists)).flat();

/** @param {PostingList[]} rows @param {number} boost */
const withBoost = (rows, boost) => rows.map((row) => ({ ...row, boost }));

/** @param {BoostedRow[]} rows @param {number} factor */
function boosted(rows, factor) {
  return rows.map((row) => ({ ...row, boost: Math.floor((row.boost * factor) / EXACT) }));
}

/** @param {IndexReader} index @param {QueryWord} word @returns {Promise<BoostedRow[]>} */
export async function lookUp(index, { text, mode }) {
  const completes = mode === "completions";
  const found = await all(
    spellings(text).map(async (spelling) => {
      const rows = await index.rows(spelling, completes ? MAX_COMPLETION_SHARDS : 1);
      const own = rows.filter(({ term }) => term === spelling);
      const longer = rows.filter(({ term }) => term !== spelling && term.startsWith(spelling));
      return [
        ...withBoost(own, EXACT),
        ...withBoost(completes ? longer : [], COMPLETION),
        ...(mode === "exact" ? [] : forms(rows, own[0]?.stems ?? [])),
      ];
    }),
  );
  // The index has the stems of its own words, but only in the languages of their notes.
  const isIndexed = found.some(({ boost }) => boost === EXACT);
  if (mode === "exact" || (isIndexed && index.manifest.languages.length === 1)) return found;
  const stems = await queryStems(index, text);
  return found.concat(await all(stems.map(async (stem) => forms(await index.rows(stem), [stem]))));
}

/** @param {IndexReader} index @param {string} text */
async function queryStems(index, text) {
  return (await index.stems(lower(text))).map((stem) => normalize(stem) || lower(text));
}

/**
 * Returns the words with these stems, and the compounds that end in one.
 * @param {PostingList[]} rows @param {string[]} stems @returns {BoostedRow[]}
 */
function forms(rows, stems) {
  /** @param {string} stem */
  const having = (stem) => rows.filter((row) => row.stems.includes(stem));
  return stems
    .filter((stem) => !stem.startsWith(COMPOUND_MARK))
    .flatMap((stem) => [
      ...withBoost(having(stem), OTHER_FORM),
      ...withBoost(having(COMPOUND_MARK + stem), COMPOUND),
    ]);
}

/**
 * Returns the titles that the query spells or begins, as typed or else as corrected.
 * @param {IndexReader} index @param {string[]} typed @param {Expansion[]} words
 * @returns {Promise<Expansion>}
 */
export async function expandTitle(index, typed, words) {
  const corrections = new Map(words.map(({ word, correction }) => [word, correction]));
  const corrected = typed.map((text) => corrections.get(text) || text);
  const rows = await titles(index, typed);
  return { word: "", rows: rows.length ? rows : await titles(index, corrected) };
}

/** @param {IndexReader} index @param {string[]} words */
async function titles(index, words) {
  const key = `=${truncate(normalize(words.join("")), MAX_TERM_LENGTH)}`;
  const rows = await index.rows(key, MAX_COMPLETION_SHARDS);
  const begun = rows.filter((row) => row.term.startsWith(key));
  return begun.map((row) => ({ ...row, boost: titleBoost(key, row.term) }));
}

/** @param {string} key @param {string} title */
function titleBoost(key, title) {
  return key === title ? EXACT : Math.floor((COMPLETION * lengthOf(key)) / lengthOf(title));
}

/**
 * Returns the forms of the longest root that the word extends by a suffix.
 * @param {IndexReader} index @param {string} word
 */
async function inflected(index, word) {
  const rows = /[0-9]$/.test(word) ? [] : await index.rows(word);
  let shortest = Math.max(MIN_ROOT_LENGTH, word.length - MAX_SUFFIX_LENGTH);
  /** @type {string[]} */
  let best = [];
  for (const { term, stems } of rows) {
    const root = commonPrefix(term, stems[0]);
    if (root.length >= shortest && word.startsWith(root)) {
      [best, shortest] = [stems.slice(0, 1), root.length + 1];
    }
  }
  return boosted(forms(rows, best), GUESSED_FORM);
}

/** @param {string} word */
function spellingKeys(word) {
  const letters = [...word];
  if (letters.length < MIN_CORRECTED_LENGTH || /^\d/.test(word) || isUnspaced(word)) return [];
  const keys = [`<${letters[0]}${letters[1]}`, `>${letters.at(-2)}${letters.at(-1)}`];
  return letters.length === 4 ? [...keys, `<${letters[0]}${letters[2]}`] : keys;
}

/**
 * Returns the nearest words that are far commoner than those found, commonest first.
 * @param {IndexReader} index @param {string} word @param {BoostedRow[]} found
 */
async function corrections(index, word, found) {
  const keys = found.length && lengthOf(word) < MIN_RARE_LENGTH ? [] : spellingKeys(word);
  const least = FAR_COMMONER * index.notesIn(found).size;
  const own = new Set(found.map((row) => row.term));
  const listed = await all(keys.map((key) => index.spellingList(key)));
  const known = new Map(listed.filter(([term, count]) => count >= least && !own.has(term)));
  const isLong = lengthOf(word) >= MIN_LENGTH_FOR_TWO_EDITS;
  for (const editDistance of isLong && !found.length ? [1, 2] : [1]) {
    const alike = [...known.keys()].filter((t) => Math.abs(t.length - word.length) <= editDistance);
    const near = matching(alike, { term: word, editDistance });
    if (near.length) return commonest(near, known).slice(0, MAX_CORRECTIONS);
  }
  return [];
}

/**
 * Returns the longer words that end in this one.
 * @param {IndexReader} index @param {string} tail
 */
async function compounds(index, tail) {
  const key = lengthOf(tail) >= MIN_TAIL_LENGTH && spellingKeys(tail)[1];
  const known = new Map(key ? await index.spellingList(key) : []);
  const long = [...known.keys()].filter((term) => term.length >= MIN_HEAD_LENGTH + tail.length);
  const terms = commonest(matching(long, { term: `*${tail}*` }), known).slice(0, MAX_COMPOUNDS);
  const rows = terms.map(async (term) => (await index.rows(term)).filter((r) => r.term === term));
  return withBoost(await all(rows), COMPOUND);
}

/** @param {string[]} terms @param {Map<string, number>} counts */
function commonest(terms, counts) {
  /** @param {string} term */
  const count = (term) => counts.get(term) ?? 0;
  return terms.sort((one, other) => count(other) - count(one) || (one < other ? -1 : 1));
}

/** @param {string} one @param {string} other */
function commonPrefix(one, other) {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return one.slice(0, length);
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
