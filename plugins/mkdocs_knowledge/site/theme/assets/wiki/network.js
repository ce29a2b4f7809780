/** Reads the notes and their links from the shards that `site/shards.py` writes. */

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
 * @property {string} folder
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
 * @property {string | null} graph The URL of the whole graph.
 * @property {Record<string, string>} labels
 */

/** More would not fit beside a note, and each may cost a request. */
const NEIGHBOURS = 20;

/**
 * @param {string} name
 * @param {RequestInit} [options]
 */
async function read(name, options) {
  const response = await fetch(new URL(`../network/${name}`, import.meta.url), options);
  if (!response.ok) throw new Error(`${response.url}: ${response.status}`);
  return response.json();
}

export class Network {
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

  /** @param {string} url As the build encodes it, from the site's root. */
  async around(url) {
    const shard = await this.#shard(this.index.firsts.findLastIndex((first) => first <= url));
    const note = shard.find((node) => node.url === SITE + url);
    if (!note) throw new Error(`The network has no note at ${url}`);
    return { note, neighbours: await this.nodes(note.neighbours.slice(0, NEIGHBOURS)) };
  }

  /** @param {number} number */
  #shard(number) {
    const { version, shardSize } = this.index;
    this.#shards[number] ??= read(`${number}.json?${version}`).then((/** @type {Row[]} */ rows) =>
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
  const first = targets.slice(0, NEIGHBOURS / 2);
  const neighbours = [...new Set([...first, ...sources, ...targets])];
  const degree = neighbours.length + backlinks - sources.length;
  return { id, url: SITE + url, title, targets, neighbours, degree, tags, folder, category };
}

/** @type {Promise<Network> | undefined} */
let opened;

export function openNetwork() {
  opened ??= read("index.json", { cache: "no-cache" }).then((index) => new Network(index));
  opened.catch(() => {
    opened = undefined; // With instant navigation, the next page tries again.
  });
  return opened;
}

/**
 * Resolves when the reader has nearly scrolled to an element, so that nothing is fetched in vain.
 * @param {Element} target
 */
export function approached(target) {
  return new Promise((resolve) => {
    const observer = new IntersectionObserver(
      (entries) => entries.some((entry) => entry.isIntersecting) && resolve(observer.disconnect()),
      { rootMargin: "600px" },
    );
    observer.observe(target);
  });
}
