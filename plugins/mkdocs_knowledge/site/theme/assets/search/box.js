/** The search box: runs what is typed, says how it went, and keeps `?q=` in the address. */

// scripts/search_bundle.py bundles these with this file, as the box.min.js that pages load.
export { marked } from "./highlight.js";
export { ResultList } from "./results.js";

const PAGE_SIZE = 10;
/** While one search is under way, the next waits for a pause in the typing. */
const TYPING_DELAY = 120;
/** Safari refuses a page that rewrites its address too often. */
const URL_DELAY = 350;
const PLACE_KEY = "knowledge-search-place";

/**
 * @typedef {object} Parts
 * @property {HTMLInputElement} input
 * @property {HTMLElement} status
 * @property {HTMLElement} suggestions
 * @property {typeof import("../search.js")} engine
 * @property {import("./results.js").ResultList} results
 */

/** @typedef {{active: number, top: number, limit: number}} Place */

export class SearchBox {
  #parts;
  #latest = new AbortController();
  /** @type {Promise<void> | undefined} */
  #running;
  #limit = PAGE_SIZE;
  #failed = false;
  #open = false;
  #urlTimer = 0;

  /** @param {Parts} parts */
  constructor(parts) {
    this.#parts = parts;
    parts.input.addEventListener("input", () => this.update());
    parts.input.addEventListener("keydown", (event) => this.#onKey(event));
    parts.input.form?.addEventListener("reset", () => {
      parts.input.value = "";
      parts.input.focus();
      this.update();
    });
    parts.results.onEnd = () => this.#showMore();
    parts.results.onChoose = () => this.#savePlace();
  }

  /** @param {boolean} [returning] Whether the query is from the address, as it is after Back. */
  update(returning = false) {
    const place = returning ? this.#savedPlace() : null;
    this.#limit = place?.limit ?? PAGE_SIZE;
    this.#parts.results.expire();
    this.#start(place);
    this.#suggest();
    clearTimeout(this.#urlTimer);
    this.#urlTimer = setTimeout(() => this.#updateUrl(), URL_DELAY);
  }

  /** Opens the chosen result of what is in the box now, not of what it held a moment ago. */
  async choose(inNewTab = false) {
    const { input, results } = this.#parts;
    const query = input.value;
    await this.#running;
    if (query === input.value && this.#open && !this.#failed) results.choose(inNewTab);
  }

  #savePlace() {
    clearTimeout(this.#urlTimer);
    this.#updateUrl();
    const place = { ...this.#parts.results.place, url: location.href, limit: this.#limit };
    sessionStorage.setItem(PLACE_KEY, JSON.stringify(place));
  }

  /** @returns {Place | null} */
  #savedPlace() {
    try {
      const place = JSON.parse(sessionStorage.getItem(PLACE_KEY) ?? "null");
      return place?.url === location.href ? place : null;
    } catch {
      return null; // The reader has blocked storage.
    }
  }

  async #suggest() {
    const { input, engine, suggestions } = this.#parts;
    const typed = input.value;
    const found = await engine.suggest(typed).catch(() => []);
    if (typed !== input.value) return;
    const buttons = found.map(({ label, query }) => {
      const button = Object.assign(document.createElement("button"), { textContent: label });
      button.addEventListener("click", () => {
        input.value = query;
        input.focus();
        this.update();
      });
      return button;
    });
    suggestions.replaceChildren(...buttons);
    suggestions.hidden = !buttons.length;
  }

  /** @param {boolean} open */
  setOpen(open) {
    this.#open = open;
    this.#updateUrl();
    this.#parts.results.setVisible(open);
  }

  #updateUrl() {
    const query = this.#open ? this.#parts.input.value : "";
    const url = new URL(location.href);
    if (query === (url.searchParams.get("q") ?? "")) return;
    if (query) url.searchParams.set("q", query);
    else url.searchParams.delete("q");
    history.replaceState(history.state, "", url);
  }

  /** @param {Place | null} [place] */
  #start(place) {
    this.#latest.abort();
    this.#latest = new AbortController();
    const running = this.#run(this.#latest.signal, this.#running ? TYPING_DELAY : 0).then(() => {
      if (this.#running !== running) return;
      this.#running = undefined;
      if (this.#failed) return;
      if (place) this.#parts.results.place = place;
      this.#parts.results.checkEnd();
    });
    this.#running = running;
  }

  /** @param {AbortSignal} signal @param {number} delay */
  async #run(signal, delay) {
    const { input, engine, results } = this.#parts;
    if (delay) await new Promise((resolve) => setTimeout(resolve, delay));
    if (signal.aborted) return;
    const options = { limit: this.#limit, signal, onProgress: results.show.bind(results) };
    const hits = await engine.search(input.value, options).catch((error) => {
      if (!signal.aborted) console.error(error);
      return null;
    });
    if (signal.aborted) return;
    this.#failed = !hits;
    if (hits) results.show(hits);
    this.#showStatus(hits?.length ?? 0, hits?.[0]?.corrections ?? []);
  }

  /** @param {number} count @param {string[]} corrections */
  #showStatus(count, corrections) {
    const { input, status } = this.#parts;
    let message = ["none", "one"][count] ?? "other";
    if (!input.value.trim()) message = "empty";
    if (this.#failed) message = "failed";
    const number = count < this.#limit ? `${count}` : `${count}+`;
    status.textContent = status.dataset[message]?.replace("#", number) ?? "";
    if (corrections.length)
      status.append(` · ${status.dataset.corrected} ${corrections.join(", ")}`);
  }

  #showMore() {
    if (this.#running || this.#failed || this.#parts.results.length < this.#limit) return;
    this.#limit += PAGE_SIZE;
    this.#start();
  }

  /** @param {KeyboardEvent} event */
  #onKey(event) {
    const { results } = this.#parts;
    // Safari ends a composition before it sends the Enter that ended it, but gives it this code.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      results.move(event.key === "ArrowDown" ? 1 : -1);
    } else if (event.key === "Enter") {
      event.preventDefault();
      if (this.#failed && !this.#running) this.#start();
      else this.choose(event.ctrlKey || event.metaKey);
    }
  }
}
