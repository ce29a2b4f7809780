/**
 * The engine's entry point. scripts/search_bundle.py makes search/engine.min.js of it, and each
 * build joins that to its index's manifest as assets/knowledge/search.js.
 */

import { hits } from "./hits.js";
import { parse } from "./query.js";
import { shortlist } from "./shortlist.js";
import { fetchJson, StoredIndex } from "./stored.js";

/**
 * @import {Hit} from "./hits.js"
 * @typedef {object} Options
 * @property {number} [limit]
 * @property {import("./query.js").Filter[]} [filters]
 * @property {AbortSignal} [signal] Stops the search before it fetches more.
 * @property {(hits: Hit[]) => void} [onProgress] Gets the results whose places are certain so far.
 * @typedef {(query: string, options?: Options) => Promise<Hit[]>} Search
 */

/** @param {import("./stored.js").Manifest} manifest @param {string} moduleUrl @returns {Search} */
export function createSearch(manifest, moduleUrl) {
  const folder = new URL("search/", moduleUrl);
  const site = new URL("../../", moduleUrl);
  let index = new StoredIndex(manifest, folder);

  return async (query, options = {}) => {
    const tried = index;
    try {
      return await find(tried, site, query, options);
    } catch (error) {
      options.signal?.throwIfAborted();
      // A deploy since this module was fetched takes its index away. Start again with the new one.
      const current = await fetchJson(new URL("index.json", folder), { cache: "no-cache" });
      if (current.hash === tried.manifest.hash || current.format !== manifest.format) throw error;
      index = new StoredIndex(current, folder);
      return find(index, site, query, options);
    }
  };
}

/** @param {StoredIndex} index @param {URL} site @param {string} text @param {Options} options */
async function find(index, site, text, { limit = 10, filters = [], signal, onProgress }) {
  const query = parse(String(text ?? ""));
  query.filters.push(...filters);
  const listed = await shortlist(index, query);
  signal?.throwIfAborted();
  /** @type {Hit[]} */
  const found = [];
  for await (const hit of limit > 0 ? hits(index, listed, limit) : []) {
    signal?.throwIfAborted();
    // With "./", a note named like "re:invent" is not read as a scheme.
    found.push({ ...hit, url: new URL(`./${hit.url}`, site).href });
    onProgress?.([...found]);
    if (found.length >= limit) break;
  }
  return found;
}
