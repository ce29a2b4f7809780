/** Expanded words -> scored notes. The twin of search/ranking.py, with lunr doing the sums. */

import lunr from "lunr";
import { postings } from "./stored.js";

const READABLE_SCALE = 10_000;

/** @typedef {{passages: Map<number, number>, notes: Map<number, number>, rarity: number}} Matches */

/**
 * Where a word occurs, with the weight of its best expansion there.
 * @param {import("./stored.js").StoredIndex} index
 * @param {import("./expansion.js").Expansion} expansion
 * @returns {Matches}
 */
export function matches(index, { rows }) {
  const passages = new Map();
  const notes = new Map();
  for (const row of rows) {
    for (const [passage, weight] of postings(row)) {
      const note = index.noteOf[passage];
      passages.set(passage, Math.max(weight * row.worth, passages.get(passage) ?? 0));
      notes.set(note, Math.max(weight * row.worth, notes.get(note) ?? 0));
    }
  }
  const odds = (index.manifest.notes.length - notes.size + 0.5) / (notes.size + 0.5);
  return { passages, notes, rarity: Math.ceil(10 * Math.log(1 + odds)) };
}

/**
 * The sum of a note's weights, times the square of how many words it holds.
 * @param {Matches[]} words @param {Matches} title @returns {Map<number, number>}
 */
export function scores(words, title) {
  const rarity = words.reduce((sum, word) => sum + word.rarity, 0);
  const terms = [...words, { ...title, rarity }];
  const results = lunrIndex(terms).query((query) => {
    for (const [number, term] of terms.entries()) {
      query.term(String(number), { boost: term.rarity, usePipeline: false });
    }
  });
  // lunr divides by the query's length. Undoing that gives integers, so ties fall as in Python.
  const length = Math.hypot(...terms.map((term) => term.rarity));
  return new Map(
    results.map(({ ref, score, matchData }) => {
      const held = title.notes.has(+ref) ? words.length : Object.keys(matchData.metadata).length;
      return [+ref, Math.round(score * length) * held ** 2];
    }),
  );
}

/** A lunr index of just what was fetched, with a term for each word. @param {Matches[]} terms */
function lunrIndex(terms) {
  /** @type {Record<string, object>} */
  const invertedIndex = {};
  /** @type {Record<string, lunr.Vector>} */
  const fieldVectors = {};
  for (const [number, { notes }] of terms.entries()) {
    /** @type {Record<number, object>} */
    const text = {};
    for (const [note, weight] of notes) {
      text[note] = {};
      fieldVectors[`text/${note}`] ??= new lunr.Vector([]);
      fieldVectors[`text/${note}`].insert(number, weight);
    }
    invertedIndex[number] = { _index: number, text };
  }
  // @ts-expect-error: lunr's type declarations miss that this method is static.
  const tokenSet = lunr.TokenSet.fromArray(Object.keys(invertedIndex).sort());
  const pipeline = new lunr.Pipeline();
  // @ts-expect-error: lunr's type declarations call `fieldVectors` by an older name.
  return new lunr.Index({ invertedIndex, fieldVectors, tokenSet, fields: ["text"], pipeline });
}

/**
 * Up to half as much again for words that stand together as they do in the query.
 * @param {number} score @param {number} neighbours @param {number} words
 */
export function finalScore(score, neighbours, words) {
  const pairs = Math.max(words - 1, 1);
  const scale = 2 * pairs * Math.max(words, 1) ** 2 * READABLE_SCALE;
  return (score * (2 * pairs + neighbours)) / scale;
}

/**
 * One note's passages, by which of the words each holds, and then by their weight there.
 * @param {number[]} passages @param {Matches[]} words
 */
export function bestFirst(passages, words) {
  const merits = passages.map((passage) => {
    const merit = { passage, rarity: 0, weight: 0 };
    for (const word of words.filter((word) => word.passages.has(passage))) {
      merit.rarity += word.rarity;
      merit.weight += (word.passages.get(passage) ?? 0) * word.rarity;
    }
    return merit;
  });
  merits.sort((one, other) => other.rarity - one.rarity || other.weight - one.weight);
  return merits.map(({ passage }) => passage);
}
