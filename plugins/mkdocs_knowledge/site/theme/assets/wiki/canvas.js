/** Shows a canvas as a board that pans and zooms. Without this, it reads as a list. */

import { select, zoom, zoomIdentity } from "../vendor/d3/zoom.js";
import { element, findElement } from "./dom.js";

/** @type {Record<string, [number, number]>} */
const MOVES = { ArrowLeft: [1, 0], ArrowRight: [-1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const STEP = 60;
const FACTOR = 1.4;

// In the body, since `navigation.instant` resets the head.
const styled = new Promise((onload) => {
  const href = new URL("canvas.css", import.meta.url).href;
  document.body.append(element("link", { rel: "stylesheet", href, onload }));
});

/** @param {HTMLElement[]} canvases */
export default async function show(canvases) {
  await styled;
  canvases.forEach(makeBoard);
}

/** @param {HTMLElement} canvas */
function makeBoard(canvas) {
  const controls = findElement(canvas, ".knowledge-canvas__controls");
  const stage = findElement(canvas, ".knowledge-canvas__stage");
  const plane = findElement(canvas, ".knowledge-canvas__plane");
  const isBoard = () => canvas.classList.contains("knowledge-canvas--board");
  const view = select(/** @type {Element} */ (stage));
  const camera = zoom()
    .touchable(true)
    .scaleExtent([0.02, 4])
    .filter((event) => isBoard() && movesBoard(event, stage))
    .on("zoom", ({ transform: { x, y, k } }) => {
      plane.style.setProperty("--view", `translate(${x}px, ${y}px) scale(${k})`);
    });

  /** Centres a box of the plane, as large as it fits but no larger than life. */
  function fit({ left = 0, top = 0, width = plane.offsetWidth, height = plane.offsetHeight } = {}) {
    const scale = Math.min(1, stage.clientWidth / width, stage.clientHeight / height) || 1;
    const centred = zoomIdentity.translate(stage.clientWidth / 2, stage.clientHeight / 2);
    camera.transform(view, centred.scale(scale).translate(-left - width / 2, -top - height / 2));
  }

  /** @param {Element | null} node */
  function reveal(node) {
    const card = node?.closest("[data-card]");
    if (!(card instanceof HTMLElement && plane.contains(card))) return;
    const { offsetLeft: left, offsetTop: top, offsetWidth: width, offsetHeight: height } = card;
    fit({ left, top, width, height });
  }

  /** @type {Record<string, () => unknown>} */
  const actions = {
    "+": () => camera.scaleBy(view, FACTOR),
    "=": () => camera.scaleBy(view, FACTOR),
    "-": () => camera.scaleBy(view, 1 / FACTOR),
    0: () => fit(),
    screen: () =>
      document.fullscreenElement ? document.exitFullscreen() : canvas.requestFullscreen(),
    list: () => {
      const isList = !canvas.classList.toggle("knowledge-canvas--board");
      findElement(controls, "[value=list]").ariaPressed = String(isList);
    },
  };

  actions.list();
  controls.hidden = false;
  findElement(controls, "[value=screen]").hidden = !document.fullscreenEnabled;
  Object.assign(stage, { tabIndex: 0, role: "group", ariaLabel: controls.dataset.help });
  view.call(camera);
  stage.style.aspectRatio = `${plane.offsetWidth} / ${plane.offsetHeight}`;
  fit();
  const revealTarget = () => reveal(document.getElementById(location.hash.slice(1)));
  revealTarget();
  addEventListener("hashchange", revealTarget);
  canvas.addEventListener("fullscreenchange", () => fit());
  controls.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLButtonElement) actions[target.value]();
  });
  stage.addEventListener("pointerdown", () => stage.focus({ preventScroll: true }));
  stage.addEventListener("focusin", ({ target }) => {
    if (target instanceof Element && target.matches(":focus-visible")) reveal(target);
  });
  stage.addEventListener("keydown", (event) => {
    const [move, action] = [MOVES[event.key], actions[event.key]];
    const isOurs = event.target === stage && !(event.ctrlKey || event.metaKey || event.altKey);
    if (!(isOurs && isBoard() && (move || action))) return;
    event.preventDefault();
    const step = (STEP * plane.offsetWidth) / plane.getBoundingClientRect().width;
    move ? camera.translateBy(view, move[0] * step, move[1] * step) : action();
  });
}

/**
 * Leaves the wheel to the page until the board has the focus, and a long card its own scrolling.
 * @param {MouseEvent} event
 * @param {HTMLElement} stage
 */
function movesBoard(event, stage) {
  const card = /** @type {Element} */ (event.target).closest("[data-card]:not([data-card=group])");
  const scrolls = card && card.scrollHeight > card.clientHeight + 20;
  if (event.type === "wheel") return event.ctrlKey || (!scrolls && stage.matches(":focus-within"));
  const isLegible = card && card.getBoundingClientRect().width > 0.7 * card.clientWidth;
  return event.type === "touchstart" ? !(scrolls && isLegible) : !event.button;
}
