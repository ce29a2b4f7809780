/** Draws Mermaid diagrams in the page's colour scheme. One with a mistake stays as its source. */

import { loadScript } from "./vendor.js";

/** @type {Map<HTMLElement, string>} */
let sources = new Map();
let drawn = 0;

/** @param {HTMLElement[]} diagrams */
export default function draw(diagrams) {
  const blocks = diagrams.filter((diagram) => diagram.querySelector(":scope > pre"));
  sources = new Map(blocks.map((block) => [block, block.textContent ?? ""]));
  // Mermaid draws every `.mermaid` as soon as it loads, with the wrong settings.
  for (const block of blocks) block.className = "knowledge-diagram";
  return redraw();
}

async function redraw() {
  if (!sources.size) return;
  const mermaid = await loadScript("mermaid/mermaid.min.js", "mermaid");
  for (const block of sources.keys()) block.classList.add("mermaid");
  mermaid.initialize({
    startOnLoad: false,
    securityLevel: "strict",
    suppressErrorRendering: true,
    theme: document.body.dataset.mdColorScheme === "slate" ? "dark" : "default",
  });
  for (const [block, source] of sources) {
    try {
      block.innerHTML = (await mermaid.render(`knowledge-diagram-${++drawn}`, source)).svg;
    } catch (error) {
      block.title = String(error);
    }
  }
}

new MutationObserver(redraw).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
