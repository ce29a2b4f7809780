/** Fetches other pages of the site, so that parts of them can be shown in this one. */

export const SITE = new URL("../../../", import.meta.url).href;

/** Unlike `decodeURIComponent`, this takes a stray `%` as it is. @param {string} text */
export const decode = (text) =>
  new URLSearchParams(`=${text.replace(/[&+]/g, encodeURIComponent)}`).get("") ?? "";

/** @type {Map<string, Promise<string>>} */
const sources = new Map();

/**
 * Returns a new copy of a page, with absolute URLs. It is empty if the request fails.
 * @param {string} address
 */
export async function fetchPage(address) {
  const [url] = address.split(/[?#]/);
  if (!sources.has(url)) sources.set(url, download(url));
  const page = new DOMParser().parseFromString((await sources.get(url)) ?? "", "text/html");
  for (const name of ["href", "src"]) {
    for (const node of page.querySelectorAll(`main [${name}]`)) {
      const value = node.getAttribute(name) ?? "";
      if (URL.canParse(value, url)) node.setAttribute(name, new URL(value, url).href);
    }
  }
  return page;
}

/** @param {string} url */
async function download(url) {
  const response = await fetch(url).catch(() => undefined);
  if (response?.ok) return response.text();
  sources.delete(url);
  return "";
}

let copies = 0;

/**
 * Prefixes the ids in a part of another page, so that they do not clash with this page's.
 * @param {Element} root
 */
export function isolate(root) {
  const prefix = `__copy${++copies}`;
  for (const name of ["id", "for", "name"]) {
    for (const node of root.querySelectorAll(`[${name}]:not(svg *)`)) {
      node.setAttribute(name, `${prefix}:${node.getAttribute(name)}`);
    }
  }
}
