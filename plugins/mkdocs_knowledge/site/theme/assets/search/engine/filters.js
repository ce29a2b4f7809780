/** Suggests filters and their values for the end of a query. */

import { normalize } from "./tokens.js";

const FIELDS = ["tag", "category", "path"];
const OPEN_FILTER = /(?<=^|\s|-)(tag|category|path):\s*(?:"([^"]*)|([^\s"]*))$/i;
const MAX_SUGGESTIONS = 12;
const MIN_TYPED_LENGTH = 2;

/**
 * @typedef {{label: string, query: string}} Suggestion `query` is the whole, completed query.
 */

/**
 * @param {import("./reader.js").IndexReader} index @param {string} query
 * @returns {Promise<Suggestion[]>}
 */
export async function suggestFilters(index, query) {
  const open = OPEN_FILTER.exec(query);
  if (!open) return suggestFields(index, query);
  const [, field, quoted, bare] = open;
  const typed = normalize(quoted ?? bare).replace(/^[#/]/, "");
  const values = await index.filterValues(FIELDS.indexOf(field.toLowerCase()));
  const holding = values.filter(
    (value) => !value.includes('"') && normalize(value).includes(typed),
  );
  const starting = holding.filter((value) => normalize(value).startsWith(typed));
  return [...new Set([...starting, ...holding])].slice(0, MAX_SUGGESTIONS).map((label) => ({
    label,
    query: `${query.slice(0, open.index)}${field}:${/\s/.test(label) ? `"${label}"` : label} `,
  }));
}

/** @param {import("./reader.js").IndexReader} index @param {string} query */
function suggestFields(index, query) {
  const typed = query.split(/[\s-]/).at(-1) ?? "";
  if (query.trim() && typed.length < MIN_TYPED_LENGTH) return [];
  const before = query.slice(0, query.length - typed.length);
  return FIELDS.filter((field, at) => index.manifest.filters[at] && field.startsWith(typed)).map(
    (field) => ({ label: `${field}:`, query: `${before}${field}:` }),
  );
}
