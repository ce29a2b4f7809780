/** Where a query's words stand in a text. The twin of search/marks.py. */

import { tokens } from "./analyser.js";

/**
 * @import {Passage} from "./stored.js"
 * @typedef {Map<string, number>} Wanted The query's word that each matched term stands for.
 * @typedef {{start: number, end: number, position: number, word: number}} Mark
 */

/** @param {Passage} passage */
export function textsOf({ title, labels, pieces }) {
  return [title, ...labels, ...pieces.flatMap(([, heading, text]) => [heading, text])];
}

/** @param {string} text @param {Wanted} wanted @returns {Mark[]} */
export function marksIn(text, wanted) {
  return [...tokens(text)].flatMap(({ start, end, terms }, position) =>
    terms.flatMap((term) => {
      const word = wanted.get(term);
      return word === undefined ? [] : { start, end, position, word };
    }),
  );
}

/**
 * How many of the query's words are, somewhere, directly followed by the next one.
 * @param {Passage} passage @param {Wanted} wanted
 */
export function neighbours(passage, wanted) {
  const followed = textsOf(passage).flatMap((text) => {
    const marks = marksIn(text, wanted);
    const placed = new Set(marks.map(({ position, word }) => `${position} ${word}`));
    return marks.filter(({ position, word }) => placed.has(`${position + 1} ${word + 1}`));
  });
  return new Set(followed.map((mark) => mark.word)).size;
}

/**
 * The matches as the texts spell them, with overlapping pairs of characters joined.
 * @param {string[]} texts @param {Wanted} wanted
 */
export function matchedWords(texts, wanted) {
  const words = texts.flatMap((text) => {
    /** @type {Mark[]} */
    const joined = [];
    for (const mark of marksIn(text, wanted)) {
      const last = joined.at(-1);
      if (last && mark.start < last.end) last.end = mark.end;
      else joined.push(mark);
    }
    return joined.map(({ start, end }) => text.slice(start, end));
  });
  return [...new Set(words)];
}
