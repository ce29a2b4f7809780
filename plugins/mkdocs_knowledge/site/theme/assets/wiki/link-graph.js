/** Reads the link graph from the shards that `site/emitters/graph.py` writes. */

import { SITE } from "./pages.js";

/**
 * A note or a tag.
 * @typedef {object} Node
 * @property {number} id
 * @property {string} url
 * @property {string} title
 * @property {number[]} targets What a note links to, or the notes that have a tag.
 * @property {number[]} neighbours Its targets and its sources, of which a hub has only the first.
 * @property {number} degree
 * @property {number[]} tags
 * @property {string} folder The top one, or the whole path if another note has the same title.
 * @property {string} category
 *
 * @typedef {[string, string, number[], number[], number, number[], string, string]} Row
 *
 * @typedef {object} Index
 * @property {string} version
 * @property {number} shardSize
 * @property {number} crowd The degree above which a note is a hub.
 * @property {number} notes How many there are. The tags follow them.
 * @property {string[]} firsts The first URL of each shard.
 * @property {string | null} graph The URL of the global graph.
 * @property {Record<string, string>} labels
 */

/** The most that a local graph shows. More would not fit, and each may cost a request. */
const MAX_NEIGHBOURS = 20;

/**
 * @param {string} name
 * @param {RequestInit} [options]
 */
async function fetchJson(name, options) {
  const response = await fetch(new URL(`../network/${name}`, import.meta.url), options);
  if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
  return response.json();
}

export class LinkGraph {
  /** @type {Promise<Node[]>[]} */
  #shards = [];

  /** @param {Index} index */
  constructor(index) {
    this.index = index;
  }

  /** @param {number[]} ids */
  nodes(ids) {
    const size = this.index.shardSize;
    return Promise.all(
      ids.map(async (id) => (await this.#shard(Math.floor(id / size)))[id % size]),
    );
  }

  async allNotes() {
    const shards = await Promise.all(this.index.firsts.map((_, number) => this.#shard(number)));
    return shards.flat().slice(0, this.index.notes);
  }

  /**
   * Returns a note and its first neighbours.
   * @param {string} url As the build encodes it, from the site's root.
   */
  async neighbourhood(url) {
    const shard = await this.#shard(this.index.firsts.findLastIndex((first) => first <= url));
    const note = shard.find((node) => node.url === SITE + url);
    if (!note) throw new Error(`The link graph has no note at ${url}`);
    return { note, neighbours: await this.nodes(note.neighbours.slice(0, MAX_NEIGHBOURS)) };
  }

  /** @param {number} number */
  #shard(number) {
    const { version, shardSize } = this.index;
    this.#shards[number] ??= fetchJson(`${number}.json?${version}`).then(
      (/** @type {Row[]} */ rows) =>
        rows.map((row, place) => toNode(row, number * shardSize + place)),
    );
    return this.#shards[number];
  }
}

/**
 * @param {Row} row
 * @param {number} id
 * @returns {Node}
 */
function toNode([url, title, targets, sources, backlinks, tags, folder, category], id) {
  // Both directions get a share of the first places.
  const first = targets.slice(0, MAX_NEIGHBOURS / 2);
  const neighbours = [...new Set([...first, ...sources, ...targets])];
  const degree = neighbours.length + backlinks - sources.length;
  return { id, url: SITE + url, title, targets, neighbours, degree, tags, folder, category };
}

/** @type {Promise<LinkGraph> | undefined} */
let loading;

export function loadLinkGraph() {
  loading ??= fetchJson("index.json", { cache: "no-cache" }).then((index) => new LinkGraph(index));
  loading.catch(() => {
    loading = undefined; // With instant navigation, the next page tries again.
  });
  return loading;
}

/**
 * Resolves when the reader has nearly scrolled to an element, so that nothing is fetched in vain.
 * @param {Element} target
 */
export function nearViewport(target) {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && resolve(observer.disconnect()),
      { rootMargin: "600px" },
    );
    observer.observe(target);
  });
}
