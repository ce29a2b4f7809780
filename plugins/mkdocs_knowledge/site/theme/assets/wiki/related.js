/** Lists the notes that share most with this one, among those that it has no link with. */

import { element } from "./dom.js";
import { loadLinkGraph, nearViewport } from "./link-graph.js";

/** @typedef {import("./link-graph.js").Node} Node */

const MAX_RESULTS = 5;
const MAX_CANDIDATES = 8;
const MAX_REASONS = 3;

/** @type {(one: { score: number }, other: { score: number }) => number} */
const bestFirst = (one, other) => other.score - one.score;

/** @param {HTMLElement[]} containers */
export default async function listRelated([container]) {
  container.hidden = false;
  await nearViewport(container);
  const graph = await loadLinkGraph();
  const { crowd, labels } = graph.index;
  const { note, neighbours } = await graph.neighbourhood(container.dataset.note ?? "");
  const connectors = [...neighbours, ...(await graph.nodes(note.tags))];
  /** @param {Node} node */
  const isNotHub = (node) => node.degree <= crowd;
  const candidates = rank(note, connectors.filter(isNotHub));
  const nodes = await graph.nodes(candidates.map(({ id }) => id));
  // A note that links to everything shares something with everything.
  const items = nodes
    .map((node, place) => ({ ...candidates[place], node }))
    .filter(({ node }) => isNotHub(node))
    .map((found) => ({ ...found, score: found.score / Math.sqrt(1 + found.node.degree) }))
    .sort(bestFirst)
    .slice(0, MAX_RESULTS)
    .map(({ node, shared }) => entry(node, shared, labels.shared));
  if (!items.length) return;
  container.ariaLabel = labels.related_notes;
  container.prepend(element("h2", {}, labels.related_notes), element("ul", {}, ...items));
}

/**
 * Ranks by the Adamic-Adar index: a shared neighbour or tag counts more, the fewer notes it has.
 * @param {Node} note
 * @param {Node[]} connectors
 */
function rank(note, connectors) {
  const known = new Set([note.id, ...note.neighbours]);
  /** @type {Map<number, { id: number, score: number, shared: Node[] }>} */
  const candidates = new Map();
  for (const connector of connectors.sort((one, other) => one.degree - other.degree)) {
    for (const id of connector.neighbours.filter((id) => !known.has(id))) {
      const candidate = candidates.get(id) ?? { id, score: 0, shared: [] };
      candidate.score += 1 / Math.log(Math.max(2, connector.degree));
      candidate.shared.push(connector);
      candidates.set(id, candidate);
    }
  }
  return [...candidates.values()].sort(bestFirst).slice(0, MAX_CANDIDATES);
}

/**
 * @param {Node} note
 * @param {Node[]} shared
 * @param {string} label
 */
function entry({ url, title }, shared, label) {
  const reasons = shared.slice(0, MAX_REASONS).map((node) => node.title);
  const why = element("div", {}, `${label} ${reasons.join(" · ")}`);
  return element("li", {}, element("a", { href: url }, title), why);
}
