/** Finds given words and phrases in a text, and marks them. */

/** Scripts with spaces between words. In the others, a match may lie inside a longer run. */
const SPACED = "[\\p{sc=Latin}\\p{sc=Greek}\\p{sc=Cyrillic}\\p{N}]";
const IS_SPACED = new RegExp(SPACED, "u");

/** A space in a phrase stands for whatever lies between two words. @param {string[]} phrases */
export function patternFor(phrases) {
  const longestFirst = phrases.filter((phrase) => phrase.trim());
  longestFirst.sort((one, other) => other.length - one.length);
  const choices = longestFirst.map((phrase) => {
    const literal = phrase
      .trim()
      .replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&")
      .replace(/\s+/g, "[^\\p{L}\\p{N}]+");
    const before = IS_SPACED.test(phrase[0]) ? `(?<!${SPACED})` : "";
    const after = IS_SPACED.test(phrase.slice(-1)) ? `(?!${SPACED})` : "";
    return before + literal + after;
  });
  return new RegExp(`(${choices.join("|") || "(?!)"})`, "giu");
}

/** The text as strings and `mark` elements. @param {string} text @param {string[]} words */
export function marked(text, words) {
  return text.split(patternFor(words)).map((textContent, position) => {
    return position % 2
      ? Object.assign(document.createElement("mark"), { textContent })
      : textContent;
  });
}
