/** Chooses what the whole graph shows of a wiki that is too large to lay out. */

/** @typedef {import("../network.js").Node} Node */

/**
 * The notes with the most links, numbered anew. The wanted one and its neighbours come first.
 * @param {Node[]} notes
 * @param {number} most
 * @param {Node} [wanted]
 */
export function bestLinked(notes, most, wanted) {
  if (notes.length <= most) return notes;
  const around = wanted ? [wanted.id, ...wanted.neighbours] : [];
  const ranked = notes.toSorted((one, other) => other.degree - one.degree).map(({ id }) => id);
  const kept = [...new Set([...around, ...ranked])].slice(0, most);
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
