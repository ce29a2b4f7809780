/** The section to open, and the words to quote from it. The twin of search/snippets.py. */

import { marksIn } from "./marks.js";

const LENGTH = 180;
const LEAD_IN = 40;
const LONGEST_CUT_WORD = 20;

/**
 * @import {Mark, Wanted} from "./marks.js"
 * @import {Passage, Piece} from "./stored.js"
 * @typedef {object} Spot A place to quote from, with the words that are near it or in its heading.
 * @property {Piece} piece
 * @property {number} start
 * @property {Set<number>} words
 * @property {number} inHeading
 * @property {number} span
 */

/** @param {Passage} passage @param {Wanted} wanted */
export function excerpt({ title, pieces }, wanted) {
  const inTitle = wordsIn(marksIn(title, wanted));
  /** @param {Spot} spot */
  const beyondTitle = (spot) => [...spot.words].filter((word) => !inTitle.has(word)).length;
  const spots = pieces.flatMap((piece) => spotsIn(piece, wanted));
  const [best] = spots.sort(
    (one, other) => beyondTitle(other) - beyondTitle(one) || byMerit(one, other),
  );
  if (!best || !beyondTitle(best)) {
    // The reader asked for the note itself, so it opens at the top.
    const opening = pieces.find(([, , text]) => text)?.[2] ?? "";
    return { anchor: "", heading: "", snippet: quote(opening, 0) };
  }
  const [anchor, heading, text] = best.piece;
  return { anchor, heading, snippet: quote(text, best.start) };
}

/** @param {Mark[]} marks */
const wordsIn = (marks) => new Set(marks.map((mark) => mark.word));

/** @param {Spot} one @param {Spot} other */
function byMerit(one, other) {
  return (
    other.words.size - one.words.size || other.inHeading - one.inHeading || one.span - other.span
  );
}

/** @param {Piece} piece @param {Wanted} wanted @returns {Spot[]} */
function spotsIn(piece, wanted) {
  const heading = wordsIn(marksIn(piece[1], wanted));
  const top = { words: heading, inHeading: heading.size, span: LENGTH, start: 0, piece };
  const spots = marksIn(piece[2], wanted).map(({ start }, position, marks) => {
    const seen = new Set();
    let span = 0;
    for (const mark of marks.slice(position)) {
      if (mark.end - start > LENGTH - LEAD_IN) break;
      if (!seen.has(mark.word)) span = mark.start - start;
      seen.add(mark.word);
    }
    return { ...top, words: new Set([...seen, ...heading]), span, start };
  });
  return [top, ...spots];
}

/**
 * Start at the match's own block if that is near, and never in the middle of a word.
 * @param {string} text @param {number} match
 */
function quote(text, match) {
  let start = text.slice(0, match).lastIndexOf("\n") + 1;
  const lead = match - start > LEAD_IN ? "… " : "";
  if (lead) {
    const space = text.indexOf(" ", match - LEAD_IN);
    start = space >= 0 && space < match ? space + 1 : match - LEAD_IN / 2;
  }
  let end = start + LENGTH;
  const tail = end < text.length ? " …" : "";
  const space = text.lastIndexOf(" ", end - 1);
  if (tail && space >= end - LONGEST_CUT_WORD) end = space;
  // A cut may have split a surrogate pair.
  const quoted = text.slice(start, end).replace(/\p{Cs}/gu, "");
  return lead + quoted.trim().replace(/\s+/g, " ") + tail;
}
