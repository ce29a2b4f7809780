/** Draws Mermaid diagrams in the page's colour scheme. One with a mistake stays as its source. */

import { loadScript } from "./vendor.js";

const SMALLEST_SCALE = 0.8;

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
      keepLegible(block);
      linkNodes(block);
    } catch (error) {
      block.title = String(error);
    }
  }
}

/** A diagram shrinks only so far, and then scrolls. @param {HTMLElement} block */
function keepLegible(block) {
  const svg = block.querySelector("svg");
  if (svg) svg.style.minWidth = `${svg.viewBox.baseVal.width * SMALLEST_SCALE}px`;
  if (block.scrollWidth > block.clientWidth) block.tabIndex = 0;
}

/** The build has put the nodes' links after the diagram. @param {HTMLElement} block */
function linkNodes(block) {
  const list = block.nextElementSibling;
  if (!list?.matches(".knowledge-diagram-links")) return;
  const links = new Map([...list.querySelectorAll("a")].map((link) => [nameOf(link), link.href]));
  for (const node of block.querySelectorAll("g.internal-link")) {
    const href = links.get(nameOf(node));
    if (!href) continue;
    const link = document.createElementNS("http://www.w3.org/2000/svg", "a");
    link.setAttribute("href", href);
    link.append(...node.childNodes);
    node.append(link);
  }
}

/** Without spaces, which a label loses where it wraps. @param {Element} node */
function nameOf(node) {
  return node.textContent?.replace(/\s/g, "");
}

new MutationObserver(redraw).observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
