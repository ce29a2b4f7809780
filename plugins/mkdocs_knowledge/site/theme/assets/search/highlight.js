/** Marks given words in a text, or in the page that a result opened. */

const NOT_PROSE = "script, style, textarea, svg, math, .mermaid, .math, .arithmatex";
/** Scripts with spaces between words. In the others, a match may lie inside a longer run. */
const SPACED = "[\\p{sc=Latin}\\p{sc=Greek}\\p{sc=Cyrillic}\\p{N}]";
const IS_SPACED = new RegExp(SPACED, "u");

/** @param {string[]} words */
function patternFor(words) {
  const longestFirst = words.filter(Boolean).sort((one, other) => other.length - one.length);
  const choices = longestFirst.map((word) => {
    const literal = word.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&");
    return IS_SPACED.test(word) ? `(?<!${SPACED})${literal}(?!${SPACED})` : literal;
  });
  return new RegExp(`(${choices.join("|") || "(?!)"})`, "iu");
}

/** @param {string} text @param {RegExp} pattern @returns {(HTMLElement | string)[]} */
function split(text, pattern) {
  return text.split(pattern).map((textContent, position) => {
    if (position % 2 === 0) return textContent;
    const mark = Object.assign(document.createElement("mark"), { textContent });
    mark.dataset.mdHighlight = "";
    return mark;
  });
}

/** The text as strings and `mark` elements. @param {string} text @param {string[]} words */
export const marked = (text, words) => split(text, patternFor(words));

/** @param {string[]} words */
export function markPage(words) {
  const article = document.querySelector(".md-content__inner");
  if (!article) return;
  for (const mark of marksIn(article)) mark.replaceWith(...mark.childNodes);
  article.normalize();
  const pattern = patternFor(words);
  for (const node of textNodes(article)) {
    if (pattern.test(node.data) && !node.parentElement?.closest(NOT_PROSE)) {
      node.replaceWith(...split(node.data, pattern));
    }
  }
  const target = targetOf(location.hash);
  reveal(marksIn(article).find((mark) => !target || !precedes(mark, target)));
}

/** @param {Element} article */
const marksIn = (article) => [...article.querySelectorAll("mark[data-md-highlight]")];

/** @param {Node} node @param {Node} other */
function precedes(node, other) {
  return Boolean(other.compareDocumentPosition(node) & Node.DOCUMENT_POSITION_PRECEDING);
}

/** @param {Element} root */
function textNodes(root) {
  const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  const nodes = [];
  while (walker.nextNode()) nodes.push(/** @type {Text} */ (walker.currentNode));
  return nodes;
}

/** @param {string} hash */
function targetOf(hash) {
  try {
    return document.getElementById(decodeURIComponent(hash.slice(1)));
  } catch {
    return null;
  }
}

/** The match may be folded away, or far below its section's heading. @param {Element} [mark] */
function reveal(mark) {
  if (!mark) return;
  let fold = mark.closest("details");
  while (fold) {
    fold.open = true;
    fold = fold.parentElement?.closest("details") ?? null;
  }
  const { top, bottom } = mark.getBoundingClientRect();
  if (top < 0 || bottom > innerHeight) mark.scrollIntoView({ block: "center" });
}
