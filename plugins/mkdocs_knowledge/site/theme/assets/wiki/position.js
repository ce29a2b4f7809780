/** Holds a link's target, or the place that Back returns to, while the page above it grows. */

import { decode } from "./pages.js";
import { recall, remember } from "./session.js";

const BLOCKS =
  "article :is(h1, h2, h3, h4, h5, h6, p, li, pre, tr, img)" +
  ":not(:is(.mermaid, .knowledge-diagram, .math, .knowledge-related) *)";
const { location$, navigation } = /** @type {any} */ (window);
const [load] = /** @type {any[]} */ (performance.getEntriesByType("navigation"));

let isReturn = load?.type !== "navigate";
let shownPath = "";
/** @type {{ node: Element, top: number } | undefined} */
let held;
/** The page's height and scroll position when it was last aligned. */
let [height, aligned] = [0, 0];
let timer = 0;
let hasSettled = document.readyState === "complete";

const blocks = () => [...document.querySelectorAll(BLOCKS)];
const visit = () => navigation?.currentEntry?.key ?? location.href;
/** @param {Element} node */
const topOf = (node) => node.getBoundingClientRect().top;
const resizes = new ResizeObserver(align);

export async function arrive() {
  shownPath = location.pathname;
  if (!held?.node.isConnected) held = undefined; // The search may hold its match already.
  const saved = isReturn && recall(visit());
  if (saved) hold(blocks()[saved.index], saved.top);
  else if (location.hash.startsWith("#from:")) {
    const { findQuoted } = await import("./quotes.js");
    const link = findQuoted(document, location.hash);
    link?.classList.add("knowledge-quoted");
    hold(link, innerHeight / 3);
  } else if (!isReturn && !new URLSearchParams(location.search).has("h")) holdTarget();
}

function holdTarget() {
  const node = document.getElementById(decode(location.hash.slice(1)));
  if (node) hold(node, (document.querySelector(".md-header")?.clientHeight ?? 0) + 20);
}

/**
 * Keeps a node at a height in the window, until the reader takes over.
 * @param {Element | undefined} node
 * @param {number} top
 */
export function hold(node, top) {
  if (!node) return;
  unfold(node);
  [held, height] = [{ node, top }, 0];
  resizes.disconnect();
  resizes.observe(node.closest("article") ?? document.body);
}

/** Opens the folds and the content tabs that hide a node. @param {Element} node */
export function unfold(node) {
  for (let fold = node.parentElement; fold; fold = fold.parentElement) {
    if (fold instanceof HTMLDetailsElement && node.closest("summary")?.parentElement !== fold)
      fold.open = true;
    if (fold.matches(".tabbed-block")) {
      const tab = [...(fold.parentElement?.children ?? [])].indexOf(fold);
      /** @type {any} */ (fold.closest(".tabbed-set")?.children[tab])?.click();
    }
  }
}

function align() {
  if (held?.node.getClientRects().length) scrollBy(0, topOf(held.node) - held.top);
  height = document.body.scrollHeight;
  aligned = scrollY;
}

function save() {
  if (location.pathname !== shownPath) return; // Instant navigation is fetching the next page.
  const all = scrollY ? blocks() : [];
  let index = all.findIndex((node) => topOf(node) > 0 && node.checkVisibility());
  if (index < 0) index = all.length - 1;
  remember(visit(), { index, top: all[index] && topOf(all[index]) });
}

addEventListener("scroll", () => {
  clearTimeout(timer);
  timer = setTimeout(save, 150);
  if (!hasSettled) align();
  else if (scrollY !== aligned && document.body.scrollHeight === height) held = undefined;
});
// The browser jumps to the address's anchor as late as `load`, and tells of it a frame later.
addEventListener("load", async () => {
  for (let frames = 0; frames < 3; frames++) await new Promise(requestAnimationFrame);
  align();
  hasSettled = true;
});
for (const type of ["wheel", "pointerdown", "keydown", "hashchange"]) {
  addEventListener(type, () => {
    held = undefined;
  });
}
addEventListener("hashchange", () => {
  const node = document.querySelector("article :target");
  if (node && topOf(node) > 0 && topOf(node) < innerHeight) hold(node, topOf(node));
});
for (const type of ["click", "pagehide"]) addEventListener(type, save, true);
location$.subscribe(() => {
  isReturn = false;
});
addEventListener("popstate", ({ state }) => {
  isReturn = state !== null;
});
