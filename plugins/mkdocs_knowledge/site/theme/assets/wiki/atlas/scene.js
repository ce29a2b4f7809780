/** What the whole graph shows, in flat arrays that are cheap to draw from and to send. */

export class Scene {
  /** Each note's x and y in turn. It is empty until the layout has begun. */
  positions = new Float32Array();
  /** @type {string[]} */
  colours = [];
  /** The note under the mouse. @type {number | undefined} */
  pointed;
  /** The note that was searched for, tapped or come from. @type {number | undefined} */
  chosen;
  /** The notes that match the search, while there is one. @type {Set<number> | undefined} */
  matches;

  /** @param {import("../network.js").Node[]} notes */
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
    const crowding = (pair) => Math.max(degrees[pair[0]], degrees[pair[1]]);
    pairs.sort((one, other) => crowding(one) - crowding(other));
    /** The two ends of each link in turn. Those of hubs, which say least, come last. */
    this.edges = new Uint32Array(pairs.flat());
    this.radii = Float32Array.from(degrees, (degree) => 3 + Math.min(15, Math.sqrt(degree)));
    /** The notes with the most links first. */
    this.ranked = notes.map(({ id }) => id).sort((one, other) => degrees[other] - degrees[one]);
  }

  /** The note whose links stand out. */
  get active() {
    return this.pointed ?? this.chosen;
  }
}
