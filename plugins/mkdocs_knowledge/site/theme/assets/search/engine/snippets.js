/** Finds a query's words in a passage, and chooses what to quote. The twin of search/snippets.py. */

import { isUnspaced, tokenize } from "./tokens.js";

const MAX_SHORT_LENGTH = 3;
const LENGTH = 180;
const LEAD_IN = 40;
const MAX_CUT_WORD_LENGTH = 20;

/** @import {Passage, Piece} from "./reader.js" */

/**
 * @typedef {Map<string, number>} MatchedTerms The query's word that each matched term stands for.
 * @typedef {{start: number, end: number, position: number, word: number}} Match
 */

/** @param {string} text @param {MatchedTerms} matched @returns {Match[]} */
function matchesIn(text, matched) {
  return [...tokenize(text)].flatMap(({ start, end, terms }, position) =>
    terms.flatMap((term) => {
      const word = matched.get(term);
      return word === undefined ? [] : { start, end, position, word };
    }),
  );
}

/**
 * Counts the query's words that the next one follows, with only short words between them.
 * @param {Passage} passage @param {MatchedTerms} matched
 */
export function adjacentPairs({ title, labels, pieces }, matched) {
  const followed = new Set();
  const body = pieces.flatMap(([, heading, text]) => [heading, text]).join("\n");
  for (const text of [title, ...labels, body]) {
    /** @type {number[]} */
    let before = [];
    for (const { terms } of tokenize(text)) {
      const words = terms.flatMap((term) => matched.get(term) ?? []);
      for (const word of before) if (words.includes(word + 1)) followed.add(word);
      const isShort = terms.every((term) => term.length <= MAX_SHORT_LENGTH && !isUnspaced(term));
      before = isShort ? [...words, ...before] : words;
    }
  }
  return followed.size;
}

/**
 * Returns the matches as the texts spell them, with overlapping pairs of characters joined.
 * @param {string[]} texts @param {MatchedTerms} matched
 */
export function matchedWords(texts, matched) {
  return [...new Set(texts.flatMap((text) => runsIn(text, matched, false)).map((run) => run.text))];
}

/**
 * Returns the longest runs of matches that together have each of the query's words.
 * @param {string[]} texts @param {MatchedTerms} matched
 */
export function matchedPhrases(texts, matched) {
  const runs = texts.flatMap((text) => runsIn(text, matched, true));
  const longest = new Map();
  for (const { words } of runs) {
    for (const word of words) longest.set(word, Math.max(words.size, longest.get(word) ?? 0));
  }
  const kept = runs.filter(({ words }) => [...words].some((w) => longest.get(w) === words.size));
  return [...new Map(kept.map(({ text }) => [text.toLowerCase(), text])).values()];
}

/** @param {string} text @param {MatchedTerms} matched @param {boolean} joinsNeighbours */
function runsIn(text, matched, joinsNeighbours) {
  /** @type {{text: string, end: number, position: number, words: Set<number>}[]} */
  const runs = [];
  for (const { start, end, position, word } of matchesIn(text, matched)) {
    const last = runs.at(-1);
    if (last && (start < last.end || (joinsNeighbours && position === last.position + 1))) {
      last.text += (start > last.end ? " " : "") + text.slice(Math.max(start, last.end), end);
      Object.assign(last, { end, position }).words.add(word);
    } else {
      runs.push({ text: text.slice(start, end), end, position, words: new Set([word]) });
    }
  }
  return runs;
}

/**
 * @typedef {object} Window A place to quote from, with the words that are near it or in its heading.
 * @property {Piece} piece
 * @property {number} start
 * @property {Set<number>} words
 * @property {number} inHeading
 * @property {number} span
 */

/** @param {Passage} passage @param {MatchedTerms} matched */
export function makeSnippet({ title, pieces }, matched) {
  const inTitle = wordsIn(matchesIn(title, matched));
  /** @param {Window} candidate */
  const beyondTitle = (candidate) =>
    [...candidate.words].filter((word) => !inTitle.has(word)).length;
  const windows = pieces.flatMap((piece) => windowsIn(piece, matched));
  const [best] = windows.sort(
    (one, other) => beyondTitle(other) - beyondTitle(one) || compareWindows(one, other),
  );
  if (!best || !beyondTitle(best)) {
    // The reader asked for the note itself, so it opens at the top.
    const opening = pieces.find(([, , text]) => text)?.[2] ?? "";
    return { anchor: "", heading: "", snippet: quote(opening, 0) };
  }
  const [anchor, heading, text] = best.piece;
  return { anchor, heading, snippet: quote(text, best.start) };
}

/** @param {Match[]} found */
const wordsIn = (found) => new Set(found.map((match) => match.word));

/** @param {Window} one @param {Window} other */
function compareWindows(one, other) {
  return (
    other.words.size - one.words.size || other.inHeading - one.inHeading || one.span - other.span
  );
}

/** @param {Piece} piece @param {MatchedTerms} matched @returns {Window[]} */
function windowsIn(piece, matched) {
  const heading = wordsIn(matchesIn(piece[1], matched));
  const top = { words: heading, inHeading: heading.size, span: LENGTH, start: 0, piece };
  const windows = matchesIn(piece[2], matched).map(({ start }, position, found) => {
    const seen = new Set();
    let span = 0;
    for (const match of found.slice(position)) {
      if (match.end - start > LENGTH - LEAD_IN) break;
      if (!seen.has(match.word)) span = match.start - start;
      seen.add(match.word);
    }
    return { ...top, words: new Set([...seen, ...heading]), span, start };
  });
  return [top, ...windows];
}

/**
 * Returns the text around a position, from its block's start if near, in whole words.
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
  if (tail && space >= end - MAX_CUT_WORD_LENGTH) end = space;
  // A cut may have split a surrogate pair.
  const quoted = text.slice(start, end).replace(/\p{Cs}/gu, "");
  return lead + quoted.trim().replace(/\s+/g, " ") + tail;
}
