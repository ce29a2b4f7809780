/** The card that previews a page, from the section that a link leads to. */

import { element } from "./dom.js";
import { decode, fetchPage, isolate, SITE } from "./pages.js";

/** A preview must start no player, and include nothing that only works in its own page. */
const REMOVED =
  "script, style, link, iframe, object, embed, audio, video, source, form, svg image," +
  ".headerlink, .footnote-backref, .md-content__button," +
  ".md-source-file, .knowledge-backlinks, .knowledge-related, .knowledge-pages, .knowledge-atlas";
const FORMULAS = "span.math, .arithmatex";
const GAP = 8;

/** @param {HTMLAnchorElement} link */
export async function makeCard(link) {
  const page = await fetchPage(link.href);
  const article = page.querySelector("article");
  if (!article) return undefined;
  for (const node of article.querySelectorAll(REMOVED)) node.remove();
  const cover = page.querySelector("meta[name=knowledge-cover]")?.getAttribute("content");
  if (cover && URL.canParse(cover, link.href)) {
    const src = new URL(cover, link.href).href;
    if (src.startsWith(SITE)) {
      article.prepend(element("img", { className: "knowledge-card__cover", src, alt: "" }));
    }
  }
  for (const image of article.querySelectorAll("img")) dropIfExternal(image);
  // Those above the target too, since they may define macros.
  const formulas = /** @type {HTMLElement[]} */ ([...article.querySelectorAll(FORMULAS)]);
  const target = link.hash.startsWith("#from:")
    ? (await import("./quotes.js")).findQuoted(page, link.hash)
    : page.getElementById(decode(link.hash.slice(1)));
  const isFootnote = target?.matches(".footnote > ol > li");
  const title = article.querySelector("h1");
  if (target && isFootnote) article.replaceChildren(...target.childNodes);
  else if (target && article.contains(target)) startAt(target, article);
  title?.remove();
  isolate(article);

  const name = title?.textContent ?? page.title;
  const card = element(
    "aside",
    { className: "knowledge-card md-typeset", ariaLabel: name, tabIndex: 0 },
    isFootnote ? "" : element("a", { className: "knowledge-card__title", href: link.href }, name),
    ...article.childNodes,
  );
  card.dir = article.parentElement?.dir ?? "";
  if (formulas.some((formula) => card.contains(formula))) {
    import("./math.js").then((math) => math.default(formulas));
  }
  return card;
}

/** Replaces an image from another host by its text. @param {HTMLImageElement} image */
function dropIfExternal(image) {
  image.loading = "lazy";
  image.removeAttribute("srcset");
  if (!image.src.startsWith(SITE) && !image.src.startsWith("data:")) image.replaceWith(image.alt);
}

/**
 * Removes what comes before the target. Scrolling there would not last while pictures load.
 * @param {Element} target
 * @param {HTMLElement} article
 */
function startAt(target, article) {
  const block = target.closest("table, details, .admonition") ?? target.closest("p, li") ?? target;
  if (block instanceof HTMLDetailsElement) block.open = true;
  for (let node = block; node !== article && node.parentElement; node = node.parentElement) {
    while (node.previousSibling) {
      const before = node.previousSibling;
      if (before instanceof HTMLLIElement && node.parentElement instanceof HTMLOListElement) {
        node.parentElement.start++;
      }
      before.remove();
    }
  }
}

/**
 * Places the card within the window: below the link, or above if there is more room.
 * @param {HTMLElement} card
 * @param {HTMLElement} link
 */
export function place(card, link) {
  const { clientWidth, clientHeight } = document.documentElement;
  const anchor = (link.closest(".knowledge-neighbourhood") ?? link).getBoundingClientRect();
  const [above, below] = [anchor.top - 2 * GAP, clientHeight - anchor.bottom - 2 * GAP];
  const upwards = below < card.offsetHeight && above > below;
  card.style.setProperty("--knowledge-room", `${upwards ? above : below}px`);
  const top = upwards ? anchor.top - GAP - card.offsetHeight : anchor.bottom + GAP;
  const left = Math.max(GAP, Math.min(anchor.left, clientWidth - card.offsetWidth - GAP));
  Object.assign(card.style, { top: `${top + scrollY}px`, left: `${left + scrollX}px` });
}
