/** Lists the notes that match a title, or a note's neighbours: the way in for keys and fingers. */

import { element, findElement } from "../dom.js";
import { linkMaker, normalize } from "../names.js";

const MAX_RESULTS = 8;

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
    this.link = linkMaker(scene.notes);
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

  /** Lists a note and its neighbours, or nothing. @param {number | undefined} id */
  listNeighbours(id) {
    const { adjacent, ranked } = this.scene;
    const ids = id === undefined ? [] : [id, ...ranked.filter((other) => adjacent[id].has(other))];
    this.list.ariaLabel = id === undefined ? null : this.#label(id);
    this.list.replaceChildren(...ids.map((other) => this.#entry(other)));
    this.list.querySelector("button")?.remove();
  }

  /** @param {number} id */
  #label(id) {
    return this.root.dataset.neighbours?.replace("{}", () => this.scene.notes[id].title) ?? "";
  }

  #update() {
    this.list.ariaLabel = null;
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
    const link = this.link(this.scene.notes[id]);
    for (const type of ["focus", "mouseenter"]) {
      link.addEventListener(type, () => {
        this.scene.pointed = id;
        if (this.list.ariaLabel) this.onChange();
        else this.show(id);
      });
    }
    const button = element("button", { type: "button", ariaLabel: this.#label(id) });
    button.addEventListener("click", () => {
      this.show(id);
      this.listNeighbours(id);
      this.list.querySelector("a")?.focus();
    });
    return element("li", {}, link, button);
  }

  /** @param {KeyboardEvent} event */
  #move(event) {
    const entry = /** @type {Element} */ (event.target).closest("li");
    if (event.key === "ArrowRight") entry?.querySelector("button")?.click();
    const stops = [this.input, ...this.list.querySelectorAll("a")];
    const place = stops.findIndex((stop) => stop === (entry?.firstChild ?? this.input));
    const forwards = event.key === "ArrowDown" || (event.key === "Enter" && place === 0);
    if (event.isComposing || !(forwards || event.key === "ArrowUp")) return;
    event.preventDefault();
    stops[place + (forwards ? 1 : -1)]?.focus();
  }
}
