/** The page with the whole graph: joins its layout, its picture and its controls. */

import { Camera } from "./atlas/camera.js";
import { colourBy } from "./atlas/colours.js";
import { Finder } from "./atlas/finder.js";
import { Painter } from "./atlas/painter.js";
import { Scene } from "./atlas/scene.js";
import { bestLinked } from "./atlas/selection.js";
import { part } from "./elements.js";
import { openNetwork } from "./network.js";
import { SITE } from "./pages.js";

/** @param {HTMLElement[]} roots */
export default async function drawAtlas([root]) {
  try {
    const network = await openNetwork();
    const notes = await network.allNotes();
    const scene = new Scene(bestLinked(notes, Number(root.dataset.most), cameFrom(notes)));
    if (root.isConnected) new Atlas(root, scene, network.index.labels.other).start();
  } catch {
    fail(root);
  }
}

/** @param {import("./network.js").Node[]} notes */
function cameFrom(notes) {
  const url = new URLSearchParams(location.search).get("note");
  return url === null ? undefined : notes.find((note) => note.url === SITE + url);
}

/** @param {HTMLElement} root */
function fail(root) {
  part(root, "[role=status]").textContent = root.dataset.failed ?? "";
  root.ariaBusy = "false";
}

class Atlas {
  /**
   * @param {HTMLElement} root
   * @param {Scene} scene
   * @param {string} otherLabel
   */
  constructor(root, scene, otherLabel) {
    this.root = root;
    this.scene = scene;
    this.otherLabel = otherLabel;
    this.canvas = part(root, "canvas");
    this.camera = new Camera(this.canvas, scene, () => this.painter.request());
    /** @type {Painter} */
    this.painter = new Painter(this.canvas, scene, this.camera);
  }

  start() {
    const { root, scene, camera, painter } = this;
    part(root, "select").addEventListener("change", () => this.colour());
    for (const button of root.querySelectorAll("button")) {
      button.addEventListener("click", () => camera.obey(button.value));
    }
    new Finder(
      root,
      scene,
      (id) => this.show(id),
      () => painter.request(),
    ).listen();
    this.followPointer();
    this.colour();
    const wanted = cameFrom(scene.notes);
    if (wanted) this.show(wanted.id);
    this.layOut();
  }

  colour() {
    const key = part(this.root, "select").value === "category" ? "category" : "folder";
    const legend = part(this.root, ".knowledge-atlas__legend");
    this.scene.colours = colourBy(
      this.scene.notes.map((note) => note[key]),
      legend,
      this.otherLabel,
    );
    this.painter.request();
  }

  /** @param {number} id */
  show(id) {
    this.scene.chosen = id;
    this.camera.frame([id, ...this.scene.adjacent[id]]);
  }

  followPointer() {
    const { canvas, scene, camera, painter } = this;
    canvas.addEventListener("pointermove", (event) => {
      const id = event.buttons || event.pointerType === "touch" ? undefined : camera.noteAt(event);
      if (id === scene.pointed) return;
      scene.pointed = id;
      canvas.style.cursor = id === undefined ? "" : "pointer";
      painter.request();
    });
    canvas.addEventListener("click", (event) => {
      const id = camera.noteAt(event);
      // A finger cannot hover, so its first tap only names the note.
      if (id === undefined || id !== (scene.pointed ?? scene.chosen)) scene.chosen = id;
      else if (event.ctrlKey || event.metaKey) open(scene.notes[id].url);
      else location.assign(scene.notes[id].url);
      painter.request();
    });
  }

  layOut() {
    const worker = new Worker(new URL("atlas/layout.js", import.meta.url), { type: "module" });
    const calm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    worker.onerror = () => fail(this.root);
    worker.onmessage = ({ data: { positions, done } }) => {
      if (done || !this.root.isConnected) worker.terminate();
      if (calm && !done) return;
      this.scene.positions = positions;
      this.camera.keepFraming();
      this.root.ariaBusy = String(!done);
    };
    worker.postMessage({ edges: this.scene.edges, radii: this.scene.radii });
  }
}
