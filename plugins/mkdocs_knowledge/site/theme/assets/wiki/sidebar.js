/**
 * Opens any folder of the sidebar in place. A closed folder is a link to a page within it, whose
 * own sidebar has that folder open: so there is no other data to build or to fetch.
 * Open folders and the scroll position carry over to the next page.
 */

import { element, findElement } from "./dom.js";
import { fetchPage, isolate, SITE } from "./pages.js";
import { recall, remember } from "./session.js";

/** Each folder that is opened again costs a request. */
const MOST_KEPT = 12;
const STATE = `sidebar ${SITE}`;
/** On a narrower screen the sidebar is a drawer, which shows one folder at a time. */
const wide = matchMedia("(min-width: 76.25em)");

/** @param {Element} folder */
const keyOf = (folder) =>
  `${folder.closest("nav")?.dataset.mdLevel} ${findElement(folder, "a").href}`;
/** @param {Element} node */
const topOf = (node) => node.getBoundingClientRect().top;

/** @param {HTMLElement[]} trees */
export default async function enhance([tree]) {
  for (const folder of tree.querySelectorAll(".knowledge-tree .md-nav__item--nested"))
    addToggle(folder);
  const current = tree.querySelector(".md-nav__link--active");
  const scroller = wide.matches ? tree.closest(".md-sidebar__scrollwrap") : current?.closest("ul");
  if (!scroller) return;
  const saved = wide.matches ? recall(STATE) : undefined;
  await reopen(tree, new Map(saved?.open));
  // Material scrolls the sidebar in the first frame.
  await new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
  if (saved) scroller.scrollTop = saved.scroll;
  const entry = current?.closest("li");
  if (entry) {
    // The entries around a note differ from page to page, so it is the clicked one that stays put.
    if (saved?.clicked === location.href) scroller.scrollTop += topOf(entry) - saved.top;
    const offset = topOf(entry) - topOf(scroller);
    if (offset < 0 || offset > scroller.clientHeight - (wide.matches ? 16 : 48)) {
      scroller.scrollTop += offset - scroller.clientHeight / 2;
    }
  }
  if (!wide.matches) return;
  const page = location.href;
  /** @param {Event} [event] */
  const save = (event) => {
    const link = event?.target instanceof Element ? event.target.closest("a") : null;
    const open = [...tree.querySelectorAll("li:has(> :checked:not(#__toc))")].map((folder) => [
      keyOf(folder),
      folder.closest("[data-page]")?.getAttribute("data-page") ?? page,
    ]);
    const top = link && topOf(link.closest("li") ?? link);
    remember(STATE, {
      open: open.slice(-MOST_KEPT),
      scroll: scroller.scrollTop,
      clicked: link?.href,
      top,
    });
  };
  for (const type of ["click", "change", "scroll"]) scroller.addEventListener(type, save);
  save();
}

/**
 * Opens the folders that were open on the last page, level by level.
 * @param {Element} parent
 * @param {Map<string, string>} open For each folder, a page whose sidebar has it open.
 */
async function reopen(parent, open) {
  const folders = [...parent.querySelectorAll(".md-nav__item--nested")];
  const opening = folders.map(async (folder) => {
    const page = open.get(keyOf(folder));
    if (!page) return;
    open.delete(keyOf(folder));
    const opened = folder.querySelector("input") ? folder : await load(folder, page);
    const checkbox = opened?.querySelector("input");
    if (checkbox && !checkbox.checked) checkbox.click();
    if (opened && opened !== folder) await reopen(opened, open);
  });
  await Promise.all(opening);
}

/** @param {Element} folder */
function addToggle(folder) {
  const link = findElement(folder, "a");
  const checkbox = folder.querySelector("input");
  if (!checkbox && !link.href.startsWith(SITE)) return;
  const button = element(
    "button",
    { type: "button", className: "md-nav__link knowledge-toggle", ariaLabel: link.textContent },
    findElement(folder, ".md-nav__icon"),
  );
  const showState = () => button.setAttribute("aria-expanded", String(!!checkbox?.checked));
  showState();
  if (checkbox) {
    findElement(folder, "label").replaceWith(button);
    checkbox.addEventListener("change", showState);
    button.addEventListener("click", () => checkbox.click());
  } else {
    folder.append(element("div", { className: "md-nav__link md-nav__container" }, link, button));
    button.addEventListener("click", async () => {
      const toggle = (await load(folder, link.href))?.querySelector("button");
      if (folder.isConnected) link.click();
      toggle?.focus({ preventScroll: true });
      toggle?.click();
    });
  }
}

/**
 * Replaces a closed folder by the one in another page's sidebar, and returns that.
 * @param {Element} closed
 * @param {string} address
 */
async function load(closed, address) {
  const level = Number(closed.closest("nav")?.dataset.mdLevel) + 1;
  const page = await fetchPage(address);
  const folder = page.querySelector(`.knowledge-tree [data-md-level="${level}"]`)?.parentElement;
  if (!closed.isConnected || !folder || keyOf(folder) !== keyOf(closed)) return undefined;
  folder.dataset.page = address;
  forgetCurrentPage(folder);
  isolate(folder);
  closed.replaceWith(folder);
  for (const each of [folder, ...folder.querySelectorAll(".md-nav__item--nested")]) addToggle(each);
  return folder;
}

/** @param {HTMLElement} folder */
function forgetCurrentPage(folder) {
  for (const contents of folder.querySelectorAll("#__toc, [for=__toc], .md-nav--secondary")) {
    contents.remove();
  }
  for (const node of [folder, ...folder.querySelectorAll("li, a, input")]) {
    node.classList.remove("md-nav__item--active", "md-nav__link--active");
    node.removeAttribute("aria-current");
    node.removeAttribute("checked");
  }
}
