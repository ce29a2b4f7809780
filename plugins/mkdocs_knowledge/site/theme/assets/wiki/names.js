/** Compares and shows the names of pages. */

import { element } from "./dom.js";

/** Without case and accents. @param {string} text */
export const normalize = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

/** @typedef {{ url: string, title: string, folder: string }} Named */

/**
 * Returns a maker of links, which names a page's folder if another page has its title.
 * @param {Named[]} pages
 */
export function linkMaker(pages) {
  const namesakes = Map.groupBy(pages, ({ title }) => title);
  return (/** @type {Named} */ { url, title, folder }) => {
    const link = element("a", { href: url }, title);
    const repeats = (namesakes.get(title)?.length ?? 0) > 1;
    if (repeats) link.append(" ", element("small", {}, folder || "/"));
    return link;
  };
}
