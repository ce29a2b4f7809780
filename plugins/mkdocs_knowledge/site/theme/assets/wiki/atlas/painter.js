/** Paints the whole graph. The work for one frame is bounded, however many links there are. */

import { LabelSpace } from "../labels.js";

/** The total length of the lines in one frame, in pixels, which is what they cost. */
const INK = 400_000;
/** With more, lines of the usual strength would add up to a blot. */
const MANY_ENDS = 10_000;
const LABELS = 60;
const LONGEST_LABEL = 32;
const FADED = 0.18;

export class Painter {
  #requested = false;
  /** Each note's x and y on the canvas, in turn. */
  #points = new Float32Array();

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
      canvas.isConnected ? this.request() : repaint.disconnect(),
    );
    repaint.observe(document.body, { attributeFilter: ["data-md-color-scheme"] });
  }

  request() {
    if (this.#requested) return;
    this.#requested = true;
    requestAnimationFrame(() => {
      this.#requested = false;
      if (this.scene.positions.length) this.#paint();
    });
  }

  #paint() {
    const { canvas, context, scene } = this;
    const { x, y, k } = this.camera.transform;
    const style = getComputedStyle(canvas);
    const { active } = scene;
    const lit = active === undefined ? scene.matches : new Set([active, ...scene.adjacent[active]]);
    this.#points = scene.positions.map((value, place) => value * k + (place % 2 ? y : x));
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    context.scale(devicePixelRatio, devicePixelRatio);

    const opacity = scene.edges.length > MANY_ENDS ? 0.07 : 0.16;
    this.#lines(scene.edges, style.color, lit ? opacity / 3 : opacity);
    if (lit) this.#dots(scene.ranked, FADED);
    if (active !== undefined) {
      const own = [...scene.adjacent[active]].flatMap((id) => [active, id]);
      this.#lines(own, style.getPropertyValue("--md-typeset-a-color"), 0.7);
    }
    const shown = lit ? scene.ranked.filter((id) => lit.has(id)) : scene.ranked;
    this.#dots(shown, 1);
    this.#labels(active === undefined ? shown : [active, ...shown], style);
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
    for (let at = 0, ink = INK; at < ends.length && ink > 0; at += 2) {
      if (!inView(ends[at]) && !inView(ends[at + 1])) continue;
      const [from, to] = [2 * ends[at], 2 * ends[at + 1]];
      context.beginPath();
      context.moveTo(points[from], points[from + 1]);
      context.lineTo(points[to], points[to + 1]);
      context.stroke();
      const length = Math.hypot(points[to] - points[from], points[to + 1] - points[from + 1]);
      ink -= 20 + Math.min(longest, length);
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
    const space = new LabelSpace();
    Object.assign(context, { globalAlpha: 1, lineWidth: 3, lineJoin: "round" });
    Object.assign(context, { font: `12px ${style.fontFamily}`, textAlign: "center" });
    Object.assign(context, { fillStyle: style.color, strokeStyle: style.backgroundColor });
    for (const id of ids.filter(this.#viewTest()).slice(0, LABELS)) {
      const { title } = this.scene.notes[id];
      const whole = title.length <= LONGEST_LABEL || id === this.scene.active;
      const text = whole ? title : `${title.slice(0, LONGEST_LABEL)}…`;
      const [x, y] = [this.#points[2 * id], this.#points[2 * id + 1] + this.#radius(id) + 13];
      const half = context.measureText(text).width / 2 + 6;
      if (!space.claim({ left: x - half, right: x + half, top: y - 14, bottom: y + 6 })) continue;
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
