/** Pans and zooms the global graph, by mouse, touch, keys and buttons. */

import { pointer, select, zoom, zoomIdentity } from "../../vendor/d3/zoom.js";

const MARGIN = 40;
const MAX_FIT_SCALE = 2.5;
/** How far from a dot, in pixels, the pointer still hits it. */
const HIT_RADIUS = 10;
const PANS = new Map([
  ["ArrowLeft", [60, 0]],
  ["ArrowRight", [-60, 0]],
  ["ArrowUp", [0, 60]],
  ["ArrowDown", [0, -60]],
]);
const ZOOMS = new Map([
  ["+", 1.5],
  ["=", 1.5],
  ["-", 1 / 1.5],
]);

export class Camera {
  transform = zoomIdentity;
  /**
   * The notes that stay in view while the layout moves, until the reader takes over.
   * @type {number[] | undefined}
   */
  #tracked;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./scene.js").Scene} scene
   * @param {() => void} onChange
   */
  constructor(canvas, scene, onChange) {
    this.canvas = canvas;
    this.scene = scene;
    this.onChange = onChange;
    this.#tracked = scene.ranked;
    this.zoom = zoom().scaleExtent([0.01, 8]).clickDistance(4);
    this.zoom.on("zoom", ({ transform, sourceEvent }) => {
      this.transform = transform;
      if (sourceEvent) this.#tracked = undefined;
      onChange();
    });
    this.surface = select(/** @type {Element} */ (canvas)).call(this.zoom);
    canvas.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.handleKey(event.key)) {
        event.preventDefault();
      }
    });
    new ResizeObserver(() => this.refit()).observe(canvas);
  }

  /** Pans or zooms for a key, and returns whether it was handled. @param {string} key */
  handleKey(key) {
    const [pan, factor, { k }] = [PANS.get(key), ZOOMS.get(key), this.transform];
    if (pan) this.zoom.translateBy(this.surface, pan[0] / k, pan[1] / k);
    else if (factor) this.zoom.scaleBy(this.surface, factor);
    else if (key !== "0") return false;
    this.#tracked = undefined;
    if (key === "0") this.fitTo(this.scene.ranked);
    return true;
  }

  /** @param {number[]} ids The notes to bring into view. */
  fitTo(ids) {
    this.#tracked = ids;
    this.refit();
  }

  refit() {
    const { clientWidth, clientHeight } = this.canvas;
    this.onChange();
    if (!this.#tracked || !this.scene.positions.length || !clientWidth) return;
    const [x, y] = [0, 1].map((axis) => this.#span(axis));
    const fits = [(clientWidth / 2 - MARGIN) / x.radius, (clientHeight / 2 - MARGIN) / y.radius];
    const view = zoomIdentity
      .translate(clientWidth / 2, clientHeight / 2)
      .scale(Math.max(0.01, Math.min(MAX_FIT_SCALE, ...fits)))
      .translate(-x.middle, -y.middle);
    this.zoom.transform(this.surface, view);
  }

  /** @param {number} axis */
  #span(axis) {
    const { positions } = this.scene;
    const values = Float32Array.from(this.#tracked ?? [], (id) => positions[2 * id + axis]).sort();
    const [low, high] = [values[0], values[values.length - 1]];
    return { middle: (low + high) / 2, radius: Math.max((high - low) / 2, 1) };
  }

  /** @param {MouseEvent} event */
  noteAt(event) {
    const [x, y] = this.transform.invert(pointer(event, this.canvas));
    const { positions, radii } = this.scene;
    let [nearest, minGap] = [-1, HIT_RADIUS / this.transform.k];
    for (let id = 0; id < radii.length; id++) {
      const gap = Math.hypot(positions[2 * id] - x, positions[2 * id + 1] - y) - radii[id];
      if (gap < minGap) [nearest, minGap] = [id, gap];
    }
    return nearest < 0 ? undefined : nearest;
  }
}
