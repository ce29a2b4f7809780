/** The listbox of results, in Material's markup. The focus stays in the combobox. */

const MAX_MARKED_WORDS = 12;
const LOAD_MORE_DISTANCE = 100;

/** @import {Hit} from "./engine/searcher.js" */

/** @param {string} tag @param {string} className @param {(Node | string)[]} children */
function element(tag, className, children = []) {
  const created = Object.assign(document.createElement(tag), { className });
  created.append(...children);
  return created;
}

export class ResultList {
  onEnd = () => {};
  onChoose = () => {};
  #list;
  #input;
  #marked;
  #active = 0;
  #expired = false;
  #visible = true;
  #pane;

  /**
   * @param {HTMLElement} root @param {HTMLInputElement} input
   * @param {typeof import("./highlight.js").marked} marked
   */
  constructor(root, input, marked) {
    this.#list = /** @type {HTMLElement} */ (root.querySelector("[role=listbox]"));
    this.#input = input;
    this.#marked = marked;
    this.#list.addEventListener("click", ({ target }) => {
      const options = [...this.#list.children];
      this.#activate(options.findIndex((option) => option.contains(/** @type {Node} */ (target))));
      this.onChoose();
    });
    this.#pane = /** @type {HTMLElement} */ (root.querySelector(".md-search__scrollwrap"));
    this.#pane.addEventListener("scroll", () => this.checkEnd());
    new ResizeObserver(() => this.checkEnd()).observe(this.#pane);
  }

  /** Asks for more if the end of the list is in sight, as it is at once on a tall screen. */
  checkEnd() {
    const { scrollHeight, scrollTop, clientHeight } = this.#pane;
    if (clientHeight && scrollHeight - scrollTop - clientHeight < LOAD_MORE_DISTANCE) this.onEnd();
  }

  /** The chosen result and how far the list is scrolled. */
  get place() {
    return { active: this.#active, top: this.#pane.scrollTop };
  }

  set place({ active, top }) {
    this.#activate(Math.min(active, this.length - 1));
    this.#pane.scrollTo(0, top);
  }

  get length() {
    return this.#list.children.length;
  }

  /** The results stay on show until the first of the next query arrives, so nothing flashes. */
  expire() {
    this.#expired = true;
  }

  /** @param {Hit[]} hits All so far: those that are on show already are left alone. */
  show(hits) {
    if (this.#expired || !hits.length) this.#list.replaceChildren();
    this.#expired = false;
    const shown = this.length;
    this.#list.append(...hits.slice(shown).map((hit, at) => this.#option(hit, shown + at)));
    if (!shown) {
      this.#pane.scrollTo(0, 0);
      this.#activate(0);
    }
    this.setVisible(this.#visible);
  }

  /** @param {boolean} visible */
  setVisible(visible) {
    this.#visible = visible;
    this.#input.setAttribute("aria-expanded", String(visible && this.length > 0));
  }

  /** @param {number} step */
  move(step) {
    this.#activate(Math.max(0, Math.min(this.#active + step, this.length - 1)));
    this.#list.children[this.#active]?.scrollIntoView({ block: "nearest" });
    if (this.#active === this.length - 1) this.onEnd();
  }

  /** @param {boolean} inNewTab */
  choose(inNewTab) {
    const link = /** @type {HTMLAnchorElement | undefined} */ (this.#list.children[this.#active]);
    if (link && inNewTab) open(link.href, "_blank", "noopener");
    else link?.click();
  }

  /** @param {number} position */
  #activate(position) {
    this.#list.children[this.#active]?.setAttribute("aria-selected", "false");
    this.#active = position;
    const option = this.#list.children[position];
    option?.setAttribute("aria-selected", "true");
    if (option) this.#input.setAttribute("aria-activedescendant", option.id);
    else this.#input.removeAttribute("aria-activedescendant");
  }

  /** @param {Hit} hit @param {number} position */
  #option(hit, position) {
    /** @param {string} text */
    const marked = (text) => this.#marked(text, hit.matches);
    const folders = hit.path.split("/").slice(0, -1).join(" › ");
    const title = marked(hit.title);
    if (hit.heading) title.push(element("span", "", [" › ", ...marked(hit.heading)]));
    const article = element("div", "md-search-result__article", [
      element("div", "md-search-result__icon md-icon"),
      element("div", "knowledge-search__title", title),
      element("div", "knowledge-search__place", [folders]),
      element("div", "knowledge-search__snippet", marked(hit.snippet)),
    ]);
    const option = element("a", "md-search-result__item md-search-result__link", [article]);
    option.setAttribute("role", "option");
    option.setAttribute("aria-selected", "false");
    const id = `${this.#list.id}-${position}`;
    return Object.assign(option, { id, href: urlWithHighlights(hit), tabIndex: -1 });
  }
}

/** @param {Hit} hit */
function urlWithHighlights({ url, phrases }) {
  const address = new URL(url);
  for (const phrase of phrases.slice(0, MAX_MARKED_WORDS)) address.searchParams.append("h", phrase);
  return address.href;
}
