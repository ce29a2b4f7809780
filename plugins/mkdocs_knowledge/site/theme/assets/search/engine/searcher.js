/**
 * The engine's entry point, and the twin of search/searcher.py. scripts/search_bundle.py bundles it
 * as search/engine.min.js, which each build joins to its manifest as assets/knowledge/search.js.
 */

import { suggestFilters } from "./filters.js";
import { passageToShow } from "./matching.js";
import { parse } from "./query.js";
import { finalScore, rank, rankPassages } from "./ranking.js";
import { fetchJson, IndexReader } from "./reader.js";
import { adjacentPairs, makeSnippet, matchedPhrases, matchedWords } from "./snippets.js";

const BATCH = 10;
const NOTES_CHECKED_PER_RESULT = 20;

/** @import {Ranking} from "./ranking.js" */

/**
 * @typedef {object} Options
 * @property {number} [limit]
 * @property {import("./query.js").Filter[]} [filters]
 * @property {AbortSignal} [signal] Stops the search before it fetches more.
 * @property {(hits: Hit[]) => void} [onProgress] Gets the results whose places are certain so far.
 * @typedef {(query: string, options?: Options) => Promise<Hit[]>} Search
 */

/** @param {import("./reader.js").Manifest} manifest @param {string} moduleUrl */
export function createSearch(manifest, moduleUrl) {
  const folder = new URL("search/", moduleUrl);
  const site = new URL("../../", moduleUrl);
  let index = new IndexReader(manifest, folder);

  /** @type {Search} */
  const search = async (query, options = {}) => {
    const tried = index;
    try {
      return await find(tried, site, query, options);
    } catch (error) {
      options.signal?.throwIfAborted();
      // A deploy since this module was fetched takes its index away. Start again with the new one.
      const current = await fetchJson(new URL("index.json", folder), { cache: "no-cache" });
      if (current.hash === tried.manifest.hash || current.format !== manifest.format) throw error;
      index = new IndexReader(current, folder);
      return find(index, site, query, options);
    }
  };
  return { search, suggest: (/** @type {string} */ query) => suggestFilters(index, query) };
}

/** @param {IndexReader} index @param {URL} site @param {string} text @param {Options} options */
async function find(index, site, text, { limit = 10, filters = [], signal, onProgress }) {
  const query = parse(String(text ?? ""));
  query.filters.push(...filters);
  const ranking = await rank(index, query);
  signal?.throwIfAborted();
  /** @type {Hit[]} */
  const found = [];
  for await (const hit of limit > 0 ? hits(index, ranking, limit) : []) {
    signal?.throwIfAborted();
    // With "./", a note named like "re:invent" is not read as a scheme.
    found.push({ ...hit, url: new URL(`./${hit.url}`, site).href });
    onProgress?.([...found]);
    if (found.length >= limit) break;
  }
  return found;
}

/**
 * @typedef {object} Hit Every string is plain text.
 * @property {string} url With the anchor of the matching section.
 * @property {string} title
 * @property {string} snippet
 * @property {string} path The note's path in the vault.
 * @property {string} heading The matching section's.
 * @property {number} score
 * @property {string[]} matches The words that matched, as the note spells them.
 * @property {string[]} phrases The longest runs of those words, for finding the match on its page.
 * @property {string[]} corrections The words that were also searched for, in place of likely typos.
 */

/**
 * Yields the results, each as soon as its place is certain.
 * @param {IndexReader} index @param {Ranking} ranking @param {number} limit
 */
async function* hits(index, ranking, limit) {
  const ranked = ranking.ranked.slice(0, Math.max(limit, BATCH) * NOTES_CHECKED_PER_RESULT);
  for (let start = 0; start < ranked.length; start += BATCH) {
    yield* readBatch(index, ranking, ranked.slice(start, start + BATCH));
  }
}

/** @param {IndexReader} index @param {Ranking} ranking @param {[number, number][]} batch */
async function* readBatch(index, ranking, batch) {
  const reads = batch.map(([note, score]) => read(index, ranking, note, score));
  // Only the first failure is awaited; this keeps the others from being reported as unhandled.
  Promise.allSettled(reads);
  const words = ranking.words.length;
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
 * @param {IndexReader} index @param {Ranking} ranking @param {number} note @param {number} score
 * @returns {Promise<Hit | undefined>}
 */
async function read(index, { words, matched, checks, corrections }, note, score) {
  const shown = await passageToShow(index, rankPassages(index.passagesOf(note), words), checks);
  if (shown === undefined) return undefined;
  const passage = await index.passage(shown);
  const { anchor, heading, snippet } = makeSnippet(passage, matched);
  return {
    url: anchor ? `${passage.url}#${anchor}` : passage.url,
    title: passage.title,
    snippet,
    path: passage.path,
    heading,
    score: finalScore(score, adjacentPairs(passage, matched), words.length),
    matches: matchedWords([passage.title, heading, snippet], matched),
    phrases: matchedPhrases([passage.title, heading, snippet], matched),
    corrections,
  };
}
