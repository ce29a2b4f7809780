/** Which part of the whole graph is in view. Mouse, fingers, keys and buttons move it. */

import { pointer, select, zoom, zoomIdentity } from "../../vendor/d3/zoom.js";

const MARGIN = 40;
const CLOSEST_FRAMING = 2.5;
/** How far from a dot, in pixels, the pointer still means it. */
const REACH = 10;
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
  #subject;

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./scene.js").Scene} scene
   * @param {() => void} changed
   */
  constructor(canvas, scene, changed) {
    this.canvas = canvas;
    this.scene = scene;
    this.changed = changed;
    this.#subject = scene.ranked;
    this.zoom = zoom().scaleExtent([0.01, 8]).clickDistance(4);
    this.zoom.on("zoom", ({ transform, sourceEvent }) => {
      this.transform = transform;
      if (sourceEvent) this.#subject = undefined;
      changed();
    });
    this.surface = select(/** @type {Element} */ (canvas)).call(this.zoom);
    canvas.addEventListener("keydown", (event) => {
      if (!event.ctrlKey && !event.metaKey && !event.altKey && this.obey(event.key)) {
        event.preventDefault();
      }
    });
    new ResizeObserver(() => this.keepFraming()).observe(canvas);
  }

  /** Does what a key stands for, and says whether it stands for anything. @param {string} key */
  obey(key) {
    const [pan, factor, { k }] = [PANS.get(key), ZOOMS.get(key), this.transform];
    if (pan) this.zoom.translateBy(this.surface, pan[0] / k, pan[1] / k);
    else if (factor) this.zoom.scaleBy(this.surface, factor);
    else if (key !== "0") return false;
    this.#subject = undefined;
    if (key === "0") this.frame(this.scene.ranked);
    return true;
  }

  /** @param {number[]} ids The notes to bring into view. */
  frame(ids) {
    this.#subject = ids;
    this.keepFraming();
  }

  keepFraming() {
    const { clientWidth, clientHeight } = this.canvas;
    this.changed();
    if (!this.#subject || !this.scene.positions.length || !clientWidth) return;
    const [x, y] = [0, 1].map((axis) => this.#span(axis));
    const fits = [(clientWidth / 2 - MARGIN) / x.radius, (clientHeight / 2 - MARGIN) / y.radius];
    const view = zoomIdentity
      .translate(clientWidth / 2, clientHeight / 2)
      .scale(Math.max(0.01, Math.min(CLOSEST_FRAMING, ...fits)))
      .translate(-x.middle, -y.middle);
    this.zoom.transform(this.surface, view);
  }

  /** @param {number} axis */
  #span(axis) {
    const { positions } = this.scene;
    const values = Float32Array.from(this.#subject ?? [], (id) => positions[2 * id + axis]).sort();
    const [low, high] = [values[0], values[values.length - 1]];
    return { middle: (low + high) / 2, radius: Math.max((high - low) / 2, 1) };
  }

  /** @param {MouseEvent} event */
  noteAt(event) {
    const [x, y] = this.transform.invert(pointer(event, this.canvas));
    const { positions, radii } = this.scene;
    let [nearest, least] = [-1, REACH / this.transform.k];
    for (let id = 0; id < radii.length; id++) {
      const gap = Math.hypot(positions[2 * id] - x, positions[2 * id + 1] - y) - radii[id];
      if (gap < least) [nearest, least] = [id, gap];
    }
    return nearest < 0 ? undefined : nearest;
  }
}
