/** The notes that a filter matches. The twin of search/filters.py. */

import { fold } from "./analyser.js";

/** @import {StoredIndex} from "./stored.js" */

/** @param {StoredIndex} index @param {import("./query.js").Filter} filter */
export async function matchingNotes(index, { field, value }) {
  if (field !== "path") return under(index, filterKey(field, value.replace(/^#/, "")));
  const folder = value.slice(0, value.lastIndexOf("/") + 1);
  const name = value.slice(folder.length);
  const [files, inFolder, folders] = await Promise.all([
    name ? starting(index, filterKey("file", name)) : [],
    folder ? under(index, filterKey("path", folder)) : null,
    starting(index, filterKey("path", value)),
  ]);
  return new Set([...folders, ...[...files].filter((note) => inFolder?.has(note) ?? true)]);
}

/** @param {string} field @param {string} value */
const filterKey = (field, value) => `:${field}:${fold(value)}`;

/** @param {StoredIndex} index @param {string} key */
async function under(index, key) {
  return index.notesIn((await index.rows(key)).filter((row) => row.term === key));
}

/** @param {StoredIndex} index @param {string} prefix */
async function starting(index, prefix) {
  const rows = await index.rows(prefix, Infinity);
  return index.notesIn(rows.filter((row) => row.term.startsWith(prefix)));
}
