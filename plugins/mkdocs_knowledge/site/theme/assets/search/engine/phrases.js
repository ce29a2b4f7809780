/** The index names a phrase's likely passages, and their text decides. See search/phrases.py. */

import { phraseKey } from "./analyser.js";
import { lookUp } from "./expansion.js";
import { textsOf } from "./marks.js";
import { passagesIn } from "./stored.js";

/**
 * @import {Phrase} from "./query.js"
 * @import {StoredIndex} from "./stored.js"
 * @typedef {Phrase & {likely: Set<number>}} PhraseCheck
 */

/** @param {StoredIndex} index @param {Phrase} phrase @returns {Promise<PhraseCheck>} */
export async function prepare(index, phrase) {
  const rows = await Promise.all(phrase.words.map((word) => lookUp(index, word)));
  const [first, ...others] = rows.map((found) => new Set(passagesIn(found)));
  const likely = [...first].filter((passage) => others.every((other) => other.has(passage)));
  return { ...phrase, likely: new Set(likely) };
}

/**
 * Of one note's passages, best first, the one to show; nothing if a phrase rules it out.
 * @param {StoredIndex} index @param {number[]} numbers @param {PhraseCheck[]} checks
 */
export async function passageToShow(index, numbers, checks) {
  let shown;
  for (const check of checks) {
    const found = await firstHolding(index, numbers, check);
    if ((found !== undefined) === check.excluded) return undefined;
    shown ??= found;
  }
  return shown ?? numbers[0];
}

/** @param {StoredIndex} index @param {number[]} numbers @param {PhraseCheck} check */
async function firstHolding(index, numbers, { key, likely }) {
  for (const number of numbers.filter((passage) => likely.has(passage))) {
    const texts = textsOf(await index.passage(number));
    if (texts.some((text) => phraseKey(text).includes(key))) return number;
  }
}
