/** A worker that lays the graph out, and reports the positions as they settle. */

import * as d3 from "../../vendor/d3/force.js";

const TICKS = 160;
/** Milliseconds between two reports, each of which the page has to paint. */
const REPORT_INTERVAL = 100;
/** The degree from which a note's links pull less. */
const HUB_DEGREE = 40;

/** @param {MessageEvent<{ edges: Uint32Array, radii: Float32Array }>} message */
self.onmessage = ({ data: { edges, radii } }) => {
  const simulation = simulate(edges, radii);
  let reported = performance.now();
  for (let tick = 1; tick <= TICKS; tick++) {
    simulation.tick();
    if (tick < TICKS && performance.now() - reported < REPORT_INTERVAL) continue;
    const positions = new Float32Array(simulation.nodes().flatMap(({ x = 0, y = 0 }) => [x, y]));
    postMessage({ positions, done: tick === TICKS });
    reported = performance.now();
  }
};

/**
 * @param {Uint32Array} edges
 * @param {Float32Array} radii
 */
function simulate(edges, radii) {
  /** @type {import("d3-force").SimulationNodeDatum[]} */
  const nodes = Array.from(radii, () => ({}));
  const degrees = new Uint32Array(nodes.length);
  for (const end of edges) degrees[end]++;
  const links = Array.from({ length: edges.length / 2 }, (_, link) => ({
    source: edges[2 * link],
    target: edges[2 * link + 1],
    strength: strength(degrees[edges[2 * link]], degrees[edges[2 * link + 1]]),
  }));
  return d3
    .forceSimulation(nodes)
    .stop()
    .alphaDecay(1 - 0.005 ** (1 / TICKS))
    .force(
      "links",
      d3
        .forceLink(links)
        .distance(45)
        .strength((link) => link.strength),
    )
    .force(
      "repulsion",
      d3
        .forceManyBody()
        .strength((_, id) => -35 * radii[id])
        .theta(1.3),
    )
    .force("x", d3.forceX().strength(0.07))
    .force("y", d3.forceY().strength(0.1));
}

/**
 * An index that lists everything must not pull apart the notes that belong together.
 * @param {number[]} degrees Those of a link's two ends.
 */
function strength(...degrees) {
  return Math.min(1, HUB_DEGREE / Math.max(...degrees)) / Math.min(...degrees);
}
