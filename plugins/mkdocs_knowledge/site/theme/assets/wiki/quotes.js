/** Finds the link that a backlink quotes. */

import { around } from "./backlinks.js";
import { decode, SITE } from "./pages.js";

/**
 * Of the links to the page that the fragment names, returns the one among the same letters.
 * @param {ParentNode} page
 * @param {string} fragment `#from:PATH,BEFORE,AFTER`
 */
export function findQuoted(page, fragment) {
  const [path, before = "", after = ""] = fragment.slice("#from:".length).split(",").map(decode);
  const wanted = plain(decode(SITE) + path);
  const links = page.querySelectorAll(
    "article a[href]:not(:is(.knowledge-backlinks, .knowledge-related, .knowledge-facts) a)",
  );
  const scored = /** @type {HTMLAnchorElement[]} */ ([...links])
    .filter((link) => plain(decode(link.href.split(/[?#]/)[0])) === wanted)
    .map((link) => {
      const [left, right] = around(link);
      const score = shared([...before].reverse(), left.reverse()) + shared([...after], right);
      return { link, score };
    });
  return scored.sort((one, other) => other.score - one.score)[0]?.link;
}

/** @param {string} address */
const plain = (address) => address.replace(/\/(index\.html)?$/, "");

/** Counts the letters that both start with. @param {string[]} one @param {string[]} other */
function shared(one, other) {
  const first = one.findIndex((letter, place) => letter !== other[place]);
  return first < 0 ? one.length : first;
}
