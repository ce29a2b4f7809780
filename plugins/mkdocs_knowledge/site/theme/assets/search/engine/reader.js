/** Fetches only the files of the index that a query needs. search/reader.py has the format. */

import { stem as stemEnglish } from "porter2";

const WEIGHT_ZERO = "#".charCodeAt(0);

/**
 * @typedef {object} Manifest
 * @property {number} format
 * @property {string} hash
 * @property {string[]} terms
 * @property {string[]} spellings
 * @property {number[]} notes
 * @property {number[]} passages
 * @property {number[]} filters
 * @property {string[]} languages
 * @property {string[]} stemmers
 * @typedef {{term: string, stems: string[], gaps: number[], weights: string}} PostingList
 * @typedef {[anchor: string, heading: string, text: string]} Piece
 * @typedef {{path: string, url: string, title: string, labels: string[], pieces: Piece[]}} Passage
 */

/** @param {URL} url @param {RequestInit} [options] */
export async function fetchJson(url, options) {
  const response = await fetch(url, options);
  if (!response.ok) throw new Error(`Search could not load ${url}: status ${response.status}`);
  return response.json();
}

let failedImports = 0;

/** Browsers remember a failed import, so each retry needs a new address. @param {URL} url */
function importAnew(url) {
  return import(failedImports ? `${url}?retry=${failedImports}` : url.href).catch((error) => {
    failedImports++;
    throw error;
  });
}

/** @param {PostingList} row @returns {[passage: number, weight: number][]} */
export function postings({ gaps, weights }) {
  let passage = 0;
  return gaps.map((gap, at) => {
    passage += gap;
    return [passage, weights.charCodeAt(at) - WEIGHT_ZERO];
  });
}

/** @param {PostingList[]} rows */
export const passagesIn = (rows) => rows.flatMap(postings).map(([passage]) => passage);

/** Returns each searchable text of a passage. @param {Passage} passage */
export function textsOf({ title, labels, pieces }) {
  return [title, ...labels, ...pieces.flatMap(([, heading, text]) => [heading, text])];
}

/** Where each of a series of runs starts. @param {number[]} lengths */
function startsOf(lengths) {
  const starts = [0];
  for (const [at, length] of lengths.entries()) starts.push(starts[at] + length);
  return starts;
}

/** @template {string | number} Key @param {Key[]} starts @param {Key} key */
const rangeOf = (starts, key) => starts.findLastIndex((start) => start <= key);

export class IndexReader {
  /** @type {Map<string, Promise<any>>} */
  #files = new Map();
  #folder;
  #fileStarts;
  #noteStarts;

  /** @param {Manifest} manifest @param {URL} folder */
  constructor(manifest, folder) {
    this.manifest = manifest;
    this.#folder = folder;
    this.#fileStarts = startsOf(manifest.passages);
    this.#noteStarts = startsOf(manifest.notes);
    /** @type {number[]} */
    this.noteOf = manifest.notes.flatMap((count, note) => Array(count).fill(note));
  }

  /**
   * Returns all rows of the shard for `prefix`, and of later ones with its completions.
   * @param {string} prefix @returns {Promise<PostingList[]>}
   */
  async rows(prefix, maxShards = 1) {
    const first = rangeOf(this.manifest.terms, prefix);
    const length = Math.min(rangeOf(this.manifest.terms, `${prefix}\uffff`) - first + 1, maxShards);
    const shards = Array.from({ length }, (_, offset) => this.#load("terms", first + offset));
    const rows = (await Promise.all(shards)).flat();
    return rows.map(([term, stem, gaps, weights]) => ({
      term,
      stems: stem ? stem.split(" ") : [term],
      gaps,
      weights,
    }));
  }

  /**
   * Returns a word's stem in each language of the index. One without a module is read as English.
   * @param {string} word @returns {Promise<string[]>}
   */
  stems(word) {
    const stems = this.manifest.languages.map(async (code) => {
      if (!this.manifest.stemmers.includes(code)) return stemEnglish(word);
      return (await this.#cached(`stemmers/${code}.js`, importAnew)).stemmer(word);
    });
    return Promise.all(stems);
  }

  /** @param {number} field @returns {Promise<string[]>} */
  filterValues(field) {
    return this.#load("filters", field);
  }

  /** @param {PostingList[]} rows */
  notesIn(rows) {
    return new Set(passagesIn(rows).map((passage) => this.noteOf[passage]));
  }

  /** @param {number} note */
  passagesOf(note) {
    const length = this.manifest.notes[note];
    return Array.from({ length }, (_, offset) => this.#noteStarts[note] + offset);
  }

  /** @param {string} key @returns {Promise<[word: string, count: number][]>} */
  async spellingList(key) {
    const lists = await this.#load("spellings", rangeOf(this.manifest.spellings, key));
    return Object.entries(lists[key] ?? {});
  }

  /** @param {number} number @returns {Promise<Passage>} */
  async passage(number) {
    const file = rangeOf(this.#fileStarts, number);
    const passages = await this.#load("passages", file);
    const [path, url, title, labels, pieces] = passages[number - this.#fileStarts[file]];
    return { path, url, title, labels, pieces };
  }

  /** @param {string} table @param {number} number */
  #load(table, number) {
    return this.#cached(`${this.manifest.hash}/${table}-${number}.json`, fetchJson);
  }

  /** @param {string} name @param {(url: URL) => Promise<any>} load */
  #cached(name, load) {
    let file = this.#files.get(name);
    if (!file) {
      file = load(new URL(name, this.#folder));
      this.#files.set(name, file);
      // A failure is forgotten, so that the next query tries again.
      file.catch(() => this.#files.delete(name));
    }
    return file;
  }
}
