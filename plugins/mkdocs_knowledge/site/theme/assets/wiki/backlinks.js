/** Points each backlink at the sentence that it quotes. `quotes.js` reads these fragments. */

import { element, findElement } from "./dom.js";
import { SITE } from "./pages.js";

const REACH = 16;

/** @param {HTMLElement[]} entries */
export default function point(entries) {
  const from = `#from:${location.pathname.slice(new URL(SITE).pathname.length).replaceAll(",", "%2C")}`;
  for (const entry of entries) {
    const source = findElement(entry, "a");
    const [page] = source.href.split("#");
    source.href = page + from;
    for (const [place, label] of entry.querySelectorAll("b").entries()) {
      const [before, after] = around(label);
      const href = `${page}${from},${before.slice(-REACH).join("")},${after.slice(0, REACH).join("")}`;
      label.replaceChildren(element("a", { href }, ...label.childNodes));
      if (!place) source.href = href;
    }
  }
}

/** Returns the letters before and after a node, within its block. @param {Element} node */
export function around(node) {
  const block = node.closest("p, li, td, th, dd, summary, h1, h2, h3, h4, h5, h6, div") ?? node;
  const [before, after] = [new Range(), new Range()];
  for (const range of [before, after]) range.selectNodeContents(block);
  before.setEndBefore(node);
  after.setStartAfter(node);
  return [before, after].map((range) => [...`${range}`.replace(/[^\p{L}\p{N}]/gu, "")]);
}
