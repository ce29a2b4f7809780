/** Typesets formulas with KaTeX. Until then, and without scripts, they show as their source. */

import { loadScript, loadStyleSheet } from "./vendor.js";

loadStyleSheet("katex/katex.min.css");

/** @param {HTMLElement[]} formulas */
export default async function typeset(formulas) {
  const katex = await loadScript("katex/katex.min.js", "katex");
  const macros = {}; // Shared, so that a `\gdef` holds for the rest of the page.
  for (const formula of formulas) {
    const source = formula.querySelector(":scope > code")?.textContent;
    if (!source) continue;
    const displayMode = formula.classList.contains("math-display");
    katex.render(source, formula, { displayMode, macros, throwOnError: false, strict: false });
  }
}
