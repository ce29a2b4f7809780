/** On the 404 page, offers the pages whose names are like the address that was asked for. */

import { search } from "../search.js";

const SHOWN = 5;

/** @param {HTMLElement[]} sections */
export default async function suggest([section]) {
  const results = await search(lastSegment().replace(/\.(html|md)$|[^\p{L}\p{N}]+/gu, " "));
  for (const { url, title } of results.slice(0, SHOWN)) {
    const item = document.createElement("li");
    item.append(Object.assign(document.createElement("a"), { href: url, textContent: title }));
    section.querySelector("ul")?.append(item);
    section.hidden = false;
  }
}

function lastSegment() {
  const segment = location.pathname.split("/").findLast((part) => part && part !== "index.html");
  // Unlike `decodeURIComponent`, this takes a stray `%` as it is.
  return new URLSearchParams(`q=${segment?.replaceAll("&", " ") ?? ""}`).get("q") ?? "";
}
