/** Colours the notes by group, and writes the legend. */

import { element } from "../dom.js";

/** Of middle lightness, so that each shows on a light and on a dark page. */
const COLOURS = [
  "#4a7fe0",
  "#ee8a2f",
  "#2fa362",
  "#dd5593",
  "#22b0c4",
  "#c4ab1e",
  "#9565d8",
  "#dc4b44",
  "#8bbf45",
  "#a5764f",
];
const GREY = "#8a8f98";

/**
 * Gives each of the largest groups a colour, and the rest grey.
 * @param {string[]} groups Each note's, or an empty name.
 * @param {HTMLElement} legend
 * @param {string} otherLabel
 * @returns {string[]} Each note's colour.
 */
export function colourBy(groups, legend, otherLabel) {
  /** @type {Map<string, number>} */
  const sizes = new Map();
  for (const group of groups.filter(Boolean)) sizes.set(group, (sizes.get(group) ?? 0) + 1);
  const largest = [...sizes].sort((one, other) => other[1] - one[1]).slice(0, COLOURS.length);
  const colours = new Map(largest.map(([group], place) => [group, COLOURS[place]]));
  const entries = [...colours];
  if (colours.size && groups.some((group) => !colours.has(group))) entries.push([otherLabel, GREY]);
  legend.replaceChildren(...entries.map(([name, colour]) => legendEntry(name, colour)));
  return groups.map((group) => colours.get(group) ?? GREY);
}

/**
 * @param {string} name
 * @param {string} colour
 */
function legendEntry(name, colour) {
  const entry = element("li", {}, name);
  entry.style.setProperty("--knowledge-colour", colour);
  return entry;
}
