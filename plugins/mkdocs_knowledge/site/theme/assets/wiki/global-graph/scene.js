/** The data that the global graph shows, in flat arrays that are cheap to draw from and to send. */

/** @typedef {import("../link-graph.js").Node} Node */

export class Scene {
  /** Each note's x and y in turn. It is empty until the layout has begun. */
  positions = new Float32Array();
  /** @type {string[]} */
  colours = [];
  /** The note under the mouse, or in focus in the list. @type {number | undefined} */
  pointed;
  /** The note that the mouse last rested on. @type {number | undefined} */
  hovered;
  /** The note that was searched for, tapped or named in the URL. @type {number | undefined} */
  selected;
  /** The notes that match the search, while there is one. @type {Set<number> | undefined} */
  matches;

  /** @param {Node[]} notes */
  constructor(notes) {
    this.notes = notes;
    /** @type {Set<number>[]} */
    this.adjacent = notes.map(() => new Set());
    /** @type {[number, number][]} */
    const pairs = [];
    for (const { id, targets } of notes) {
      for (const target of targets.filter((target) => !this.adjacent[id].has(target))) {
        pairs.push([id, target]);
        this.adjacent[id].add(target);
        this.adjacent[target].add(id);
      }
    }
    const degrees = this.adjacent.map(({ size }) => size);
    /** @param {[number, number]} pair */
    const maxDegree = (pair) => Math.max(degrees[pair[0]], degrees[pair[1]]);
    pairs.sort((one, other) => maxDegree(one) - maxDegree(other));
    /** The two ends of each link in turn. Those of hubs, which say least, come last. */
    this.edges = new Uint32Array(pairs.flat());
    this.radii = Float32Array.from(degrees, (degree) => 3 + Math.min(15, Math.sqrt(degree)));
    /** The notes with the most links first. */
    this.ranked = notes.map(({ id }) => id).sort((one, other) => degrees[other] - degrees[one]);
  }

  /** The note whose links stand out. */
  get active() {
    return this.hovered ?? this.selected;
  }
}

/**
 * Cuts a large wiki to its most linked notes, renumbered. Keeps `wanted` and its neighbours.
 * @param {Node[]} notes
 * @param {number} limit
 * @param {Node} [wanted]
 */
export function mostLinked(notes, limit, wanted) {
  if (notes.length <= limit) return notes;
  const around = wanted ? [wanted.id, ...wanted.neighbours] : [];
  const ranked = notes.toSorted((one, other) => other.degree - one.degree).map(({ id }) => id);
  const kept = [...new Set([...around, ...ranked])].slice(0, limit);
  const numbers = new Map(kept.map((id, number) => [id, number]));
  /** @param {number[]} ids */
  const renumbered = (ids) => ids.flatMap((id) => numbers.get(id) ?? []);
  return kept.map((id, number) => ({
    ...notes[id],
    id: number,
    targets: renumbered(notes[id].targets),
    neighbours: renumbered(notes[id].neighbours),
  }));
}
