/** Typos. The twin of search/spelling.py. */

import { isUnspaced } from "./analyser.js";

const SHORTEST = 3;
const SHORTEST_WITH_TWO_SLIPS = 8;
const MAX_CORRECTIONS = 4;

/**
 * The known words nearest to an unknown one, commonest first.
 * @param {import("./stored.js").StoredIndex} index @param {string} word
 */
export async function corrections(index, word) {
  const letters = [...word];
  if (letters.length < SHORTEST || /^\d/.test(word) || isUnspaced(word)) return [];
  const keys = [`<${letters[0]}${letters[1]}`, `>${letters.at(-2)}${letters.at(-1)}`];
  if (letters.length === 4) keys.push(`<${letters[0]}${letters[2]}`);
  const known = new Map((await Promise.all(keys.map((key) => index.wordList(key)))).flat());
  for (const slips of letters.length >= SHORTEST_WITH_TWO_SLIPS ? [1, 2] : [1]) {
    const near = [...known].filter(([term]) => within(word, term, slips));
    near.sort((one, other) => other[1] - one[1] || (one[0] < other[0] ? -1 : 1));
    if (near.length) return near.slice(0, MAX_CORRECTIONS).map(([term]) => term);
  }
  return [];
}

/** @param {string} one @param {string} other */
export function sharedStart(one, other) {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length++;
  return one.slice(0, length);
}

/**
 * Whether so many added, dropped, changed or swapped letters turn one word into the other.
 * @param {string} one @param {string} other @param {number} slips @returns {boolean}
 */
function within(one, other, slips) {
  if (one === other) return true;
  if (slips === 0 || Math.abs(one.length - other.length) > slips) return false;
  const at = sharedStart(one, other).length;
  /** @param {number} ofOne @param {number} ofOther */
  const skip = (ofOne, ofOther) =>
    within(one.slice(at + ofOne), other.slice(at + ofOther), slips - 1);
  const swapped = one[at] === other[at + 1] && one[at + 1] === other[at];
  return skip(1, 0) || skip(0, 1) || skip(1, 1) || (swapped && skip(2, 2));
}
