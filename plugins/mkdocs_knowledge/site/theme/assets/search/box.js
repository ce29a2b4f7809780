/** The search box: runs what is typed, says how it went, and keeps `?q=` in the address. */

const PAGE_SIZE = 10;
/** While one search is under way, the next waits for a pause in the typing. */
const TYPING_DELAY = 120;
/** Safari refuses a page that rewrites its address too often. */
const URL_DELAY = 350;

/**
 * @typedef {object} Parts
 * @property {HTMLInputElement} input
 * @property {HTMLElement} status
 * @property {import("./engine/searcher.js").Search} search
 * @property {import("./results.js").ResultList} results
 */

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
    parts.results.onChoose = () => clearTimeout(this.#urlTimer);
  }

  update() {
    this.#limit = PAGE_SIZE;
    this.#start();
    clearTimeout(this.#urlTimer);
    this.#urlTimer = setTimeout(() => this.#updateUrl(), URL_DELAY);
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

  #start() {
    this.#latest.abort();
    this.#latest = new AbortController();
    const running = this.#run(this.#latest.signal, this.#running ? TYPING_DELAY : 0).then(() => {
      if (this.#running === running) this.#running = undefined;
    });
    this.#running = running;
  }

  /** @param {AbortSignal} signal @param {number} delay */
  async #run(signal, delay) {
    const { input, search, results } = this.#parts;
    if (delay) await new Promise((resolve) => setTimeout(resolve, delay));
    if (signal.aborted) return;
    const continuing = this.#limit > PAGE_SIZE;
    if (!continuing) results.expire();
    const onProgress = results.show.bind(results);
    const hits = await search(input.value, { limit: this.#limit, signal, onProgress }).catch(
      (error) => {
        if (!signal.aborted) console.error(error);
        return null;
      },
    );
    if (signal.aborted) return;
    this.#failed = !hits;
    results.show(hits ?? []);
    this.#showStatus(hits?.length ?? 0);
  }

  /** @param {number} count */
  #showStatus(count) {
    const { input, status } = this.#parts;
    let message = ["none", "one"][count] ?? "other";
    if (!input.value.trim()) message = "empty";
    if (this.#failed) message = "failed";
    const number = count < this.#limit ? `${count}` : `${count}+`;
    status.textContent = status.dataset[message]?.replace("#", number) ?? "";
  }

  #showMore() {
    if (this.#running || this.#parts.results.length < this.#limit) return;
    this.#limit += PAGE_SIZE;
    this.#start();
  }

  /** @param {KeyboardEvent} event */
  async #onKey(event) {
    const { results } = this.#parts;
    // Safari ends a composition before it sends the Enter that ended it, but gives it this code.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      results.move(event.key === "ArrowDown" ? 1 : -1);
    } else if (event.key === "Enter") {
      event.preventDefault();
      if (this.#failed) return this.update();
      // Enter means a result of what is in the box now, not of what it held a moment ago.
      const { signal } = this.#latest;
      await this.#running;
      if (!signal.aborted) results.choose(event.ctrlKey || event.metaKey);
    }
  }
}
