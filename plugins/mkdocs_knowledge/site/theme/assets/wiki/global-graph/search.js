/** Finds notes in the global graph by title. Its links are the keyboard's way into the graph. */

import { element, findElement } from "../dom.js";

const MAX_RESULTS = 8;

/** Without case and accents. @param {string} text */
const normalize = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

export class GraphSearch {
  /** @type {string[] | undefined} */
  #titles;

  /**
   * @param {HTMLElement} root
   * @param {import("./scene.js").Scene} scene
   * @param {(id: number) => void} show Brings a note into view.
   * @param {() => void} onChange
   */
  constructor(root, scene, show, onChange) {
    this.root = root;
    this.scene = scene;
    this.show = show;
    this.onChange = onChange;
    this.input = findElement(root, "input");
    this.list = findElement(root, ".knowledge-atlas__matches");
  }

  listen() {
    this.input.addEventListener("input", () => this.#update());
    for (const target of [this.input, this.list]) {
      target.addEventListener("keydown", (event) =>
        this.#move(/** @type {KeyboardEvent} */ (event)),
      );
    }
    if (this.input.value) this.#update(); // The reader was quicker than the network.
  }

  #update() {
    const query = normalize(this.input.value).trim();
    const found = query ? this.#find(query) : [];
    this.scene.matches = query ? new Set(found) : undefined;
    this.scene.selected = this.scene.hovered = undefined;
    this.list.replaceChildren(...found.slice(0, MAX_RESULTS).map((id) => this.#entry(id)));
    const notice = query && !found.length ? this.root.dataset.none : "";
    findElement(this.root, "[role=status]").textContent = notice ?? "";
    this.onChange();
  }

  /** Titles that are the query come first, then those that start with it. @param {string} query */
  #find(query) {
    this.#titles ??= this.scene.notes.map(({ title }) => normalize(title));
    const [titles, words] = [this.#titles, query.split(/\s+/)];
    /** @param {number} id */
    const fit = (id) => Number(titles[id] === query) + Number(titles[id].startsWith(query));
    return this.scene.ranked
      .filter((id) => words.every((word) => titles[id].includes(word)))
      .sort((one, other) => fit(other) - fit(one));
  }

  /** @param {number} id */
  #entry(id) {
    const { url, title } = this.scene.notes[id];
    const link = element("a", { href: url }, title);
    for (const type of ["focus", "mouseenter"]) link.addEventListener(type, () => this.show(id));
    return element("li", {}, link);
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    const stops = [this.input, ...this.list.querySelectorAll("a")];
    const place = stops.findIndex((stop) => stop.matches(":focus"));
    const forwards = event.key === "ArrowDown" || (event.key === "Enter" && place === 0);
    if (event.isComposing || !(forwards || event.key === "ArrowUp")) return;
    event.preventDefault();
    stops[place + (forwards ? 1 : -1)]?.focus();
  }
}
