/** Keeps values for as long as the tab is open. A browser may refuse to. */

/** @param {string} key @param {unknown} value */
export function remember(key, value) {
  try {
    sessionStorage.setItem(`knowledge ${key}`, JSON.stringify(value));
  } catch {}
}

/** @param {string} key */
export function recall(key) {
  try {
    return JSON.parse(sessionStorage.getItem(`knowledge ${key}`) ?? "null");
  } catch {}
}
