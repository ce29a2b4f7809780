/** The only search code that every page loads. It fetches the rest when the reader shows intent. */

const root = /** @type {HTMLElement} */ (document.querySelector(".knowledge-search"));
const input = /** @type {HTMLInputElement} */ (root.querySelector("input"));
const status = /** @type {HTMLElement} */ (root.querySelector("[role=status]"));
const toggle = /** @type {HTMLInputElement} */ (document.getElementById("__search"));

/** Material closes the search 125 ms after it sees an address, and that must come first. */
const AFTER_MATERIAL = 200;

/** @type {import("./box.js").SearchBox | undefined} */
let box;
/** Where the focus was when a shortcut opened the search. @type {Element | null} */
let opener = null;
let requested = false;
let failures = 0;
/** The query for which Enter was pressed before the box had loaded. @type {string | null} */
let submitted = null;
/** @type {{article?: Element | null, search?: string}} */
let marked = {};
const isNewVisit = performance.getEntriesByType("navigation")[0]?.toJSON().type === "navigate";
/** The `?h=` that the reader last went to. After Back or a reload, their own place is restored. */
let followed = isNewVisit ? location.search : "";

/** Browsers remember a failed import, so each retry needs a new address. @param {string} name */
const load = (name) => import(failures ? `${name}?retry=${failures}` : name);

/** Everything is asked for at once: imports between these files would cost a round trip each. */
async function loadBox() {
  // Instant navigation empties the head of what it did not put there.
  const href = new URL("box.css", import.meta.url).href;
  root.append(Object.assign(document.createElement("link"), { rel: "stylesheet", href }));
  const names = ["../search.js", "./box.min.js"];
  const [engine, { SearchBox, ResultList, marked }] = await Promise.all(names.map(load));
  const suggestions = root.querySelector("[role=group]");
  const results = new ResultList(root, input, marked);
  return new SearchBox({ input, status, suggestions, engine, results });
}

async function ensureBox() {
  if (requested) return;
  requested = true;
  try {
    box = await loadBox();
    box?.setOpen(toggle.checked);
    box?.update(true);
    if (submitted === input.value) box?.choose();
  } catch {
    submitted = null;
    requested = false;
    failures++;
    status.textContent = status.dataset.failed ?? "";
  }
}

/** Material follows its checkbox through events, which only a click sends. @param {boolean} open */
function setOpen(open) {
  if (toggle.checked !== open) toggle.click();
}

function open() {
  setOpen(true);
  input.focus();
  ensureBox();
}

/** @param {KeyboardEvent} event */
function isShortcut(event) {
  if (event.ctrlKey || event.metaKey) return event.key === "k" && !event.altKey;
  const [target] = /** @type {HTMLElement[]} */ (event.composedPath());
  const editing = target.isContentEditable || target.matches?.("input, textarea, select");
  return event.key === "/" && !editing;
}

function applyUrlParameters() {
  const parameters = new URLSearchParams(location.search);
  const query = parameters.get("q");
  // An open box writes the address itself, and may be ahead of it.
  if (query !== null && !toggle.checked) {
    input.value = query;
    open();
    box?.update(true);
  }
  const words = parameters.getAll("h");
  const article = document.querySelector(".md-content__inner");
  if (words.length && (marked.article !== article || marked.search !== location.search)) {
    marked = { article, search: location.search };
    arrive(words, followed === location.search);
  }
}

/** @param {string[]} words @param {boolean} scroll */
async function arrive(words, scroll) {
  const names = ["./highlight.js", "./arrival.js"];
  const [{ patternFor }, { markPage }] = await Promise.all(names.map(load));
  markPage(patternFor(words), scroll);
}

root.addEventListener("submit", (event) => {
  event.preventDefault();
  // After a failure, Enter only tries again.
  if (requested) submitted = input.value;
  ensureBox();
});
addEventListener("click", ({ target }) => {
  const link = target instanceof Element && target.closest("a");
  if (link) followed = link.search;
});
root.addEventListener("focusout", ({ relatedTarget }) => {
  if (relatedTarget instanceof Node && !root.contains(relatedTarget)) setOpen(false);
});
for (const type of ["focus", "click", "input"]) input.addEventListener(type, open);

toggle.addEventListener("change", () => {
  if (toggle.checked) input.focus();
  else input.blur();
  box?.setOpen(toggle.checked);
});

addEventListener("keydown", (event) => {
  if (event.isComposing) return;
  if (event.key === "Escape" && toggle.checked) {
    setOpen(false);
    if (opener instanceof HTMLElement) opener.focus({ preventScroll: true });
    opener = null;
  } else if (isShortcut(event)) {
    event.preventDefault();
    if (!toggle.checked) opener = document.activeElement;
    open();
    input.select();
  }
});

// Material's streams report instant navigation: a new address at once, and its page later.
const { document$, location$ } = /** @type {any} */ (window);
for (const stream of [document$, location$]) {
  stream?.subscribe(() => setTimeout(applyUrlParameters, AFTER_MATERIAL));
}
// Material closes the search once more on a page that opens at an anchor.
if (!location.hash || !location.search.includes("q=")) applyUrlParameters();
// The reader may have got here before this script did.
if (document.activeElement === input || toggle.checked) open();
