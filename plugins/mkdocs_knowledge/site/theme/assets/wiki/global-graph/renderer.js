/** Draws the global graph. The work for one frame is bounded, however many links there are. */

import { LabelPlacer } from "../label-placement.js";

/** The total length of the lines in one frame, in pixels, which is what they cost. */
const MAX_LINE_PIXELS = 400_000;
/** Above this, lines are drawn fainter so that they do not merge. */
const DENSE_EDGE_ENDS = 10_000;
const MAX_LABELS = 60;
const MAX_LABEL_LENGTH = 32;
const FADED_OPACITY = 0.18;

export class Renderer {
  #requested = false;
  /** Each note's x and y on the canvas, in turn. */
  #points = new Float32Array();
  /** The labels that are drawn. @type {{ id: number, x: number, y: number, half: number }[]} */
  #drawn = [];

  /**
   * @param {HTMLCanvasElement} canvas
   * @param {import("./scene.js").Scene} scene
   * @param {import("./camera.js").Camera} camera
   */
  constructor(canvas, scene, camera) {
    this.canvas = canvas;
    this.scene = scene;
    this.camera = camera;
    this.context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
    const repaint = new MutationObserver(() =>
      canvas.isConnected ? this.requestDraw() : repaint.disconnect(),
    );
    repaint.observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
  }

  requestDraw() {
    if (this.#requested) return;
    this.#requested = true;
    requestAnimationFrame(() => {
      this.#requested = false;
      if (this.scene.positions.length) this.#draw();
    });
  }

  /** Returns the note whose name is under the pointer. @param {MouseEvent} event */
  nameAt({ offsetX, offsetY }) {
    return this.#drawn.find(
      ({ x, y, half }) => Math.abs(offsetX - x) < half - 3 && Math.abs(offsetY - y + 4) < 8,
    )?.id;
  }

  #draw() {
    const { canvas, context, scene } = this;
    const { x, y, k } = this.camera.transform;
    const style = getComputedStyle(canvas);
    const { active } = scene;
    const highlighted =
      active === undefined ? scene.matches : new Set([active, ...scene.adjacent[active]]);
    this.#points = scene.positions.map((value, place) => value * k + (place % 2 ? y : x));
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);

    const opacity = scene.edges.length > DENSE_EDGE_ENDS ? 0.07 : 0.16;
    this.#lines(scene.edges, style.color, highlighted ? opacity / 3 : opacity);
    if (highlighted) this.#dots(scene.ranked, FADED_OPACITY);
    if (active !== undefined) {
      const own = [...scene.adjacent[active]].flatMap((id) => [active, id]);
      this.#lines(own, style.getPropertyValue("--md-typeset-a-color"), 0.7);
    }
    const shown = highlighted ? scene.ranked.filter((id) => highlighted.has(id)) : scene.ranked;
    this.#dots(shown, 1);
    const first = [scene.pointed, active].filter((id) => id !== undefined);
    this.#labels([...new Set([...first, ...shown])], style);
  }

  /**
   * @param {ArrayLike<number>} ends
   * @param {string} colour
   * @param {number} opacity
   */
  #lines(ends, colour, opacity) {
    const [context, points, inView] = [this.context, this.#points, this.#viewTest()];
    const longest = Math.hypot(this.canvas.clientWidth, this.canvas.clientHeight);
    // One device pixel: wider lines take a much slower path where there is no graphics card.
    const lineWidth = 1 / devicePixelRatio;
    Object.assign(context, { strokeStyle: colour, globalAlpha: opacity, lineWidth });
    for (let at = 0, budget = MAX_LINE_PIXELS; at < ends.length && budget > 0; at += 2) {
      if (!inView(ends[at]) && !inView(ends[at + 1])) continue;
      const [from, to] = [2 * ends[at], 2 * ends[at + 1]];
      context.beginPath();
      context.moveTo(points[from], points[from + 1]);
      context.lineTo(points[to], points[to + 1]);
      context.stroke();
      const length = Math.hypot(points[to] - points[from], points[to + 1] - points[from + 1]);
      budget -= 20 + Math.min(longest, length);
    }
  }

  /**
   * @param {number[]} ids
   * @param {number} opacity
   */
  #dots(ids, opacity) {
    const { context } = this;
    context.globalAlpha = opacity;
    for (const id of ids.filter(this.#viewTest()).reverse()) {
      const [x, y, radius] = [this.#points[2 * id], this.#points[2 * id + 1], this.#radius(id)];
      context.fillStyle = this.scene.colours[id];
      if (radius < 2) {
        // At this size nobody sees the corners, and a square is far cheaper.
        context.fillRect(x - radius, y - radius, 2 * radius, 2 * radius);
        continue;
      }
      context.beginPath();
      context.arc(x, y, radius, 0, 2 * Math.PI);
      context.fill();
    }
  }

  /**
   * @param {number[]} ids The most important first.
   * @param {CSSStyleDeclaration} style
   */
  #labels(ids, style) {
    const { context } = this;
    const placer = new LabelPlacer();
    this.#drawn = [];
    const { pointed } = this.scene;
    if (pointed !== undefined) {
      // No name may slide under a pointer that is on a dot, and take its click.
      const [x, y] = this.#points.subarray(2 * pointed);
      const radius = this.#radius(pointed);
      placer.tryPlace({
        left: x - radius,
        right: x + radius,
        top: y - radius,
        bottom: y + radius - 2,
      });
    }
    Object.assign(context, { globalAlpha: 1, lineWidth: 3, lineJoin: "round" });
    Object.assign(context, { font: `12px ${style.fontFamily}`, textAlign: "center" });
    Object.assign(context, { fillStyle: style.color, strokeStyle: style.backgroundColor });
    for (const id of ids.filter(this.#viewTest()).slice(0, MAX_LABELS)) {
      const { title } = this.scene.notes[id];
      const whole = title.length <= MAX_LABEL_LENGTH || id === this.scene.active;
      const text = whole ? title : `${title.slice(0, MAX_LABEL_LENGTH)}…`;
      const [x, y] = [this.#points[2 * id], this.#points[2 * id + 1] + this.#radius(id) + 13];
      const half = context.measureText(text).width / 2 + 6;
      if (!placer.tryPlace({ left: x - half, right: x + half, top: y - 14, bottom: y + 6 }))
        continue;
      this.#drawn.push({ id, x, y, half });
      context.strokeText(text, x, y);
      context.fillText(text, x, y);
    }
  }

  /** @param {number} id */
  #radius(id) {
    const { k } = this.camera.transform;
    return this.scene.radii[id] * (k < 1 ? Math.max(0.22, k ** 0.75) : Math.sqrt(k));
  }

  /** @returns {(id: number) => boolean} */
  #viewTest() {
    const [points, { clientWidth, clientHeight }] = [this.#points, this.canvas];
    return (id) =>
      Math.abs(points[2 * id] - clientWidth / 2) < clientWidth / 2 + 20 &&
      Math.abs(points[2 * id + 1] - clientHeight / 2) < clientHeight / 2 + 20;
  }
}
