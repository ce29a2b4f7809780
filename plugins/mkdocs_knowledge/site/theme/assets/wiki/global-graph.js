/** The global graph's page: connects its layout, renderer, camera and controls. */

import { findElement } from "./dom.js";
import { Camera } from "./global-graph/camera.js";
import { colourBy } from "./global-graph/colours.js";
import { Renderer } from "./global-graph/renderer.js";
import { mostLinked, Scene } from "./global-graph/scene.js";
import { GraphSearch } from "./global-graph/search.js";
import { loadLinkGraph } from "./link-graph.js";
import { SITE } from "./pages.js";

/** How long the mouse must rest before a highlight moves to another note, and before it ends. */
const [MOVE_DELAY, END_DELAY] = [400, 1500];

/** @param {HTMLElement[]} roots */
export default async function drawGlobalGraph([root]) {
  try {
    const graph = await loadLinkGraph();
    const notes = await graph.allNotes();
    const scene = new Scene(mostLinked(notes, Number(root.dataset.most), requestedNote(notes)));
    if (root.isConnected) new GlobalGraph(root, scene, graph.index.labels.other).start();
  } catch {
    showFailure(root);
  }
}

/** Returns the note that `?note=` names. @param {import("./link-graph.js").Node[]} notes */
function requestedNote(notes) {
  const url = new URLSearchParams(location.search).get("note");
  return url === null ? undefined : notes.find((note) => note.url === SITE + url);
}

/** @param {HTMLElement} root */
function showFailure(root) {
  findElement(root, "[role=status]").textContent = root.dataset.failed ?? "";
  root.ariaBusy = "false";
}

class GlobalGraph {
  /**
   * @param {HTMLElement} root
   * @param {Scene} scene
   * @param {string} otherLabel
   */
  constructor(root, scene, otherLabel) {
    this.root = root;
    this.scene = scene;
    this.otherLabel = otherLabel;
    this.canvas = findElement(root, "canvas");
    this.camera = new Camera(this.canvas, scene, () => this.renderer.requestDraw());
    /** @type {Renderer} */
    this.renderer = new Renderer(this.canvas, scene, this.camera);
    this.finder = new GraphSearch(
      root,
      scene,
      (id) => this.show(id),
      () => this.renderer.requestDraw(),
    );
  }

  start() {
    const { root, scene, camera, finder } = this;
    findElement(root, "select").addEventListener("change", () => this.colour());
    for (const button of root.querySelectorAll("button")) {
      button.addEventListener("click", () => camera.handleKey(button.value));
    }
    finder.listen();
    this.followPointer();
    this.colour();
    const wanted = requestedNote(scene.notes);
    if (wanted) {
      this.show(wanted.id);
      finder.listNeighbours(wanted.id);
    }
    this.layOut();
  }

  colour() {
    const key = findElement(this.root, "select").value === "category" ? "category" : "folder";
    const legend = findElement(this.root, ".knowledge-atlas__legend");
    this.scene.colours = colourBy(
      this.scene.notes.map((note) =>
        key === "folder" ? note.folder.split("/")[0] : note.category,
      ),
      legend,
      this.otherLabel,
    );
    this.renderer.requestDraw();
  }

  /** @param {number} id */
  show(id) {
    this.scene.selected = id;
    this.scene.hovered = undefined;
    this.camera.fitTo([id, ...this.scene.adjacent[id]]);
  }

  followPointer() {
    const { canvas, scene, camera, renderer } = this;
    let [timer, isTouch] = [0, false];
    /** @param {number | undefined} id */
    const highlight = (id) => {
      clearTimeout(timer);
      scene.hovered = id;
      renderer.requestDraw();
    };
    canvas.addEventListener("pointermove", (event) => {
      if (event.buttons || event.pointerType === "touch") return;
      const id = renderer.nameAt(event) ?? camera.noteAt(event);
      if (id !== scene.pointed) renderer.requestDraw();
      scene.pointed = id;
      canvas.style.cursor = id === undefined ? "" : "pointer";
      // The way to a neighbour leads over empty space and other notes.
      clearTimeout(timer);
      if (id !== undefined && scene.active === undefined) highlight(id);
      else timer = setTimeout(highlight, id === undefined ? END_DELAY : MOVE_DELAY, id);
    });
    canvas.addEventListener("pointerleave", () => {
      scene.pointed = undefined;
      highlight(undefined);
    });
    canvas.addEventListener("pointerdown", ({ pointerType }) => {
      isTouch = pointerType === "touch";
    });
    canvas.addEventListener("click", (event) => {
      const named = renderer.nameAt(event);
      const id = named ?? camera.noteAt(event);
      // A finger cannot hover, so its first tap on a dot only shows the neighbours.
      if (id === undefined || (isTouch && named === undefined && id !== scene.selected)) {
        scene.selected = id;
        this.finder.listNeighbours(id);
        highlight(undefined);
      } else if (event.ctrlKey || event.metaKey) open(scene.notes[id].url);
      else location.assign(scene.notes[id].url);
    });
  }

  layOut() {
    const worker = new Worker(new URL("global-graph/layout.js", import.meta.url), {
      type: "module",
    });
    const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)").matches;
    worker.onerror = () => showFailure(this.root);
    worker.onmessage = ({ data: { positions, done } }) => {
      if (done || !this.root.isConnected) worker.terminate();
      if (reducedMotion && !done) return;
      this.scene.positions = positions;
      this.camera.refit();
      this.root.ariaBusy = String(!done);
    };
    worker.postMessage({ edges: this.scene.edges, radii: this.scene.radii });
  }
}
