/** A query -> the notes that may answer it. The twin of search/shortlist.py. */

import { expand, expandTitle, lookUp } from "./expansion.js";
import { matchingNotes } from "./filters.js";
import { prepare } from "./phrases.js";
import * as ranking from "./ranking.js";

/**
 * @import {Query} from "./query.js"
 * @import {StoredIndex} from "./stored.js"
 * @typedef {Awaited<ReturnType<typeof shortlist>>} Shortlist
 * @typedef {{notes: Set<number>, excluded?: boolean}} Condition
 */

/** @param {StoredIndex} index @param {Query} query */
export async function shortlist(index, query) {
  const [{ scores, words, wanted }, checks, conditions] = await Promise.all([
    score(index, query),
    Promise.all(query.phrases.map((phrase) => prepare(index, phrase))),
    conditionsOf(index, query),
  ]);
  for (const { likely } of checks.filter((check) => !check.excluded)) {
    conditions.push({ notes: new Set([...likely].map((passage) => index.noteOf[passage])) });
  }
  const ranked = [...scores]
    .filter(([note]) => conditions.every(({ notes, excluded }) => notes.has(note) === !excluded))
    .sort((one, other) => other[1] - one[1] || one[0] - other[0]);
  return { ranked, words, wanted, checks };
}

/** @param {StoredIndex} index @param {Query} query */
async function score(index, query) {
  /** @type {import("./marks.js").Wanted} */
  const wanted = new Map();
  if (!query.words.length) {
    // Filters alone list their notes.
    const notes = query.filters.some((filter) => !filter.excluded) ? index.manifest.notes : [];
    return { scores: new Map(notes.map((_, note) => [note, 0])), words: [], wanted };
  }
  // The titles are asked for at once. Only a corrected typo makes that the wrong shard.
  const [, ...expanded] = await Promise.all([
    expandTitle(index, query.typed, []),
    ...query.words.map((word) => expand(index, word)),
  ]);
  const expansions = expanded.flat();
  for (const [number, { rows }] of expansions.entries()) {
    for (const { term } of rows) wanted.set(term, number);
  }
  const words = expansions.map((expansion) => ranking.matches(index, expansion));
  const title = ranking.matches(index, await expandTitle(index, query.typed, expansions));
  return { scores: ranking.scores(words, title), words, wanted };
}

/** @param {StoredIndex} index @param {Query} query @returns {Promise<Condition[]>} */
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
