/** Lets a reader sort, filter and page the table that a query gave. */

import { element } from "./dom.js";

const ROWS_PER_PAGE = 50;
const FEWEST_ROWS_TO_FILTER = 10;

const collator = new Intl.Collator(document.documentElement.lang || undefined, { numeric: true });

/** @param {HTMLElement[]} frames */
export default function enhance(frames) {
  for (const frame of frames) {
    if (!frame.querySelector("thead button")) addTools(frame);
  }
}

/** @param {HTMLElement} frame */
function addTools(frame) {
  const table = /** @type {HTMLTableElement} */ (frame.querySelector("table"));
  const bodies = [...table.tBodies];
  const { filter, previous, next } = frame.dataset;
  const field = document.createElement("input");
  Object.assign(field, { type: "search", placeholder: filter, ariaLabel: filter });
  const back = element("button", { type: "button" }, previous ?? "");
  const onward = element("button", { type: "button" }, next ?? "");
  const place = element("output");
  const pager = element("div", { className: "knowledge-query__pager" }, back, place, onward);

  let first = 0;
  /** @param {number} start */
  function show(start) {
    const words = folded(field.value).split(/\s+/);
    const all = bodies.flatMap(rowsOf);
    const matching = all.filter((row) => words.every((word) => textOf(row).includes(word)));
    const shown = new Set(matching.slice(start, start + ROWS_PER_PAGE));
    for (const row of all) row.hidden = !shown.has(row);
    for (const body of bodies) body.hidden = rowsOf(body).every((row) => row.hidden);
    first = start;
    back.disabled = !start;
    onward.disabled = start + shown.size >= matching.length;
    pager.hidden = shown.size === all.length;
    place.value = `${start + Math.min(shown.size, 1)}–${start + shown.size} / ${matching.length}`;
  }
  field.oninput = () => show(0);
  back.onclick = () => show(first - ROWS_PER_PAGE);
  onward.onclick = () => show(first + ROWS_PER_PAGE);

  const headers = [...table.rows[0].cells];
  for (const header of headers) {
    const button = element("button");
    button.append(...header.childNodes);
    header.append(button);
    button.onclick = () => {
      const sign = header.ariaSort === "ascending" ? -1 : 1;
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = sign > 0 ? "ascending" : "descending";
      for (const body of bodies) sortRows(rowsOf(body), header.cellIndex, sign);
      show(0);
    };
  }
  if (bodies.flatMap(rowsOf).length >= FEWEST_ROWS_TO_FILTER) frame.prepend(field);
  frame.append(pager);
  show(0);
}

/**
 * Sorts rows in place, between a group's title and its summaries. Empty cells stay last.
 * @param {HTMLTableRowElement[]} rows
 * @param {number} column
 * @param {number} sign
 */
function sortRows(rows, column, sign) {
  const keyed = rows.map((row) => {
    const { textContent, dataset } = row.cells[column];
    const text = textContent?.trim() ?? "";
    const number = Number(dataset.order);
    return { row, text, number, empty: Number(/^-?$/.test(text) && Number.isNaN(number)) };
  });
  keyed.sort(
    (a, b) => a.empty - b.empty || sign * (a.number - b.number || collator.compare(a.text, b.text)),
  );
  const [body, end] = [rows[0].parentNode, rows[rows.length - 1].nextSibling];
  for (const { row } of keyed) body?.insertBefore(row, end);
}

/**
 * Returns a group's rows, without its title and its summaries.
 * @param {HTMLTableSectionElement} body
 * @returns {HTMLTableRowElement[]}
 */
function rowsOf(body) {
  return [...body.rows].filter((row) => !row.hasAttribute("data-fixed"));
}

/** @param {HTMLTableRowElement} row */
function textOf(row) {
  return folded([...row.cells].map((cell) => cell.textContent).join(" "));
}

/** @param {string} text */
function folded(text) {
  return text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
}
