/** What every page loads. Each heavy part is fetched only by a page that needs it. */

import { arrive } from "./wiki/position.js";

/** @type {[selector: string, load: () => Promise<{ default: (found: HTMLElement[]) => unknown }>][]} */
const FEATURES = [
  [":is(span.math, .arithmatex:not(.arithmatex *))", () => import("./wiki/math.js")],
  ["div.mermaid", () => import("./wiki/diagrams.js")],
  [".knowledge-canvas", () => import("./wiki/canvas.js")],
  [":is(.knowledge-tree, .knowledge-nav)", () => import("./wiki/sidebar.js")],
  [".knowledge-backlinks li", () => import("./wiki/backlinks.js")],
  ["[data-shows~=graph]", () => import("./wiki/local-graph.js")],
  ["[data-shows~=related]", () => import("./wiki/related.js")],
  [".knowledge-atlas", () => import("./wiki/global-graph.js")],
  [".knowledge-query [data-filter]", () => import("./wiki/query-tables.js")],
  [".knowledge-suggestions", () => import("./wiki/suggestions.js")],
];

function enhance() {
  arrive();
  for (const [selector, load] of FEATURES) {
    const found = all(selector);
    if (!found.length) continue;
    // The page reads well without any of them, as it must when the network drops out.
    load()
      .then((feature) => feature.default(found))
      .catch(console.error);
  }
  // Judged here, because a built page must not depend on the day that it was built.
  for (const notice of all("[data-stale-after]")) {
    notice.hidden = Date.now() < Date.parse(notice.dataset.staleAfter ?? "");
  }
}

/** @param {string} selector */
function all(selector) {
  return /** @type {HTMLElement[]} */ ([...document.querySelectorAll(`main ${selector}`)]);
}

// Material's stream gives the first page, and each one that `navigation.instant` swaps in.
/** @type {any} */ (window).document$.subscribe(enhance);
