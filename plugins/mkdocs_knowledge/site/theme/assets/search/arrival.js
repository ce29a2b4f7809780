/** Marks a result's words in the page that it opened, and brings the match into view. */

import { hold, unfold } from "../wiki/position.js";

const NOT_PROSE = "script, style, textarea, svg, math, .mermaid, .math, .arithmatex, .headerlink";
const BLOCKS = "p, li, td, th, dt, dd, div, pre, summary, label, h1, h2, h3, h4, h5, h6";
/** As far as a snippet reaches beyond its first match, in characters. */
const WINDOW = 140;

/** @typedef {{start: number, words: string, mark: HTMLElement}} Match */

/** @param {RegExp} pattern @param {boolean} scroll Whether to go to the best match. */
export function markPage(pattern, scroll) {
  const article = document.querySelector(".md-content__inner");
  if (!article) return;
  for (const mark of article.querySelectorAll("mark[data-md-highlight]")) {
    mark.replaceWith(...mark.childNodes);
  }
  const match = densest(inSection(markAll(article, pattern), article));
  if (!match) return;
  unfold(match.mark);
  if (!scroll) return;
  const { top, bottom } = match.mark.getBoundingClientRect();
  const header = document.querySelector(".md-header")?.clientHeight ?? 0;
  hold(match.mark, top < header || bottom > innerHeight ? innerHeight / 2 : top);
}

/**
 * Marks each match, also one that runs across emphasis, code or links.
 * @param {Element} article @param {RegExp} pattern @returns {Match[]}
 */
function markAll(article, pattern) {
  const { text, nodes } = textOf(article);
  const matches = [];
  // From the end, so that splitting a node leaves the offsets before it as they are.
  for (const { 0: words, index: start } of [...text.matchAll(pattern)].reverse()) {
    const end = start + words.length;
    let first;
    for (let last = nodes.at(-1); last; last = nodes.at(-1)) {
      if (last.start < end) first = wrap(last.node, start - last.start, end - last.start) ?? first;
      if (last.start <= start) break;
      nodes.pop();
    }
    if (first) matches.push({ start, words: words.toLowerCase(), mark: first });
  }
  return matches.reverse();
}

/** Marks a part of a node, unless that is blank. @param {Text} node @param {number} from @param {number} to */
function wrap(node, from, to) {
  const start = Math.max(from, 0);
  const textContent = node.data.slice(start, to);
  if (!textContent.trim()) return undefined;
  const mark = Object.assign(document.createElement("mark"), { textContent });
  mark.dataset.mdHighlight = "";
  node.after(mark, node.data.slice(to));
  node.data = node.data.slice(0, start);
  return mark;
}

/** Returns the prose as one text, and where each of its nodes starts. @param {Element} article */
function textOf(article) {
  const walker = document.createTreeWalker(article, NodeFilter.SHOW_ALL);
  const nodes = [];
  let text = "";
  let block;
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    if (node.nodeName === "BR") text += "\n";
    if (!(node instanceof Text) || node.parentElement?.closest(NOT_PROSE)) continue;
    const own = node.parentElement?.closest(BLOCKS);
    if (own !== block) text += "\n";
    block = own;
    nodes.push({ node, start: text.length });
    text += node.data;
  }
  return { text, nodes };
}

/**
 * Returns the matches in the section that the address names, or else those after its start.
 * @param {Match[]} matches @param {Element} article
 */
function inSection(matches, article) {
  const own = matches.filter(({ mark }) => !mark.closest(".knowledge-backlinks, aside"));
  const target = targetOf(location.hash);
  if (!target) return own;
  const headings = [...article.querySelectorAll("h1[id], h2[id], h3[id], h4[id], h5[id], h6[id]")];
  const next = headings.find((heading) => precedes(target, heading));
  const below = own.filter(({ mark }) => precedes(target, mark));
  const within = below.filter(({ mark }) => !next || precedes(mark, next));
  return within.length ? within : below;
}

/** @param {Node} node @param {Node} other */
function precedes(node, other) {
  return Boolean(node.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING);
}

/** @param {string} hash */
function targetOf(hash) {
  try {
    return document.getElementById(decodeURIComponent(hash.slice(1)));
  } catch {
    return null;
  }
}

/** Returns the first match that has the most of the others close behind it. @param {Match[]} matches */
function densest(matches) {
  const lengths = matches.map(({ start }, position) => {
    const near = matches.slice(position, position + WINDOW).filter((m) => m.start < start + WINDOW);
    return [...new Set(near.map((match) => match.words))].join("").length;
  });
  return matches[lengths.indexOf(lengths.reduce((most, length) => Math.max(most, length), 0))];
}
