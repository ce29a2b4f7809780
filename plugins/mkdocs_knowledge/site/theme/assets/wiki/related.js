/** Lists the notes that share most with this one, among those that it has no link with. */

import { element } from "./elements.js";
import { approached, openNetwork } from "./network.js";

/** @typedef {import("./network.js").Node} Node */

const SHOWN = 5;
const SHORTLIST = 8;
const REASONS = 3;

/** @type {(one: { score: number }, other: { score: number }) => number} */
const bestFirst = (one, other) => other.score - one.score;

/** @param {HTMLElement[]} marks */
export default async function listRelated([mark]) {
  mark.hidden = false;
  await approached(mark);
  const network = await openNetwork();
  const { crowd, labels } = network.index;
  const { note, neighbours } = await network.around(mark.dataset.note ?? "");
  const bridges = [...neighbours, ...(await network.nodes(note.tags))];
  /** @param {Node} node */
  const isTelling = (node) => node.degree <= crowd;
  const shortlist = rank(note, bridges.filter(isTelling));
  const nodes = await network.nodes(shortlist.map(({ id }) => id));
  // A note that links to everything shares something with everything.
  const items = nodes
    .map((node, place) => ({ ...shortlist[place], node }))
    .filter(({ node }) => isTelling(node))
    .map((found) => ({ ...found, score: found.score / Math.sqrt(1 + found.node.degree) }))
    .sort(bestFirst)
    .slice(0, SHOWN)
    .map(({ node, shared }) => entry(node, shared, labels.shared));
  if (!items.length) return;
  mark.ariaLabel = labels.related_notes;
  mark.prepend(element("h2", {}, labels.related_notes), element("ul", {}, ...items));
}

/**
 * The Adamic-Adar index: the fewer notes a shared neighbour or tag has, the more it counts.
 * @param {Node} note
 * @param {Node[]} bridges
 */
function rank(note, bridges) {
  const known = new Set([note.id, ...note.neighbours]);
  /** @type {Map<number, { id: number, score: number, shared: Node[] }>} */
  const candidates = new Map();
  for (const bridge of bridges.sort((one, other) => one.degree - other.degree)) {
    for (const id of bridge.neighbours.filter((id) => !known.has(id))) {
      const candidate = candidates.get(id) ?? { id, score: 0, shared: [] };
      candidate.score += 1 / Math.log(Math.max(2, bridge.degree));
      candidate.shared.push(bridge);
      candidates.set(id, candidate);
    }
  }
  return [...candidates.values()].sort(bestFirst).slice(0, SHORTLIST);
}

/**
 * @param {Node} note
 * @param {Node[]} shared
 * @param {string} label
 */
function entry({ url, title }, shared, label) {
  const reasons = shared.slice(0, REASONS).map((node) => node.title);
  const why = element("div", {}, `${label} ${reasons.join(" · ")}`);
  return element("li", {}, element("a", { href: url }, title), why);
}
