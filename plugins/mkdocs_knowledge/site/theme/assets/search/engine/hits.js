/** A shortlist -> results, each as soon as its place is certain. See search/searcher.py. */

import { matchedWords, neighbours } from "./marks.js";
import { passageToShow } from "./phrases.js";
import { bestFirst, finalScore } from "./ranking.js";
import { excerpt } from "./snippets.js";

const BATCH = 10;
const NOTES_CHECKED_PER_RESULT = 20;

/**
 * @import {Shortlist} from "./shortlist.js"
 * @import {StoredIndex} from "./stored.js"
 * @typedef {object} Hit Every string is plain text.
 * @property {string} url With the anchor of the matching section.
 * @property {string} title
 * @property {string} snippet
 * @property {string} path The note's path in the vault.
 * @property {string} heading The matching section's.
 * @property {number} score
 * @property {string[]} matches The words that matched, as the note spells them.
 */

/** @param {StoredIndex} index @param {Shortlist} listed @param {number} limit */
export async function* hits(index, listed, limit) {
  const ranked = listed.ranked.slice(0, Math.max(limit, BATCH) * NOTES_CHECKED_PER_RESULT);
  for (let start = 0; start < ranked.length; start += BATCH) {
    yield* readBatch(index, listed, ranked.slice(start, start + BATCH));
  }
}

/** @param {StoredIndex} index @param {Shortlist} listed @param {[number, number][]} batch */
async function* readBatch(index, listed, batch) {
  const reads = batch.map(([note, score]) => read(index, listed, note, score));
  // Only the first failure is awaited; this keeps the others from being reported as unhandled.
  Promise.allSettled(reads);
  const words = listed.words.length;
  /** @type {Hit[]} */
  const waiting = [];
  for (const [position, reading] of reads.entries()) {
    const hit = await reading;
    if (hit) waiting.push(hit);
    waiting.sort((one, other) => other.score - one.score);
    const nextScore = batch[position + 1]?.[1] ?? 0;
    const bestUnread = finalScore(nextScore, Math.max(words - 1, 0), words);
    yield* waiting.splice(0, waiting.filter(({ score }) => score >= bestUnread).length);
  }
}

/**
 * @param {StoredIndex} index @param {Shortlist} listed @param {number} note @param {number} score
 * @returns {Promise<Hit | undefined>}
 */
async function read(index, { words, wanted, checks }, note, score) {
  const shown = await passageToShow(index, bestFirst(index.passagesOf(note), words), checks);
  if (shown === undefined) return undefined;
  const passage = await index.passage(shown);
  const { anchor, heading, snippet } = excerpt(passage, wanted);
  return {
    url: anchor ? `${passage.url}#${anchor}` : passage.url,
    title: passage.title,
    snippet,
    path: passage.path,
    heading,
    score: finalScore(score, neighbours(passage, wanted), words.length),
    matches: matchedWords([passage.title, heading, snippet], wanted),
  };
}
