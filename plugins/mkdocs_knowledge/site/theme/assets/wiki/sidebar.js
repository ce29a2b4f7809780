/**
 * Opens any folder of the sidebar in place. A closed folder is a link to a page within it, whose
 * own sidebar has that folder open: so there is no other data to build or to fetch.
 */

import { element, findElement } from "./dom.js";
import { fetchPage, isolate, SITE } from "./pages.js";

/** @param {HTMLElement[]} trees */
export default function addToggles([tree]) {
  for (const folder of tree.querySelectorAll(".md-nav__item--nested")) addToggle(folder);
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
    button.addEventListener("click", () => load(folder, link));
  }
}

/**
 * @param {Element} closed
 * @param {HTMLAnchorElement} link
 */
async function load(closed, link) {
  const level = Number(closed.closest("nav")?.dataset.mdLevel) + 1;
  const page = await fetchPage(link.href);
  const folder = page.querySelector(`.knowledge-tree [data-md-level="${level}"]`)?.parentElement;
  if (!closed.isConnected) return;
  if (!folder) return link.click();
  forgetCurrentPage(folder);
  isolate(folder);
  closed.replaceWith(folder);
  for (const each of [folder, ...folder.querySelectorAll(".md-nav__item--nested")]) addToggle(each);
  const button = findElement(folder, "button");
  button.focus({ preventScroll: true });
  button.click();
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
