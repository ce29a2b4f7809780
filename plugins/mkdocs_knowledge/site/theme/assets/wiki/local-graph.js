/** The local graph: a note among its neighbours. Its dots are ordinary links. */

import { element } from "./dom.js";
import { LabelPlacer } from "./label-placement.js";
import { loadLinkGraph, nearViewport } from "./link-graph.js";
import { SITE } from "./pages.js";

/**
 * @typedef {import("./link-graph.js").Node} Node
 * @typedef {{ node: Node, x: number, y: number }} Dot Placed in hundredths of the map.
 */

const SVG = "http://www.w3.org/2000/svg";
/** From this width on, Material shows the sidebar with the table of contents. */
const wide = matchMedia("(min-width: 60em)");

/** @param {HTMLElement[]} containers */
export default async function drawLocalGraph([container]) {
  const map = element("div", { className: "knowledge-neighbourhood__map" });
  const panel = element("nav", { className: "knowledge-neighbourhood" }, map);
  wide.onchange = () => position(panel, container);
  position(panel, container);
  await nearViewport(panel);

  const graph = await loadLinkGraph();
  const { labels, graph: graphUrl } = graph.index;
  const { note, neighbours } = await graph.neighbourhood(container.dataset.note ?? "");
  const dots = arrange(note, neighbours);
  const lines = drawLines(dots);
  map.append(lines, ...dots.map((dot) => drawDot(dot, dot.node === note, lines)));
  const hidden = note.degree - neighbours.length;
  const href = `${SITE}${graphUrl}?note=${encodeURIComponent(container.dataset.note ?? "")}`;
  const whole = element("a", { href }, labels.whole_graph, hidden ? ` (+${hidden})` : "");
  panel.ariaLabel = labels.local_graph;
  panel.append(element("p", {}, whole));
  new ResizeObserver(() => placeLabels(map)).observe(map);
}

/**
 * @param {HTMLElement} panel
 * @param {HTMLElement} container
 */
function position(panel, container) {
  const sidebar = document.querySelector(".md-sidebar--secondary:not([hidden]) .md-sidebar__inner");
  container.hidden = false;
  if (wide.matches && sidebar) sidebar.prepend(panel);
  else container.append(panel);
}

/**
 * Puts the note in the middle and its neighbours in a ring, those of one folder side by side.
 * With so few dots a ring is easier to read than a simulation's result, and never moves.
 * @param {Node} note
 * @param {Node[]} neighbours
 * @returns {Dot[]}
 */
function arrange(note, neighbours) {
  const ring = neighbours.toSorted((one, other) => one.id - other.id);
  const dots = ring.map((node, place) => {
    const angle = (2 * Math.PI * place) / ring.length + 0.35;
    const radius = ring.length > 8 && place % 2 ? 0.66 : 1;
    return { node, x: 50 + 38 * radius * Math.sin(angle), y: 48 - 37 * radius * Math.cos(angle) };
  });
  return [{ node: note, x: 50, y: 48 }, ...dots];
}

/** @param {Dot[]} dots */
function drawLines(dots) {
  const lines = document.createElementNS(SVG, "svg");
  lines.ariaHidden = "true";
  for (const [place, from] of dots.entries()) {
    for (const to of dots.slice(place + 1).filter(({ node }) => areLinked(from.node, node))) {
      const line = lines.appendChild(document.createElementNS(SVG, "line"));
      const ends = { x1: from.x, y1: from.y, x2: to.x, y2: to.y };
      for (const [name, value] of Object.entries(ends)) line.setAttribute(name, `${value}%`);
      line.dataset.ends = `${from.node.id} ${to.node.id}`;
    }
  }
  return lines;
}

/**
 * @param {Node} one
 * @param {Node} other
 */
function areLinked(one, other) {
  return one.targets.includes(other.id) || other.targets.includes(one.id);
}

/**
 * @param {Dot} dot
 * @param {boolean} isCentre
 * @param {SVGElement} lines
 */
function drawDot({ node, x, y }, isCentre, lines) {
  /** @type {HTMLElement} */
  const dot = isCentre
    ? element("b")
    : element("a", { href: node.url }, element("span", { dir: "auto" }, node.title));
  dot.style.cssText = `left:${x}%;top:${y}%;--x:${x}%`;
  const own = lines.querySelectorAll(`[data-ends~="${node.id}"]`);
  const highlight = () => {
    for (const line of own) line.classList.toggle("active", dot.matches(":hover, :focus"));
  };
  for (const type of ["mouseenter", "mouseleave", "focus", "blur"]) {
    dot.addEventListener(type, highlight);
  }
  return dot;
}

/** Puts each label below or above its dot, or hides it until hovered. @param {HTMLElement} map */
function placeLabels(map) {
  const placer = new LabelPlacer();
  for (const dot of map.querySelectorAll("a, b")) {
    const { x, y, width, height } = dot.getBoundingClientRect();
    const [left, top] = [x + width / 2, y + height / 2];
    placer.tryPlace({ left, right: left + 1, top, bottom: top + 1 });
  }
  for (const label of map.querySelectorAll("span")) {
    for (const place of ["below", "above", "crowded"]) {
      label.className = place;
      if (place !== "crowded" && placer.tryPlace(label.getBoundingClientRect())) break;
    }
  }
}
