/** Ranks notes by the index alone. The twin of search/ranking.py. */

import { expand, expandTitle, lookUp, matchingNotes, preparePhrase } from "./matching.js";
import { postings } from "./reader.js";

/**
 * @import {Query} from "./query.js"
 * @import {IndexReader} from "./reader.js"
 */

const READABLE_SCALE = 10_000;
const IN_ORDER = 7;
const EXACT_TITLE = 20 * 100;

/** @typedef {{passages: Map<number, number>, notes: Map<number, number>, idf: number}} WordMatches */

/**
 * Returns the passages and notes that match a word, with its best weight in each.
 * @param {IndexReader} index
 * @param {import("./matching.js").Expansion} expansion
 * @returns {WordMatches}
 */
function wordMatches(index, { rows }) {
  const passages = new Map();
  const notes = new Map();
  for (const row of rows) {
    for (const [passage, weight] of postings(row)) {
      const note = index.noteOf[passage];
      passages.set(passage, Math.max(weight * row.boost, passages.get(passage) ?? 0));
      notes.set(note, Math.max(weight * row.boost, notes.get(note) ?? 0));
    }
  }
  const odds = (index.manifest.notes.length - notes.size + 0.5) / (notes.size + 0.5);
  return { passages, notes, idf: Math.ceil(10 * Math.log(1 + odds)) };
}

/**
 * Scores each note: its summed weights, times the square of its matched words.
 * @param {WordMatches[]} words @param {WordMatches} title @returns {Map<number, number>}
 */
function noteScores(words, title) {
  /** @type {Map<number, {total: number, held: number}>} */
  const sums = new Map();
  // A whole title stands for all the words at once.
  const whole = { ...title, idf: words.reduce((sum, word) => sum + word.idf, 0) };
  for (const word of [...words, whole]) {
    for (const [note, value] of word.notes) {
      const { total, held } = sums.get(note) ?? { total: 0, held: 0 };
      sums.set(note, {
        total: total + value * word.idf,
        held: word === whole ? words.length : held + 1,
      });
    }
  }
  const scores = [...sums].map(([note, { total, held }]) => [note, total * held ** 2]);
  // A note with exactly this title comes before all others.
  const best = scores.reduce((most, [, score]) => Math.max(most, score), 0);
  return new Map(
    scores.map(([note, score]) => [
      note,
      title.notes.get(note) === EXACT_TITLE ? score + best : score,
    ]),
  );
}

/**
 * Scales a score, and adds to it for words that are adjacent as in the query.
 * @param {number} score @param {number} adjacentPairs @param {number} words
 */
export function finalScore(score, adjacentPairs, words) {
  const pairs = Math.max(words - 1, 1);
  const scale = 2 * pairs * Math.max(words, 1) ** 2 * READABLE_SCALE;
  const isInOrder = adjacentPairs === pairs && pairs > 1;
  return (score * (2 * pairs + adjacentPairs * (isInOrder ? IN_ORDER : 1))) / scale;
}

/**
 * Sorts a note's passages by the IDF of the words that they match, then by weight.
 * @param {number[]} passages @param {WordMatches[]} words
 */
export function rankPassages(passages, words) {
  const keys = passages.map((passage) => {
    const key = { passage, idf: 0, weight: 0 };
    for (const word of words.filter((word) => word.passages.has(passage))) {
      key.idf += word.idf;
      key.weight += (word.passages.get(passage) ?? 0) * word.idf;
    }
    return key;
  });
  keys.sort((one, other) => other.idf - one.idf || other.weight - one.weight);
  return keys.map(({ passage }) => passage);
}

/**
 * @typedef {Awaited<ReturnType<typeof rank>>} Ranking
 * @typedef {{notes: Set<number>, excluded?: boolean}} Condition
 */

/** @param {IndexReader} index @param {Query} query */
export async function rank(index, query) {
  const [{ scores, ...found }, checks, conditions] = await Promise.all([
    score(index, query),
    Promise.all(query.phrases.map((phrase) => preparePhrase(index, phrase))),
    conditionsOf(index, query),
  ]);
  for (const { candidates } of checks.filter((check) => !check.excluded)) {
    conditions.push({ notes: new Set([...candidates].map((passage) => index.noteOf[passage])) });
  }
  const ranked = [...scores]
    .filter(([note]) => conditions.every(({ notes, excluded }) => notes.has(note) === !excluded))
    .sort((one, other) => other[1] - one[1] || one[0] - other[0]);
  return { ...found, ranked, checks };
}

/** @param {IndexReader} index @param {Query} query */
async function score(index, query) {
  /** @type {import("./snippets.js").MatchedTerms} */
  const matched = new Map();
  if (!query.words.length) {
    // Filters alone list their notes.
    const notes = query.filters.some((filter) => !filter.excluded) ? index.manifest.notes : [];
    return {
      scores: new Map(notes.map((_, note) => [note, 0])),
      words: [],
      matched,
      corrections: [],
    };
  }
  // The titles are asked for at once. Only a corrected typo makes that the wrong shard.
  const [, ...expanded] = await Promise.all([
    expandTitle(index, query.typed, []),
    ...query.words.map((word) => expand(index, word)),
  ]);
  const expansions = expanded.flat();
  for (const [number, { rows }] of expansions.entries()) {
    for (const { term } of rows) matched.set(term, number);
  }
  const words = expansions.map((expansion) => wordMatches(index, expansion));
  const title = wordMatches(index, await expandTitle(index, query.typed, expansions));
  const corrections = expansions.flatMap(({ correction }) => correction ?? []);
  return { scores: noteScores(words, title), words, matched, corrections };
}

/** @param {IndexReader} index @param {Query} query @returns {Promise<Condition[]>} */
function conditionsOf(index, query) {
  const filters = query.filters.map(async (filter) => ({
    notes: await matchingNotes(index, filter),
    excluded: filter.excluded,
  }));
  const exclusions = query.excluded.map(async (word) => ({
    notes: index.notesIn(await lookUp(index, word)),
    excluded: true,
  }));
  return Promise.all([...filters, ...exclusions]);
}
