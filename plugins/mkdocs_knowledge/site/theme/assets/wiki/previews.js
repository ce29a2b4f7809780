/** Opens a preview of a link's page when the mouse or the focus rests on the link. */

import { SITE } from "./pages.js";

const OPENING_DELAY = 350;
/** Long enough to move the mouse from the link into its card. */
const CLOSING_DELAY = 250;
const LINKS = "article a[href], .knowledge-neighbourhood__map a";
// `data-preview` asks for Material's own preview.
const WITHOUT_PREVIEW =
  ".headerlink, .footnote-backref, .md-content__button, [data-preview], [download]," +
  ":is(.knowledge-pages, .knowledge-groups, .knowledge-atlas, .knowledge-neighbourhood > p) a";
const SCROLL_STEPS = new Map([
  ["ArrowDown", 48],
  ["ArrowUp", -48],
]);

/** The link whose card is shown or on its way. @type {HTMLAnchorElement | undefined} */
let current;
/** @type {HTMLElement | undefined} */
let card;
let timer = 0;

/** @param {EventTarget | null} target */
function previewable(target) {
  const link = target instanceof Element && target.closest(LINKS);
  if (!(link instanceof HTMLAnchorElement) || link.matches(WITHOUT_PREVIEW)) return undefined;
  return link.href.startsWith(SITE) && /(\/|\.html)$/.test(link.pathname) ? link : undefined;
}

/** @param {HTMLAnchorElement} link */
async function open(link) {
  close();
  current = link;
  const { makeCard, place } = await import("./preview-card.js");
  const made = await makeCard(link);
  if (current !== link || card || !made) return;
  card = document.body.appendChild(made);
  place(card, link);
}

function close() {
  clearTimeout(timer);
  card?.remove();
  current = card = undefined;
}

/** @param {EventTarget | null} target What the mouse or the focus is on now. */
function schedule(target) {
  clearTimeout(timer);
  const link = previewable(target);
  if (isInCard(target) || (link && link === current)) return;
  timer = link ? setTimeout(open, OPENING_DELAY, link) : setTimeout(close, CLOSING_DELAY);
}

/** @param {EventTarget | null} target */
function isInCard(target) {
  return target instanceof Node && card?.contains(target);
}

addEventListener("pointerover", ({ pointerType, target, buttons }) => {
  if (pointerType !== "touch" && !buttons) schedule(target);
});
addEventListener("focusin", ({ target }) => {
  if (target instanceof Element && target.matches(":focus-visible")) schedule(target);
});
addEventListener("pointerdown", ({ target }) => {
  if (!isInCard(target)) close();
});
addEventListener("keydown", (event) => {
  const step = SCROLL_STEPS.get(event.key);
  if (event.key === "Escape") close();
  else if (step && card && document.activeElement === current) {
    event.preventDefault();
    card.scrollBy(0, step);
  }
});
for (const type of ["hashchange", "pagehide"]) addEventListener(type, close);
/** @type {any} */ (window).location$.subscribe(close);
