/** Chooses which labels of a graph to show, so that none covers another. */

/** @typedef {{ left: number, right: number, top: number, bottom: number }} Box */

export class LabelSpace {
  /** @type {Box[]} */
  #taken = [];

  /** Takes a place if it is free, and says whether it was. @param {Box} box */
  claim(box) {
    const covered = this.#taken.some(
      ({ left, right, top, bottom }) =>
        box.left < right && left < box.right && box.top < bottom && top < box.bottom,
    );
    if (!covered) this.#taken.push(box);
    return !covered;
  }
}
